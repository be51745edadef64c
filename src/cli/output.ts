// All that commands print goes through here, since much of it is text from a page or a model.

import { relative } from 'node:path';
import { printable, withoutCiCommands } from '../system/text.ts';

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${withoutCiCommands(text)}\n`);
}

/** Progress and remarks go to stderr. */
export function say(text: string): void {
  process.stderr.write(`${withoutCiCommands(text)}\n`);
}

/** Like `say`, for text that may hold control characters. */
export function sayPlain(text: string): void {
  say(printable(text));
}

export function warn(text: string): void {
  say(`Warning: ${printable(text)}`);
}

/** The escape keeps the value the same, and keeps CI from reading a command in it. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/#(?=#(vso)?\[)/g, '\\u0023')}\n`);
}

/** A path as short as it can be from here. */
export function shown(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near || '.';
}
