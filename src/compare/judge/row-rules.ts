// Judges a list as a whole: which rows it has, their order, and what changed throughout a column.

import { isIn } from '../../browser/view/page-model.ts';
import { cut, plural, shortList } from '../../system/text.ts';
import type { BaseContent } from './base-content.ts';
import { type Change, quote } from './change.ts';
import { type List, type Row, textsOf, withoutRows } from './lists.ts';
import { columnOf, columnsOf } from './lookups.ts';
import type { ListMatch, Match } from './match.ts';
import { mayBeTies } from './ties.ts';
import { readValues } from './values.ts';
import type { Entry, Views } from './view.ts';
import { MAX_WORDS_OF_VALUE } from './word-rules.ts';
import { hasLetters, hasPhrase, phraseOf, wordsIn } from './words.ts';

const MAX_NAME = 40;
const FEWEST_OWN_VALUES = 3;

/** What to call a row: a link or a heading that only it has, or else its first words. */
export function rowNameOf(row: Row, list: List): string {
  const texts = textsOf(row);
  const worded = texts.filter(({ text }) => hasLetters(readValues(text).rest));
  const own = texts.filter((entry) => isTelling(entry, list));
  const name =
    own.find((entry) => isIn(entry, 'link', 'heading')) ??
    worded.find((entry) => own.includes(entry)) ??
    own[0] ??
    worded[0] ??
    texts[0] ??
    row.entries[0];
  return cut(name?.raw.text ?? '', MAX_NAME);
}

/** Whether the entry's column tells the rows apart. */
export function isTelling(entry: Entry, list: List): boolean {
  return (columnsOf(list).get(columnOf(entry))?.size ?? 0) >= list.rows.length * 0.9;
}

export function listChanges(list: ListMatch, { base: { route } }: Views): Change[] {
  const { base, head, rows, gone, added } = list;
  if (gone.length + added.length > 0) return [{ ...membershipChange(base, head, gone, added), list }];
  const positions = new Map(head.rows.map((row, index) => [row, index]));
  const order = rows.map(({ after }) => positions.get(after) ?? 0);
  const position = order.findIndex((to, from) => to !== from);
  const [former, now] = [base.rows[position], head.rows[position]];
  if (!former || !now) return markChanges(list);

  const isReversed = order.every((to, from) => to === rows.length - 1 - from);
  const [before = '', after = ''] = [base, head].map((side) =>
    shortList(side.rows.slice(position).map((row) => rowNameOf(row, side))),
  );
  const example = `row ${position + 1} is ${quote(rowNameOf(now, head))}, and was ${quote(rowNameOf(former, base))}`;
  const message = `the rows are in ${isReversed ? 'reverse' : 'another'} order (${example})`;
  const severity = mayBeTies(list, order, route) ? 'warning' : 'error';
  const marks = { before: textsOf(former), after: textsOf(now) };
  return [{ kind: 'order', severity, message, place: base.place, shown: { before, after }, list, ...marks }];
}

/** Judges the lists that only one version has. Their rows may still be on the other version's page, in other markup. */
export function loneListChanges({ lostLists, newLists, rest }: Match): Change[] {
  const [lost, added] = [new Set(rest.lost), new Set(rest.added)];
  const changed = new Set(rest.pairs.filter(([one, other]) => !isKept(one, other)).flat());
  const isMissing = (row: Row, missing: Set<Entry>): boolean =>
    textsOf(row).filter((entry) => missing.has(entry) || changed.has(entry)).length > textsOf(row).length / 2;
  // What the base showed in the list's place, such as "No results".
  const textOfBase = [...lost, ...rest.pairs.flatMap(([one]) => (changed.has(one) ? one : []))].filter(
    ({ kind }) => kind === 'text',
  );
  const gapsOfBase = new Set(textOfBase.map((entry) => rest.gaps.get(entry)));

  const losses = lostLists.flatMap((list) => {
    const gone = list.rows.filter((row) => isMissing(row, lost));
    return gone.length > 0 ? membershipChange(list, withoutRows(list, gone), gone, []) : [];
  });
  const gains = newLists.flatMap((list): Change | [] => {
    const rows = list.rows.filter((row) => isMissing(row, added));
    if (rows.length === 0) return [];
    const change = membershipChange(withoutRows(list, rows), list, [], rows);
    const replacesText = rows.flatMap(textsOf).some((entry) => gapsOfBase.has(rest.gaps.get(entry)));
    if (replacesText || rows.length < list.rows.length) return change;
    return { ...change, kind: 'added', severity: 'warning', message: `a list of ${plural(rows.length, 'row')} is new` };
  });
  return [...losses, ...gains];
}

/**
 * Whether the other words in one column are only new labels. That is so if each old word has one replacement
 * throughout, and the words are not the names of records.
 */
