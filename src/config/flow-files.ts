// Finds the files of flows. The little that the config needs from them is matched by patterns; `flows/files` parses them.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../system/files.ts';

/** It also matches endings that are nearly right, so that such a file is reported and not overlooked. */
export const FLOW_FILE = /\.flow\.(md|markdown|ya?ml)(\.txt)?$/i;
export const MAX_FLOW_BYTES = 200_000;
/** Maestro and Kestra name their files in the same way. */
const OF_ANOTHER_TOOL = /^(appId|url|tasks):/m;

export function flowFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = [...new Bun.Glob('**/*.[fF][lL][oO][wW].*').scanSync({ cwd: dir, onlyFiles: false })];
  const files = names
    .filter((name) => FLOW_FILE.test(name) && !name.includes('node_modules'))
    .map((name) => join(dir, name));
  const isForeign = (file: string): boolean =>
    /\.ya?ml$/.test(file) && OF_ANOTHER_TOOL.test(textIfSmall(file)) && !/^steps:/m.test(textIfSmall(file));
  return files.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile() && !isForeign(file)).sort();
}

/** A flow's name, from that or from the path of one of its files. */
export function flowNameOf(typed: string): string {
  return basename(typed.trim()).replace(FLOW_FILE, '');
}

/** The `as` of each file that is no draft; empty for one that has none. */
export function accountsUsedBy(files: string[]): string[] {
  const texts = files.map(textIfSmall).filter((text) => !/^draft: *(true|yes)\b/im.test(text));
  return texts.map((text) => /\bas"?: *["']?([^"'#,\r\n]+)/.exec(text)?.[1]?.trim() ?? '');
}

/** With a byte-order mark removed, and one kind of line ending. */
export function readFlowText(file: string): string {
  return readText(file).replace(/\r\n?/g, '\n');
}

function textIfSmall(file: string): string {
  return statSync(file).size > MAX_FLOW_BYTES ? '' : readFlowText(file);
}
