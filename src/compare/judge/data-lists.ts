// Tells the groups that list records from menus, form rows, sections and static bullets.

import type { Group } from '../../browser/view/content-model.ts';
import { isIn } from '../../browser/view/page-model.ts';
import { decoded } from '../../config/address-parts.ts';
import { differInOneName, namesRecord, patternOf } from './addresses.ts';
import { readValues } from './values.ts';
import { type Entry, isInLayout, type View } from './view.ts';
import { hasLetters, hasPhrase, overlap, phraseOf } from './words.ts';

/** How many rows of a long list are enough to tell what it is. */
const SAMPLE = 30;
const FEWEST_SORTED_ROWS = 5;

export interface Row {
  entries: Entry[];
  classes: string[];
}

export interface List {
  group: Group;
  rows: Row[];
  /** Names the list on every page that shows it. */
  place: string;
}

export interface Knowledge {
  isData(text: string): boolean;
  isMenuLink(address: string): boolean;
}

export function listOf(group: Group, { entries }: View): List {
  const rows = group.rows.map(({ start, end, classes = [] }) => ({ entries: entries.slice(start, end), classes }));
  const columns = group.columns?.map((name) => name.replace(/[^\p{L} ]/gu, '').trim()).filter(Boolean) ?? [];
  return { group, rows, place: columns.length > 0 ? `table ${columns.slice(0, 3).join(', ')}` : `list ${group.slot}` };
}

/** The view's lists of records. None is inside another: a list that mostly holds other lists is only their frame. */
export function dataListsOf(view: View, known: Knowledge): List[] {
  let lists: List[] = [];
  for (const group of view.groups) {
    const list = listOf(group, view);
    if (!listsData(list, view, known)) continue;
    const inner = lists.filter((other) => isInside(other.group, group));
    const innerSize = inner.reduce((sum, other) => sum + (other.rows.length > 1 ? sizeOf(other.group) : 0), 0);
    if (!group.columns && innerSize > sizeOf(group) * 0.6) continue;
    lists = [...lists.filter((other) => !inner.includes(other)), list];
  }
  return lists;
}

export function withoutRows(list: List, rows: Row[]): List {
  return { ...list, rows: [...new Set(list.rows).difference(new Set(rows))] };
}

export function isInside(inner: Group, outer: Group): boolean {
  const [start = 0, end = 0] = [inner.rows[0]?.start, inner.rows.at(-1)?.end];
  const isWithin = start >= (outer.rows[0]?.start ?? 0) && end <= (outer.rows.at(-1)?.end ?? 0);
  return isWithin && outer.rows.some((row) => row.start <= start && end <= row.end);
}

export function textsOf({ entries }: Row): Entry[] {
  return entries.filter(({ kind }) => kind === 'text');
}

export function piecesOf({ text, pieces = [text] }: Entry): string[] {
  return pieces;
}

function sizeOf({ rows }: Group): number {
  return rows.reduce((sum, { start, end }) => sum + end - start, 0);
}

