// Reads and formats TypeScript.
import { parse } from '@babel/parser';
import { format } from 'prettier';

export type Statement = ReturnType<typeof parse>['program']['body'][number];

export function statementsOf(source: string): Statement[] {
  return parse(source, { sourceType: 'module', plugins: ['typescript'] }).program.body;
}

/** The names that some code refers to. A property is listed with a dot before it, and text in strings is not listed. */
export function namesUsedIn(node: unknown, found = new Set<string>()): Set<string> {
  if (typeof node !== 'object' || node === null) return found;
  const { type, name, computed, property } = Object(node);
  if (type === 'Identifier') found.add(name);
  const isPlainMember = property?.type === 'Identifier' && !computed;
  if (isPlainMember) found.add(`.${property.name}`);
  for (const [key, child] of Object.entries(node)) {
    const isLabel = (key === 'property' || key === 'key') && !computed;
    if (!isLabel && key !== 'loc' && !key.endsWith('Comments')) namesUsedIn(child, found);
  }
  return found;
}

/** Formats a file as Prettier does, which also proves that it parses. */
export function formatted(path: string, source: string): Promise<string> {
  return format(source, { filepath: path, singleQuote: true, printWidth: 120, embeddedLanguageFormatting: 'off' });
}
