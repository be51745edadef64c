import type { RouteEntry, Sections } from './survey.ts';

export type Quote = "'" | '"';

/** A JavaScript string literal for any text. */
export function literal(text: string, quote: Quote = "'"): string {
  const json = JSON.stringify(text);
  return quote === '"' ? json : `'${json.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function propertyName(name: string, quote?: Quote): string {
  if (name === '__proto__') return `[${literal(name, quote)}]`;
  return /^[a-z_$][\w$]*$/i.test(name) ? name : literal(name, quote);
}

export function entryText(entry: RouteEntry, quote?: Quote): string {
  if (typeof entry === 'string') return literal(entry, quote);
  return `{ path: ${literal(entry.path, quote)}, expectRedirect: ${literal(entry.expectRedirect, quote)} }`;
}

/** The source code lines that go inside the config's `routes: { … }`. */
export function sectionLines(sections: Sections): string[] {
  return Object.entries(sections).flatMap(([name, entries]) => [
    `${propertyName(name)}: [`,
    ...entries.map((entry) => `  ${entryText(entry)},`),
    '],',
  ]);
}
