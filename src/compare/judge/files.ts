// Reads an export, a feed or an API's answer as `Content`, so that the rules for pages apply to it.

import type { Content, Group, GroupRow, Item } from '../../browser/view/content-model.ts';
import { plainText } from '../../system/plain-text.ts';

const CSV_CELL = /"((?:[^"]|"")*)"|[^\r\n]/y;
const XML_PART = /<!\[CDATA\[(.*?)\]\]>|<[?!][^>]*>|<(\/?)([\w:.-]+)([^>]*?)(\/?)>|([^<]+)/gs;

export function contentOfFile(contentType: string, text: string): Content {
  const content: Content = { items: [], groups: [], foldedText: '' };
  const json = /json/.test(contentType) ? parseJson(text) : undefined;
  if (json !== undefined) addJson(content, json, '');
  else if (/csv|tab-separated/.test(contentType)) addCsv(content, text);
  else if (/[/+]xml/.test(contentType)) addXml(content, text);
  else for (const line of text.split('\n')) addValue(content, line);
  return content;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function addValue({ items }: Content, value: string, label?: string): void {
  const text = plainText(value);
  const named: Partial<Item> = label ? { label, isLabelled: true } : {};
  if (text) items.push({ kind: 'text', text, slot: 'file', regions: ['prose'], ...named });
}

function rowOf({ items }: Content, addItems: () => void): GroupRow {
  const start = items.length;
  addItems();
  return { start, end: items.length };
}

function addJson(content: Content, value: unknown, path: string): void {
  if (Array.isArray(value)) {
    const rows = value.map((element) => rowOf(content, () => addJson(content, element, path)));
    content.groups.push({ slot: path || 'file', rowTag: 'record', rows });
  } else if (typeof value === 'object' && value !== null) {
    for (const [name, member] of Object.entries(value)) addJson(content, member, path ? `${path}.${name}` : name);
  } else if (value !== null) addValue(content, `${value}`, path);
}

function addCsv(content: Content, text: string): void {
  const [columns = [], ...records] = parseCsv(text.trimStart());
  for (const name of columns) content.items.push({ kind: 'text', text: name, slot: 'header', regions: [] });
  const rows = records.map((cells) =>
    rowOf(content, () => {
      for (const [index, cell] of cells.entries()) addValue(content, cell, columns[index]);
    }),
  );
  content.groups.push({ slot: 'file', rowTag: 'record', columns, rows });
}

function parseCsv(text: string): string[][] {
  const separator = /^[^\n]*?([,;\t])/.exec(text)?.[1] ?? ',';
  const records: string[][] = [];
  let cells = [''];
  for (let at = 0; at <= text.length; ) {
    CSV_CELL.lastIndex = at;
    const [match, quoted] = CSV_CELL.exec(text) ?? [];
    at += match?.length ?? 1;
    if (match === separator) cells.push('');
    else if (match !== undefined) cells[cells.length - 1] += quoted?.replaceAll('""', '"') ?? match;
    else {
      if (cells.some(Boolean)) records.push(cells);
      cells = [''];
    }
  }
  return records;
}

/** Elements with children are records if they are repeated, or are a feed's entries. */
function addXml(content: Content, text: string): void {
  const open: { name: string; start: number; children: Map<string, GroupRow[]> }[] = [];
  for (const [, data, closes, name, attributes = '', isEmpty, plain] of text.matchAll(XML_PART)) {
    if (!name) addValue(content, data ?? plain ?? '', open.at(-1)?.name);
    else if (!closes) {
      open.push({ name, start: content.items.length, children: new Map() });
      for (const [, key, value = ''] of attributes.matchAll(/([\w:-]+)="([^"]*)"/g))
        addValue(content, value, `${name} ${key}`);
    }
    const element = closes || isEmpty ? open.pop() : undefined;
    if (!element) continue;
    const siblings = open.at(-1)?.children;
    const rows = siblings?.get(element.name) ?? [];
    rows.push({ start: element.start, end: content.items.length });
    siblings?.set(element.name, rows);
    const groups = [...element.children].map(([slot, rows]): Group => ({ slot, rowTag: 'record', rows }));
    content.groups.push(...groups.filter(({ slot, rows }) => rows.length > 1 || /^(item|entry)$/.test(slot)));
  }
}

/** Whether both texts are JSON objects, and the second has all that the first has. A form may list its fields so. */
export function keepsMembers(before: string, after: string): boolean {
  const [from, to] = [before, after].map((text) => (text.startsWith('{') ? parseJson(text) : undefined));
  return Boolean(from && to) && Bun.deepMatch(from as object, to as object);
}
