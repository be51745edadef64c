// Matches two views: their lists, the rows of each, and all that is outside the lists.

import { canonical, namesRecord } from './addresses.ts';
import { type Alignment, align, identityOf } from './align.ts';
import { areAlike, dataListsOf, type Knowledge } from './data-lists.ts';
import { isInside, type List, listOf, type Row, textsOf, withoutRows } from './lists.ts';
import { areEquallyMany, Pairing } from './pairing.ts';
import { withoutClocks } from './values.ts';
import type { Entry, View, Views } from './view.ts';
import { hasLetters, wordsIn } from './words.ts';

/** Up to this many rows may have been reworded. */
const MAX_RENAMED_ROWS = 2;

export interface ListMatch {
  base: List;
  head: List;
  /** In the order of the base. */
  rows: { before: Row; after: Row; alignment: Alignment }[];
  gone: Row[];
  added: Row[];
}

export interface Match {
  lists: ListMatch[];
  /** Lists that the other side does not have. Their entries are aligned with the `rest`. */
  lostLists: List[];
  newLists: List[];
  rest: Alignment;
}

export function matchViews(views: Views, known: Knowledge): Match {
  const pairing = new Pairing(dataListsOf(views.base, known), dataListsOf(views.head, known));
  pairLists(pairing).byKey(({ place, group }) => `${place} ${group.rowTag}`, areEquallyMany);
  // With fewer rows, a list may no longer look like data. So look among the other side's remaining groups.
  for (const side of ['base', 'head'] as const) {
    const [own, others] = side === 'base' ? [pairing.added, pairing.lost] : [pairing.lost, pairing.added];
    if (own.size === 0) continue;
    const taken = [...others, ...pairing.pairs.map((pair) => pair[side === 'base' ? 0 : 1])];
    const spare = spareListsOf(views[side], taken);
    const second = side === 'base' ? new Pairing(spare, [...own]) : new Pairing([...own], spare);
    pairLists(second);
    for (const [before, after] of second.pairs) pairing.pair(before, after);
  }

  const lists = pairing.pairs.map(([base, head]) => withoutOddRows(matchRows(base, head)));
  const inLists = new Set(
    lists.flatMap(({ base, head }) => [...base.rows, ...head.rows]).flatMap(({ entries }) => entries),
  );
  const outside = ({ entries }: View): Entry[] => entries.filter((entry) => !inLists.has(entry));
  const rest = align(outside(views.base), outside(views.head));
  return { lists, lostLists: [...pairing.lost], newLists: [...pairing.added], rest };
}

function spareListsOf(view: View, taken: List[]): List[] {
  const isFree = (group: List['group']): boolean =>
    taken.every((list) => list.group !== group && !isInside(group, list.group) && !isInside(list.group, group));
  return view.groups.filter(isFree).map((group) => listOf(group, view));
}

/** Pairs the lists that have the same markup, or many rows in common. */
function pairLists(pairing: Pairing<List>): Pairing<List> {
  // The heading that tells apart two lists of one template is outside them, so their order decides first.
  return pairing
    .byKey(({ place, group }) => `${place} ${group.slot} ${group.rowTag}`, areEquallyMany)
    .bySimilarity(
      ({ rows }) => rows.flatMap(featuresOf),
      0.5,
      (one, other) => !isRowOf(one, other) && !isRowOf(other, one),
    );
}

/** Whether `inner` only lists the parts of one row of `outer`, as the lines of one comment. */
function isRowOf(inner: List, outer: List): boolean {
  if (inner.rows.length < 2 || outer.rows.length < 2) return false;
  const features = new Set(inner.rows.flatMap(featuresOf));
  const holders = outer.rows.filter((row) => features.isSubsetOf(new Set(featuresOf(row))));
  return holders.length === 1;
}

