// `{unique}`, `{env.NAME}` and remembered names in a flow's texts. A backslash before a brace makes it an ordinary character.
import { randomInt } from 'node:crypto';

export const UNIQUE = '{unique}';
const NAME = String.raw`\p{L}[\p{L}\d_-]*`;
export const PLACEHOLDER = new RegExp(String.raw`(?<!\\)\{(?:unique|env\.(\w+)|(?<!\{\{)(${NAME}))\}`, 'gu');
export const ESCAPED_BRACE = /\\([{}])/g;
/** One word in braces, such as `{today}` or `{{ unique }}`. JSON, CSS and `{3}` do not match. */
const WORD_IN_BRACES = /(?<![\\{])\{+\s*(\p{L}[\p{L}\d_.-]*\s*|env\b[^{}]*)\}+/gu;
/** The letters of a `{unique}` value. Without vowels, it cannot spell a word that a page contains anyway. */
const LETTERS = 'bcdfghjklmnpqrstvwxz';

/** What a replay's placeholders stand for. */
export interface Values {
  unique: string;
  remembered?: ReadonlyMap<string, { text: string }[]>;
}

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

export function isRememberedName(name: string): boolean {
  return new RegExp(`^(?!(unique|env)$)${NAME}$`, 'iu').test(name);
}

export function rememberedNamesIn(value: unknown): string[] {
  return [...new Set(placeholdersIn(value).flatMap(([, , name]) => name ?? []))];
}

/** An error message if the text has a word in braces that is neither a placeholder nor one of the `remembered` names. */
export function mistakeInPlaceholders(text: string, remembered: string[] = []): string | undefined {
  const isKnown = (word: string): boolean =>
    /^\{(unique|env\.\w+)\}+$/.test(word) || remembered.some((name) => word.replace(/\}+$/, '') === `{${name}`);
  const unknown = text.match(WORD_IN_BRACES)?.find((word) => !isKnown(word));
  if (!unknown) return undefined;
  const known = 'The placeholders are {unique}, {env.NAME}, and a name that the flow has been told to remember.';
  return `${unknown} is not a placeholder. ${known} For the literal text, write ${escapeBraces(unknown)}.`;
}

/** Escapes words in braces, except `{unique}`, so that a page's text is not taken for a placeholder in a step. */
export function escapeBraces(text: string): string {
  return text.replace(WORD_IN_BRACES, (word) => (word === UNIQUE ? word : word.replaceAll('{', '\\{')));
}

/** Replaces the placeholders in each text of `value`. A value that was filled in is not searched for placeholders. */
export function filledIn<Value>(
  value: Value,
  { unique, remembered }: Values,
  encode = (text: string): string => text,
): Value {
  const pattern = new RegExp(`${PLACEHOLDER.source}|${ESCAPED_BRACE.source}`, 'gu');
  const replacement = (placeholder: string, secretName?: string, name?: string, brace?: string): string => {
    if (secretName) return encode(process.env[secretName] ?? '');
    if (!name) return brace ?? unique;
    const [reading] = remembered?.get(name) ?? [];
    return reading ? encode(reading.text) : placeholder;
  };
  return mapTexts(value, (text) => text.replace(pattern, replacement));
}

/** A copy of `value` with each string in it changed, and without its undefined fields. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, field) => (typeof field === 'string' ? change(field) : field));
}

function placeholdersIn(value: unknown): RegExpExecArray[] {
  return [...JSON.stringify(value ?? '').matchAll(PLACEHOLDER)];
}
