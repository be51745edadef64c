// `{unique}` and `{env.NAME}` in a flow's texts. A backslash before a brace makes it an ordinary character.
import { randomInt } from 'node:crypto';

export const UNIQUE = '{unique}';
const PLACEHOLDER = /(?<!\\)\{(?:unique|env\.(\w+))\}/g;
const ESCAPED_BRACE = /\\([{}])/g;
/** One word in braces, such as `{today}` or `{{ unique }}`. JSON, CSS and `{3}` do not match. */
const WORD_IN_BRACES = /(?<![\\{])\{+\s*(\p{L}[\p{L}\d_.-]*\s*|env\b[^{}]*)\}+/gu;
/** The letters of a `{unique}` value. Without vowels, it cannot spell a word that a page contains anyway. */
const LETTERS = 'bcdfghjklmnpqrstvwxz';

export function newUnique(): string {
  return Array.from({ length: 8 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
}

/** Whether a text may contain the `{unique}` value of any replay: this one, an earlier one, or another flow's. */
export function mayHoldAnyUnique(text: string): boolean {
  return new RegExp(`[${LETTERS}]{8}`, 'i').test(text);
}

export function usesUnique(value: unknown): boolean {
  return placeholdersIn(value).some(([placeholder]) => placeholder === UNIQUE);
}

/** The names of the environment variables that a text or a step uses. */
export function secretNamesIn(value: unknown): string[] {
  return [...new Set(placeholdersIn(value).flatMap(([, name]) => name ?? []))];
}

export function secretsOf(value: unknown): string[] {
  return secretNamesIn(value).flatMap((name) => process.env[name] || []);
}

/** An error message if the text has a word in braces that is not a placeholder. */
export function mistakeInPlaceholders(text: string): string | undefined {
  const unknown = text.match(WORD_IN_BRACES)?.find((word) => !/^\{(unique|env\.\w+)\}+$/.test(word));
  if (!unknown) return undefined;
  const escaped = escapeBraces(unknown);
  return `${unknown} is not a placeholder. The placeholders are {unique} and {env.NAME}. For the literal text, write ${escaped}.`;
}

/** Escapes words in braces, except `{unique}`, so that a page's text is not taken for a placeholder in a step. */
export function escapeBraces(text: string): string {
  return text.replace(WORD_IN_BRACES, (word) => (word === UNIQUE ? word : word.replaceAll('{', '\\{')));
}

/** Replaces the placeholders in each text of `value`. A value that was filled in is not searched for placeholders. */
export function filledIn<Value>(value: Value, unique: string, encode = (secret: string): string => secret): Value {
  const pattern = new RegExp(`${PLACEHOLDER.source}|${ESCAPED_BRACE.source}`, 'g');
  const replacement = (_: string, secretName?: string, brace?: string): string =>
    brace ?? (secretName ? encode(process.env[secretName] ?? '') : unique);
  return mapTexts(value, (text) => text.replace(pattern, replacement));
}

/** A copy of `value` with each string in it changed, and without its undefined fields. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, field) => (typeof field === 'string' ? change(field) : field));
}

function placeholdersIn(value: unknown): RegExpExecArray[] {
  return [...JSON.stringify(value ?? '').matchAll(PLACEHOLDER)];
}
