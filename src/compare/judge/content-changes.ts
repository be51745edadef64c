// Applies the rules to everything that two views show.

import type { Alignment } from './align.ts';
import type { BaseContent } from './base-content.ts';
import { type Change, type Context, nameOf, quote, warning } from './change.ts';
import { controlChanges } from './control-rules.ts';
import { matchViews } from './match.ts';
import { addedChange, lostChange } from './presence-rules.ts';
import { isRelabelling, listChanges, loneListChanges, rowNameOf } from './row-rules.ts';
import { textChange } from './text-rules.ts';
import { readValues } from './values.ts';
import { type Entry, isInLayout, type Views } from './view.ts';

/** A dropped hint is a line or two. This many lines in a row are a part of the page. */
const LINES_OF_A_PART = 4;
/** More new text than this is no rearrangement of what was lost, and would be slow to search. */
const MAX_ADDED_TEXT = 5000;

export function contentChanges(views: Views, known: BaseContent): Change[] {
  const match = matchViews(views, known);
  const inRows = match.lists.flatMap((list) => {
    const inCells = list.rows.flatMap(({ before, after, alignment }) =>
      changesIn(alignment, { views, known, row: { list, before, after } }).map((change) => ({
        ...change,
        list,
        shown: { ...change.shown, label: rowNameOf(before, list.base) },
      })),
    );
    return [...listChanges(list, views), ...withRelabellings(inCells, known)];
  });

  const { rest } = match;
  const ofLoneLists = loneListChanges(match);
  const rows = [...match.lostLists, ...match.newLists].flatMap((list) => list.rows);
  const reported = new Set(ofLoneLists.flatMap(({ before = [], after = [] }) => [...before, ...after]));
  const inReportedRows = new Set(
    rows.flatMap(({ entries }) => (entries.some((one) => reported.has(one)) ? entries : [])),
  );
  const outside = changesIn(rest, { views, known }).filter(
    ({ kind, before = [], after = [] }) =>
      kind === 'exposed' || ![...before, ...after].some((entry) => inReportedRows.has(entry)),
  );
  return [...inRows, ...ofLoneLists, ...withLostParts(outside, rest), ...currentChanges(rest), ...moveChanges(rest)];
}

function changesIn({ pairs, lost, added }: Alignment, surroundings: Omit<Context, 'added' | 'addedText'>): Change[] {
  const context = { ...surroundings, added, addedText: addedTextOf(pairs, added) };
  return [
    ...pairs.flatMap(([before, after]) =>
      /^(text|tooltip|gauge)$/.test(before.kind)
        ? (textChange(before, after, context) ?? [])
        : controlChanges(before, after, context),
    ),
    ...lost.flatMap((entry) => lostChange(entry, context) ?? []),
    ...added.flatMap((entry) => addedChange(entry, context) ?? []),
  ];
}

/** What is new, and so where a lost value may have gone. */
function addedTextOf(pairs: Alignment['pairs'], added: Entry[]): string {
  // An icon with no label is named by its classes, whose digits are sizes.
  const texts = added.filter(
    ({ kind, text }) => /^(text|tooltip|image|gauge)$/.test(kind) || (kind === 'icon' && !/-\d/.test(text)),
  );
  // A count may move into a heading.
  const gained = pairs.flatMap(([before, after]) =>
    after.kind === 'text' && before.text !== after.text && !/\d/.test(before.text) ? readValues(after.text).values : [],
  );
  return [...texts, ...gained]
    .map(({ text }) => text)
    .join(' \n')
    .slice(0, MAX_ADDED_TEXT);
}

function withRelabellings(changes: Change[], known: BaseContent): Change[] {
  const columns = Map.groupBy(
    changes,
    ({ kind, place, before }) => kind === 'value' && `${place} ${before?.[0]?.slot}`,
  );
  return [...columns].flatMap(([column, members]) =>
    column && isRelabelling(members, known)
      ? members.map((change): Change => ({ ...change, kind: 'wording', severity: 'warning' }))
      : members,
  );
}

function withLostParts(changes: Change[], { gaps, added }: Alignment): Change[] {
  const refilled = new Set(added.flatMap((entry) => (entry.kind === 'text' ? gaps.get(entry) : [])));
  const gapOf = ({ kind, before: [entry] = [] }: Change): number | undefined =>
    kind === 'lost' && entry?.kind === 'text' && !isInLayout(entry) && !entry.slot.endsWith('th')
      ? gaps.get(entry)
      : undefined;
  const byGap = Map.groupBy(changes, gapOf);
  return changes.map((change) => {
    const gap = gapOf(change);
    const isPart = gap !== undefined && !refilled.has(gap) && (byGap.get(gap)?.length ?? 0) >= LINES_OF_A_PART;
    return isPart ? { ...change, severity: 'error' } : change;
  });
}

/** The mark of the current tab or page moved to another one. If it is only gone, it may have been restyled. */
function currentChanges({ pairs }: Alignment): Change[] {
  const left = pairs.find(([before, after]) => before.isCurrent && !after.isCurrent);
  if (!left) return [];
  const [before] = left;
  const [, after] = pairs.find(([one, other]) => !one.isCurrent && other.isCurrent && one.kind === before.kind) ?? [];
  const message = after
    ? `${quote(after.text)} is marked as current, in place of ${quote(before.text)}`
    : `${nameOf(before)} is no longer marked as current`;
  const marks = { before: [before], after: [after ?? left[1]] };
  return [{ kind: 'state', severity: after ? 'error' : 'warning', message, place: `current ${before.slot}`, ...marks }];
}

function moveChanges({ moved }: Alignment): Change[] {
  return moved
    .filter(({ kind }) => kind === 'text')
    .map((entry) => ({
      ...warning(`${nameOf(entry)} has moved`),
      place: `order ${entry.slot}`,
      before: [entry],
      after: [entry],
    }));
}