function matchRows(base: List, head: List): ListMatch {
  const pairing = new Pairing(base.rows, head.rows);
  const isOnlyOne = (befores: Row[], afters: Row[]): boolean => befores.length === 1 && afters.length === 1;
  const positions = new Map([...base.rows.entries(), ...head.rows.entries()].map(([index, row]) => [row, index]));
  const [links, names] = [distinctOnly(base, recordLinkOf), distinctOnly(base, nameOf)];
  pairing
    .byKey(({ entries }) => entries.map(identityOf).join('\n'))
    .byKey((row) =>
      textsOf(row)
        .map(({ text }) => withoutClocks(text))
        .join('\n'),
    )
    .byKey(links, isOnlyOne)
    .byKey(names, isOnlyOne);
  // Two rows with different links and different names are different records, however alike they look.
  const mayBeSame = (row: Row): boolean => !links(row) || !names(row);
  pairing.bySimilarity((row) => (mayBeSame(row) ? featuresOf(row) : []), 0.6);
  // If no row has moved, a row in the same position is the same row with other values.
  const isInPlace = pairing.pairs.every(([before, after]) => positions.get(before) === positions.get(after));
  const isSameLength = base.rows.length === head.rows.length;
  if (isInPlace && isSameLength && areSameRows([...pairing.lost], [...pairing.added]))
    pairing.byKey((row) => mayBeSame(row) && `${positions.get(row)}`);

  const rows = pairing.pairs
    .sort(([one], [other]) => (positions.get(one) ?? 0) - (positions.get(other) ?? 0))
    .map(([before, after]) => ({ before, after, alignment: align(before.entries, after.entries) }));
  return { base, head, rows, gone: [...pairing.lost], added: [...pairing.added] };
}

/** A caption or a summary may be drawn like a row. If only one version has it in the list, it is compared outside. */
function withoutOddRows(match: ListMatch): ListMatch {
  const isOdd = (row: Row, { rows }: List): boolean =>
    match.rows.length > 0 &&
    (row === rows[0] || row === rows.at(-1)) &&
    rows.slice(0, 10).every((other) => other === row || !areAlike([row, other]));
  const [gone, added] = [
    match.gone.filter((row) => isOdd(row, match.base)),
    match.added.filter((row) => isOdd(row, match.head)),
  ];
  if (gone.length + added.length === 0) return match;
  return matchRows(withoutRows(match.base, gone), withoutRows(match.head, added));
}

/** Whether the rows are the same ones with other values: a column is the same, row by row, in both lists. */
function areSameRows(befores: Row[], afters: Row[]): boolean {
  const areFew = befores.length <= MAX_RENAMED_ROWS;
  if (areFew && befores.every((row) => textsOf(row).length <= 1)) return true;
  const columnsOf = (rows: Row[]): string[][] => {
    const texts = rows.map((row) => textsOf(row).map(({ text }) => withoutClocks(text)));
    // A row that is one sentence often begins with its record's name.
    const openings = texts.map(([first = '']) => wordsIn(first).slice(0, 2).join(' '));
    return [openings].concat(
      (texts[0] ?? []).flatMap((_, index) => [
        texts.map((cells) => cells[index] ?? ''),
        texts.map((cells) => cells.at(-1 - index) ?? ''),
      ]),
    );
  };
  const others = new Set(columnsOf(afters).map(String));
  return columnsOf(befores).some((column) => (areFew || new Set(column).size > 1) && others.has(`${column}`));
}

/** A key can identify a row only if nearly every row of the base has its own. */
function distinctOnly(base: List, keyOf: (row: Row) => string | undefined) {
  const isKey = new Set(base.rows.flatMap((row) => keyOf(row) ?? [])).size >= base.rows.length * 0.9;
  return (row: Row): string | undefined => (isKey ? keyOf(row) : undefined);
}

function recordLinkOf({ entries }: Row): string | undefined {
  const addresses = entries.flatMap(({ kind, address }) => (kind === 'link' && address ? canonical(address) : []));
  return addresses.find(namesRecord) ?? addresses[0];
}

function nameOf(row: Row): string | undefined {
  return textsOf(row)
    .map(({ text }) => withoutClocks(text))
    .find(hasLetters);
}

function featuresOf({ entries }: Row): string[] {
  return entries.flatMap(({ kind, text, address }) => {
    if (kind === 'link' && address) return canonical(address);
    return kind === 'text' ? wordsIn(withoutClocks(text)) : [];
  });
}
