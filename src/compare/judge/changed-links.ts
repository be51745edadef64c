import type { Link } from '../../config/hazards.ts';
import type { Capture } from '../capture.ts';
import { safeRouteOf } from '../choosing/links.ts';
import { canonical } from './addresses.ts';
import { BaseContent } from './base-content.ts';
import { remembered } from './lookups.ts';
import { matchViews } from './match.ts';
import { areEqual, type Entry, type View, viewsOf } from './view.ts';
import { hasLetters } from './words.ts';

/** A link of the app that is new on the head, or that has another address there. Only opening it can judge it. */
export interface ChangedLink {
  before?: Link;
  after: Link;
}

/** The head's new and changed links that are safe to open. Those of rows that only one version has are left out. */
export function changedLinks(base: Capture, head: Capture, known = new BaseContent()): ChangedLink[] {
  if (!base.page || !head.page || areEqual(base, head)) return [];
  const views = viewsOf(base, head);
  const { lists, rest } = matchViews(views, known);
  const alignments = [rest, ...lists.flatMap(({ rows }) => rows.map(({ alignment }) => alignment))];
  const pageOf = ({ address = '' }: Entry): string => canonical(address).replace(/#(?![!/]).*/, '');
  const onBase = new Set(views.base.entries.filter(({ kind }) => kind === 'link').map(pageOf));
  const onHead = new Set(views.head.entries.filter(({ kind }) => kind === 'link').map(pageOf));
  // Links that show only a count are paired by it, and so wrongly if the counts have changed.
  const isMispaired = (before: Entry, after: Entry): boolean =>
    !hasLetters(after.text) && onHead.has(pageOf(before)) && onBase.has(pageOf(after));
  const candidates = alignments.flatMap(({ pairs, added }): [Entry | undefined, Entry][] => [
    ...pairs.filter(([before, after]) => pageOf(before) !== pageOf(after) && !isMispaired(before, after)),
    ...added.filter((entry) => !onBase.has(pageOf(entry))).map((entry): [undefined, Entry] => [undefined, entry]),
  ]);

  const found = new Map<string, ChangedLink>();
  for (const [former, entry] of candidates) {
    const [before, after] = [former && safeLinkOf(former, views.base), safeLinkOf(entry, views.head)];
    if (after) found.set(`${before?.href} ${after.href}`, { before, after });
  }
  return [...found.values()];
}

/** Whether the entry is a link of the app that is safe to open. */
export function canBeOpened(entry: Entry, view: View): boolean {
  return safeLinkOf(entry, view) !== undefined;
}

const linksByAddressOf = remembered(({ capture }: View) => Map.groupBy(capture.page?.links ?? [], ({ href }) => href));

function safeLinkOf({ kind, raw }: Entry, view: View): Link | undefined {
  const links = (kind === 'link' && linksByAddressOf(view).get(raw.address ?? '')) || [];
  return links.every((link) => safeRouteOf(link, view.capture.appUrl)) ? links[0] : undefined;
}