function listsData({ group, rows: allRows }: List, view: View, known: Knowledge): boolean {
  const rows = allRows.slice(0, SAMPLE);
  const [first] = rows[0]?.entries ?? [];
  if (!first) return false;
  if (group.rowTag === 'record') return true;
  const most = (isSo: (row: Row, index: number) => unknown): boolean => rows.filter(isSo).length > rows.length * 0.6;
  const pieces = rows.map((row) =>
    textsOf(row)
      .flatMap(piecesOf)
      .filter((piece) => /[\p{L}\d]/u.test(piece)),
  );
  const links = rows.map(({ entries }) =>
    entries.flatMap(({ kind, address }) => (kind === 'link' && address ? address : [])).slice(0, 8),
  );
  const sharesWithNeighbour = (isAlike: (one: string, other: string) => boolean): boolean =>
    most((_, index) => {
      const [own = [], others = []] = [links[index], links[index + 1] ?? links[index - 1]];
      return own.some((one) => !others.includes(one) && others.some((other) => isAlike(one, other)));
    });

  const isTable = new Set(group.columns).size > 1;
  const isPager = !isTable && most((_, index) => /^\d*$/.test(pieces[index]?.join(' ') ?? '') && links[index]?.length);
  if (isPager || (!isTable && isIn(first, 'transient') && most((_, index) => !pieces[index]?.some(hasLetters))))
    return false;
  const hasTabs = rows.some(({ entries }) => entries.some(({ isCurrent }) => isCurrent));
  if (hasTabs && !isTable && most((_, index) => links[index]?.[0]?.split('?')[0] === view.route.split('?')[0]))
    return false;
  const isRecordTwin = (one: string, other: string): boolean => namesRecord(one) && patternOf(one) === patternOf(other);
  if ((isTable || areAlike(rows)) && sharesWithNeighbour(isRecordTwin)) return true;
  const isMenu = most(
    (_, index) => links[index]?.[0] && !namesRecord(links[index][0]) && known.isMenuLink(links[index][0]),
  );
  if (isInLayout(first) || (isMenu && most((_, index) => !pieces[index]?.some((piece) => /\d/.test(piece)))))
    return false;
  if (isTable) return !most((row) => isFormRow(row) && /[:：]$/.test(textsOf(row)[0]?.text ?? ''));

  if (hasTabs || rows.length < 2 || !areAlike(rows) || most(isFormRow) || most((row) => isTermAndValue(row, group)))
    return false;

  const hasParts = most((_, index) => (pieces[index]?.length ?? 0) >= 2);
  const hasTime = (piece: string): boolean => readValues(piece).values.some(({ kind }) => kind !== 'number');
  const hasFigures = (texts: string[] = []): boolean =>
    texts.some(hasTime) || (texts.length >= 3 && texts.some((text) => /\d/.test(text)));
  const hasControl = ({ entries }: Row): boolean =>
    entries.some(({ kind, type }) => kind === 'button' || type === 'checkbox') && !entries.some(isMenuEntry);
  // A few links with a count each, such as "Stars 3" and "Forks 1", are a toolbar.
  const isToolbar =
    rows.length < FEWEST_SORTED_ROWS && most((_, index) => pieces[index]?.filter(hasLetters).length === 1);
  if (
    hasParts &&
    ((!isToolbar && sharesWithNeighbour(differInOneName)) || most((_, index) => hasFigures(pieces[index])))
  )
    return true;
  if (most((row) => row.entries.some(isMenuEntry)) || !/^(li|tr|article|div)$/.test(group.rowTag)) return false;
  const names = pieces.map(([name = '']) => name);
  const isSorted = names.every((name, index) => index === 0 || name.localeCompare(names[index - 1] ?? '') > 0);
  return (
    (hasParts && group.rowTag === 'li' && most(hasControl)) ||
    (isSorted && rows.length >= FEWEST_SORTED_ROWS && most((_, index) => isNamedInLink(names[index], links[index]))) ||
    (most((_, index) => known.isData(names[index] ?? '')) && !links.flat().includes(view.route))
  );
}

/** A record's address often holds its name, and a menu's address holds a word of the app's code. */
function isNamedInLink(name = '', [address]: string[] = []): boolean {
  return address === undefined || hasPhrase(phraseOf(decoded(address)), phraseOf(name));
}

function isMenuEntry(entry: Entry): boolean {
  return isIn(entry, 'menuItem');
}

/** Records are drawn by one template, and the sections of a page are not. */
export function areAlike(rows: Row[]): boolean {
  const shapes = rows.map(({ entries }) => new Set(entries.map(({ kind, slot }) => kind + slot.split(' ').at(-1))));
  const alike = shapes.filter((shape, index) => overlap(shape, shapes.at(index - 1) ?? shape) >= 0.6);
  return alike.length >= rows.length * 0.6;
}

function isFormRow({ entries }: Row): boolean {
  const isTyped = ({ kind, type, name = '', isHidden }: Entry): boolean =>
    kind === 'field' && !isHidden && (type !== 'checkbox' || entries.length <= 3) && !/\d/.test(name);
  return entries.some(isTyped) && !entries.some(({ kind }) => kind === 'button');
}

/** A row such as "Status: Open", whose first text is the label of the rest. */
function isTermAndValue(row: Row, { rowTag }: Group): boolean {
  const [term, value] = textsOf(row);
  if (!term || (rowTag === 'dt' && row.entries.some(({ kind, isLabelled }) => kind === 'link' && !isLabelled)))
    return false;
  return /^[^:\d]{1,40}[:：]( |$)/.test(term.text) || (value?.isLabelled === true && value.label === term.text);
}
