// Groups changes by their likely cause. When rows are gone, so is a part of their count and their total.

import type { Change } from './change.ts';
import { isInLayout } from './view.ts';

/** The changes of one kind in one place, and others that probably follow from them. */
export interface Cause {
  changes: [Change, ...Change[]];
  effects: Change[];
}

/** The most telling kinds come first. */
const KINDS: Change['kind'][] = ['access', 'request', 'fault', 'broken', 'rows', 'order', 'exposed', 'bad value'];
const LOST_PARTS = ['form', 'field', 'button', 'link', 'image'];

export function spotOf({ kind, place }: Change): string {
  if (kind === 'access') return 'access';
  return kind === 'order' ? `order of ${place}` : place;
}

export function isChangeInLayout({ before, after }: Change): boolean {
  const entry = before?.[0] ?? after?.[0];
  return entry !== undefined && isInLayout(entry);
}

export function byCause(changes: Change[]): Cause[] {
  const groups = Map.groupBy(changes, ({ severity, kind, place }) => `${severity} ${kind} ${place}`);
  const ranked = [...groups.values()].sort(([one], [other]) => rankOf(one) - rankOf(other)) as Cause['changes'][];
  const causes: Cause[] = [];
  for (const group of ranked) {
    const cause = causes.find(({ changes: [first] }) => explains(first, group[0]));
    if (cause) cause.effects = cause.effects.concat(group);
    else causes.push({ changes: group, effects: [] });
  }
  return causes;
}

function rankOf(change: Change | undefined): number {
  if (!change) return 0;
  const { kind, severity, list, before } = change;
  const rankIn = (names: string[], name = ''): number => (names.includes(name) ? names.indexOf(name) : names.length);
  const ofPart = kind === 'lost' && !list ? rankIn(LOST_PARTS, before?.[0]?.kind) : LOST_PARTS.length;
  const isMinor = (before?.[0] ?? change.after?.[0])?.kind !== 'text' || before?.[0]?.slot === 'title';
  return (
    (severity === 'error' ? 0 : 10_000) + rankIn(KINDS, kind) * 100 + (list ? 0 : 20) + ofPart * 2 + Number(isMinor)
  );
}

function explains(cause: Change, effect: Change): boolean {
  const isOnPage = (effect.before ?? effect.after) !== undefined;
  if (cause.kind === 'broken' || effect.kind === 'broken') return cause.kind === 'fault' && cause.severity === 'error';
  if (cause.kind === 'request') return effect.kind === 'request' && cause.severity === effect.severity;
  if (!isOnPage) return false;
  // The layout is on every page, so what differs in it must not depend on what else a page shows.
  if (isChangeInLayout(cause) !== isChangeInLayout(effect)) return false;
  if (cause.severity === 'warning')
    return (cause.kind === 'added') === (effect.kind === 'added') && cause.kind !== 'fault';

  const isPresence = effect.kind === 'lost' || effect.kind === 'added';
  if (cause.kind === 'fault') return effect.kind === 'lost' || effect.kind === 'rows' || effect.kind === 'fault';
  if (cause.kind === 'rows') {
    const followsCount = isPresence || /^(rows|number|wording|target|exposed|state)$/.test(effect.kind);
    return effect.list ? cause.list === effect.list || effect.kind === 'rows' : followsCount;
  }
  if (cause.kind === 'order')
    return effect.list ? cause.list === effect.list && effect.kind === 'number' : effect.kind === 'state';
  if (cause.kind === 'exposed') return effect.kind === 'exposed' || effect.kind === 'added';
  if (cause.kind === 'lost' && effect.kind === 'lost')
    return cause.list === effect.list || (!effect.list && effect.severity === 'warning');
  if (cause.kind === effect.kind && /^(number|time|bad value)$/.test(cause.kind)) return true;
  if (cause.kind === 'time' && effect.kind === 'number') return false;
  // The same value in a second place: a cell and its link, or a heading and the page's title.
  const isSameCell =
    cause.list !== undefined && cause.list === effect.list && cause.before?.[0]?.label === effect.before?.[0]?.label;
  return (
    isSameCell ||
    (cause.list !== undefined && cause.list === effect.list && effect.place.endsWith(': style')) ||
    (cause.kind === 'value' && effect.kind === 'value' && !cause.list && !effect.list)
  );
}
