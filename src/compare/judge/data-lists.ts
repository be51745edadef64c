// Tells the groups that list records from menus, form rows, sections and static bullets.

import type { Group } from '../../browser/view/content-model.ts';
import { isIn } from '../../browser/view/page-model.ts';
import { decoded, pathOf } from '../../config/address-parts.ts';
import { differInOneName, namesRecord, patternOf } from './addresses.ts';
import { isInside, type List, listOf, piecesOf, type Row, textsOf } from './lists.ts';
import { readValues } from './values.ts';
import { type Entry, isInLayout, type View } from './view.ts';
import { hasLetters, hasPhrase, overlap, phraseOf } from './words.ts';

/** How many rows of a long list are enough to tell what it is. */
const SAMPLE = 30;
const MANY_ROWS = 5;
const MAX_LINKS_OF_ROW = 8;

export interface Knowledge {
  isData(text: string): boolean;
  isMenuLink(address: string): boolean;
  records: { varies(entry: Entry, view: View): boolean };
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

function sizeOf({ rows }: Group): number {
  return rows.reduce((sum, { start, end }) => sum + end - start, 0);
}

function listsData({ group, rows }: List, view: View, known: Knowledge): boolean {
  const sample = rows.slice(0, SAMPLE).map(summaryOf);
  const [first] = rows[0]?.entries ?? [];
  if (!first) return false;
  if (group.rowTag === 'record') return true;
  const isTable = new Set(group.columns).size > 1;
  if (!isTable && (isPager(sample) || isFilter(sample, view))) return false;
  if ((isTable || areAlike(sample)) && haveAlikeLinks(sample, leadToRecords)) return true;
  if (isInLayout(first) || repeatsMenu(sample, known)) return false;
  if (isTable) return !most(sample, (row) => isFormRow(row) && /[:：]$/.test(row.pieces[0] ?? ''));

  const isPartOfPage = most(sample, isFormRow) || most(sample, (row) => isTermAndValue(row, group));
  if (sample.length < 2 || !areAlike(sample) || hasCurrent(sample) || isPartOfPage) return false;
  const hasParts = most(sample, ({ pieces }) => pieces.length >= 2);
  if (hasParts && (most(sample, hasFigures) || (!isToolbar(sample) && haveAlikeLinks(sample, differInOneName))))
    return true;

  const isMenu = most(sample, ({ entries }) => entries.some((entry) => isIn(entry, 'menuItem')));
  if (isMenu || !/^(li|tr|article|div)$/.test(group.rowTag)) return false;
  if (isIndex(sample) || (hasParts && group.rowTag === 'li' && most(sample, hasControl))) return true;
  // Such as the comments or the tags of one record.
  const isOfRecord = (row: Row): boolean =>
    textsOf(row)
      .slice(0, 1)
      .some((entry) => known.records.varies(entry, view));
  if (/^(li|article)$/.test(group.rowTag) && most(sample, isOfRecord)) return true;
  const linksToPage = sample.some(({ links }) => links.includes(view.route));
  // The cells of one record may be `div`s side by side.
  const mayBeCells = group.rowTag === 'div' && !hasParts;
  return !linksToPage && !mayBeCells && most(sample, ({ pieces: [name = ''] }) => known.isData(name));
}

interface RowSummary extends Row {
  /** The row's texts, without those that are only punctuation. */
  pieces: string[];
  links: string[];
}

function summaryOf(row: Row): RowSummary {
  const pieces = textsOf(row)
    .flatMap(piecesOf)
    .filter((piece) => /[\p{L}\d]/u.test(piece));
  const links = row.entries.flatMap(({ kind, address }) => (kind === 'link' && address ? address : []));
  return { ...row, pieces, links: links.slice(0, MAX_LINKS_OF_ROW) };
}

function most(rows: RowSummary[], isSo: (row: RowSummary, index: number) => unknown): boolean {
  return rows.filter(isSo).length > rows.length * 0.6;
}

function haveAlikeLinks(rows: RowSummary[], isAlike: (one: string, other: string) => boolean): boolean {
  return most(rows, ({ links }, index) => {
    const others = (rows[index + 1] ?? rows[index - 1])?.links ?? [];
    return links.some((one) => !others.includes(one) && others.some((other) => isAlike(one, other)));
  });
}

function leadToRecords(one: string, other: string): boolean {
  return namesRecord(one) && patternOf(one) === patternOf(other);
}

function isPager(rows: RowSummary[]): boolean {
  const isPageLink = ({ pieces, links }: RowSummary): boolean => links.length > 0 && /^\d*$/.test(pieces.join(' '));
  const isInPager = rows[0]?.entries.some((entry) => isIn(entry, 'transient'));
  return most(rows, (row) => (isInPager ? !row.pieces.some(hasLetters) : isPageLink(row)));
}

function hasCurrent(rows: Row[]): boolean {
  return rows.some(({ entries }) => entries.some(({ isCurrent }) => isCurrent));
}

/** Links to this page with other queries, one of which is selected. */
function isFilter(rows: RowSummary[], { route }: View): boolean {
  return hasCurrent(rows) && most(rows, ({ links: [link] }) => link && pathOf(link) === pathOf(route));
}

/** A page of links that other pages have in their menu. */
function repeatsMenu(rows: RowSummary[], known: Knowledge): boolean {
  const isMenuEntry = ({ links: [link], pieces }: RowSummary): boolean =>
    link !== undefined && !namesRecord(link) && known.isMenuLink(link) && !/\d/.test(pieces.join());
  return most(rows, isMenuEntry);
}

/** A few links with a count each, such as "Stars 3" and "Forks 1". */
function isToolbar(rows: RowSummary[]): boolean {
  return rows.length < MANY_ROWS && most(rows, ({ pieces }) => pieces.filter(hasLetters).length === 1);
}

/** Names in alphabetical order. A record's address holds its name, where a menu's holds a word of the app's code. */
function isIndex(rows: RowSummary[]): boolean {
  const names = rows.map(({ pieces: [name = ''] }) => name);
  const isSorted = names.every((name, index) => index === 0 || name.localeCompare(names[index - 1] ?? '') > 0);
  const isNamedInLink = ({ pieces: [name = ''], links: [link] }: RowSummary): boolean =>
    link === undefined || hasPhrase(phraseOf(decoded(link)), phraseOf(name));
  return rows.length >= MANY_ROWS && isSorted && most(rows, isNamedInLink);
}

/** A label with one number is a figure of a dashboard, and no record. */
function hasFigures({ pieces }: RowSummary): boolean {
  const values = pieces.flatMap((piece) => readValues(piece).values);
  return values.some(({ kind }) => kind !== 'number') || (pieces.length >= 3 && values.length > 0);
}

function hasControl({ entries }: Row): boolean {
  return entries.some(({ kind, type }) => kind === 'button' || type === 'checkbox');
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
