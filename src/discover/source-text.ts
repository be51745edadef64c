import type { Entry, Sections } from './survey.ts';

/** A string literal that holds any text as text. */
export function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function propertyName(name: string): string {
  if (name === '__proto__') return `[${literal(name)}]`;
  return /^[a-z_$][\w$]*$/i.test(name) ? name : literal(name);
}

/** The lines inside `routes: { … }`. */
export function sectionLines(sections: Sections): string[] {
  const entryText = (entry: Entry): string =>
    typeof entry === 'string'
      ? literal(entry)
      : `{ path: ${literal(entry.path)}, expectRedirect: ${literal(entry.expectRedirect)} }`;
  return Object.entries(sections).flatMap(([name, entries]) => [
    `${propertyName(name)}: [`,
    ...entries.map((entry) => `  ${entryText(entry)},`),
    '],',
  ]);
}