export function isRelabelling(changes: Change[], known: BaseContent): boolean {
  const replacements = changes.flatMap(({ replaced }) => (replaced ? [replaced] : []));
  const [sample] = changes[0]?.before ?? [];
  const list = changes[0]?.list;
  if (!list || !sample || replacements.length < changes.length) return false;
  const mapping = new Map(replacements);
  const isOneToOne =
    replacements.every(([from, to]) => mapping.get(from) === to) && new Set(mapping.values()).size === mapping.size;
  const changed = new Set(changes.flatMap(({ before = [] }) => before));
  const column = list.rows.flatMap(({ before }) =>
    before.entries.filter(
      ({ kind, label, slot }) => kind === sample.kind && label === sample.label && slot === sample.slot,
    ),
  );
  const unchanged = new Set(column.filter((entry) => !changed.has(entry)).map(({ text }) => text));
  if (!isOneToOne || [...changed].some(({ text }) => unchanged.has(text))) return false;

  const isLabel = (words: string): boolean => known.isRepeated(words) || !known.isData(words);
  const isName = ({ text }: Entry): boolean => known.isData(text) && !known.isRepeated(text);
  // Words that every row has, such as the "Phone:" before each number, are no data.
  const isInEachRow = (words: string): boolean =>
    replacements.filter(([from]) => from === words).length >= Math.max(2, list.rows.length);
  if ((mapping.size === 1 && changes.length > 1) || mapping.keys().every(isInEachRow)) return true;
  if ([...changed].some((entry) => isName(entry) && isIn(entry, 'link', 'heading', 'prose'))) return false;
  // A phrase that recurs inside sentences is the app's own wording around its data.
  const isInsideSentences = changes.every(({ before = [], replaced: [from = ''] = [] }) =>
    before.every(({ text }) => wordsIn(from).length > 1 && wordsIn(text).length > wordsIn(from).length),
  );
  if (isInsideSentences && mapping.size <= replacements.length / 2) return true;
  // Where each row has its own value, the values are no labels, unless they are sentences of the app.
  const hasOwnValues =
    column.length >= FEWEST_OWN_VALUES && new Set(column.map(({ text }) => text)).size === column.length;
  const isSentence = ({ text }: Entry): boolean => wordsIn(text).length > MAX_WORDS_OF_VALUE;
  if (hasOwnValues && [...changed].some((entry) => known.isData(entry.text) && !isSentence(entry))) return false;
  // A bug changes how a column is made, and so most of its values. A new label changes one or two.
  if (mapping.size <= Math.min(2, unchanged.size)) return true;
  const isEachChanged =
    unchanged.size === 0 && mapping.size > 1 && (mapping.size > 2 || replacements.some(([from]) => from.includes(' ')));
  return !isEachChanged && [...mapping.keys()].every(isLabel) && ![...changed].some(isName);
}

function isKept(before: Entry, after: Entry): boolean {
  const [one, other] = [phraseOf(before.text), phraseOf(after.text)];
  return hasPhrase(one, other) || hasPhrase(other, one) || readValues(before.text).rest === readValues(after.text).rest;
}

function membershipChange(base: List, head: List, gone: Row[], added: Row[]): Change {
  const [{ place, rows }, count] = [base, head.rows.length];
  const namesOf = (some: Row[]): string =>
    shortList(some.map((row) => quote(rowNameOf(row, some === gone ? base : head))));
  const are = (some: Row[]): string => `${plural(some.length, 'row')} ${some.length === 1 ? 'is' : 'are'}`;
  const textOf = (row: Row): string =>
    textsOf(row)
      .map(({ text }) => text)
      .join(' ');
  const kept = new Set(rows.map(textOf));
  const isDoubled = added.every((row) => kept.has(textOf(row)));
  let message = `the list shows other rows (${namesOf(added)} in place of ${namesOf(gone)})`;
  if (added.length === 0)
    message = `${count === 0 && gone.length > 1 ? 'all ' : ''}${are(gone)} gone (${namesOf(gone)})`;
  else if (gone.length === 0) message = `${are(added)} ${isDoubled ? 'shown twice' : 'new'} (${namesOf(added)})`;
  const shown = { label: 'Rows', before: `${rows.length}`, after: `${count}` };
  const marks = { before: gone.flatMap(textsOf), after: added.flatMap(textsOf) };
  return {
    kind: 'rows',
    severity: 'error',
    message,
    place,
    shown: rows.length === count ? undefined : shown,
    ...marks,
  };
}

/** A class that only some rows have shows their state, such as `overdue`. It has to stay on the same rows. */
function markChanges(list: ListMatch): Change[] {
  const { rows, base } = list;
  const names = new Set(rows.flatMap(({ before }) => before.classes));
  const newNames = new Set(rows.flatMap(({ after }) => after.classes));
  // Where classes are new, or one that all rows had is gone, the list was restyled.
  const isOnEachRow = (name: string): boolean => rows.every(({ before }) => before.classes.includes(name));
  if (!newNames.isSubsetOf(names) || [...names.difference(newNames)].some(isOnEachRow)) return [];
  for (const name of names) {
    if (/\d|^(odd|even|first|last|alt)$|hover|focus|load/.test(name)) continue;
    const differing = rows.find(({ before, after }) => before.classes.includes(name) !== after.classes.includes(name));
    if (!differing || isOnEachRow(name)) continue;
    const verb = differing.before.classes.includes(name) ? 'is no longer' : 'is now';
    const message = `the row ${quote(rowNameOf(differing.before, base))} ${verb} styled as ${quote(name)}`;
    const marks = { before: textsOf(differing.before), after: textsOf(differing.after) };
    return [{ kind: 'state', severity: 'error', message, place: `${base.place}: style`, list, ...marks }];
  }
  return [];
}
