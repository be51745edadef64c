import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { messageOf } from '../system/errors.ts';

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

const SECRET_KEY = /^(pass|password|totpSecret|basic|endpoint|webhookUrl|headers|env|logins|smtp|notifications|auth)$/;
const TYPE_NAMES: Record<string, string> = {
  string: 'text in quotes',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};
const EXAMPLES: Record<string, string> = {
  appUrl: "appUrl: 'http://localhost:3000'",
  routes: "routes: { main: ['/', '/orders'] }",
  devServer: "devServer: { command: 'npm run dev' }",
};

/**
 * Describes a schema violation: where it is, what was expected, and how to fix it. Needs a parse with `reportInput`.
 */
export function describeIssue(issue: Issue, parent: Path = []): string {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_union') {
    // Report on the member of the union whose outer type matches, since that is probably what the user meant.
    const meant = issue.errors.flat().find((inner) => inner.path.length > 0 || expectation(inner).includes(' at '));
    if (meant) return describeIssue(meant, path);
  }
  const place = z.core.toDotPath(path) || 'the config';
  return `${place} is ${show(issue.input, path)}; ${expectation(issue)}. ${remedy(issue, place)}`.trim();
}

/** Yields a warning for each config key that the schema does not know, and suggests the most similar known key. */
export function* unknownKeys(schema: z.core.$ZodType, value: unknown, path: Path = []): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  if (schema instanceof z.ZodUnion) {
    for (const option of schema.options) yield* unknownKeys(option, value, path);
  } else if (schema instanceof z.ZodObject) {
    for (const [key, child] of Object.entries(value)) {
      if (Object.hasOwn(schema.shape, key)) yield* unknownKeys(schema.shape[key], child, [...path, key]);
      else yield `${z.core.toDotPath([...path, key])} is not a known key. ${suggest(key, Object.keys(schema.shape))}`;
    }
  } else if (schema instanceof z.ZodRecord || schema instanceof z.ZodArray) {
    const element = schema instanceof z.ZodRecord ? schema.valueType : schema.element;
    for (const [key, child] of Object.entries(value)) {
      yield* unknownKeys(element, child, [...path, Array.isArray(value) ? Number(key) : key]);
    }
  } else if ('innerType' in schema._zod.def) {
    yield* unknownKeys(schema._zod.def.innerType as z.core.$ZodType, value, path);
  }
}

/** Describes why a JSON file could not be read. A schema violation reads like `findings[0].id: Invalid input`. */
export function describeReadError(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? `${z.core.toDotPath(issue.path) || 'top'}: ${issue.message}` : messageOf(error);
}

export function suggest(typed: string, known: readonly string[]): string {
  const distanceTo = (name: string): number => distance(name.toLowerCase(), typed.toLowerCase());
  return `Did you mean ${known.toSorted((a, b) => distanceTo(a) - distanceTo(b))[0]}?`;
}

export function describeUnknownSection(typed: string, sections: string[]): string {
  return `There is no section ${typed}. ${sections.length > 0 ? suggest(typed, sections) : 'The config has none.'}`;
}

function expectation(issue: Issue): string {
  switch (issue.code) {
    case 'too_small':
      if (issue.origin === 'string') return 'it must have at least one character';
      return `it must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `it must be at most ${issue.maximum}`;
    case 'invalid_type':
    case 'invalid_value':
      return `it must be ${allowed(issue)}`;
    case 'invalid_union':
      return `it must be ${issue.errors.flat().map(allowed).join(' or ')}`;
    default:
      return issue.message;
  }
}

function allowed(issue: Issue): string {
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value)).join(' or ');
  return issue.code === 'invalid_type' ? (TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`) : issue.message;
}

function remedy({ input, ...issue }: Issue, place: string): string {
  if (Object.hasOwn(EXAMPLES, place)) return `For example: ${EXAMPLES[place]}`;
  if (issue.code !== 'invalid_type') return '';
  if (issue.expected === 'array' && input !== undefined) return 'Put it in square brackets.';
  if (issue.expected === 'string' && typeof input === 'number') return 'Put it in quotes.';
  if (typeof input === 'string' && /^(true|false|[\d.]+)$/.test(input)) return 'Remove the quotes.';
  return Number.isNaN(input) ? 'Is the environment variable behind it set?' : '';
}

function show(value: unknown, path: Path): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value === 'function') return 'a function';
  const secret = SECRET_KEY.test(String(path.at(-1))) || /^(headers|env|logins)$/.test(String(path.at(-2)));
  if (secret) return `a ${typeof value}`;
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);
}
