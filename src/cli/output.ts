// All CLI output goes through here. Text from a page or a model is escaped, so that CI cannot read it as a command.

import { relative } from 'node:path';
import { printable, withoutCiCommands } from '../system/text.ts';

/** Prints a result to stdout. */
export function print(text: string): void {
  process.stdout.write(`${withoutCiCommands(text)}\n`);
}

/** Prints progress or a remark to stderr. */
export function say(text: string): void {
  process.stderr.write(`${withoutCiCommands(text)}\n`);
}

/** Like `say`, for a run's messages. They may hold control characters, and may come while the progress line shows. */
export function sayPlain(text: string): void {
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') process.stderr.write('\r\x1b[K');
  say(printable(text));
}

export function warn(text: string): void {
  say(`Warning: ${printable(text)}`);
}

/** Prints JSON. The first `#` of `##[` is escaped, which CI reads as a command. The parsed value stays the same. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/#(?=#(vso)?\[)/g, '\\u0023')}\n`);
}

/** A path for the user to read: relative if it is inside the working directory, and absolute if not. */
export function shown(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near || '.';
}
