// A group of similar elements, with the entries of each row.

import type { Group } from '../../browser/view/content-model.ts';
import type { Entry, View } from './view.ts';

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

export function listOf(group: Group, { entries }: View): List {
  const rows = group.rows.map(({ start, end, classes = [] }) => ({ entries: entries.slice(start, end), classes }));
  const columns = group.columns?.map((name) => name.replace(/[^\p{L} ]/gu, '').trim()).filter(Boolean) ?? [];
  return { group, rows, place: columns.length > 0 ? `table ${columns.slice(0, 3).join(', ')}` : `list ${group.slot}` };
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
