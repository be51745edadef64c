// Finds flow files. The few facts that the config needs from them are matched by pattern here; `flows/files` does the
// real parsing.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../system/files.ts';

/** Matches flow file names, and near misses such as `.flow.md.txt`, so that those are reported and not ignored. */
export const FLOW_FILE = /\.flow\.(md|markdown|ya?ml)(\.txt)?$/i;
export const MAX_FLOW_BYTES = 200_000;
/** Matches the top-level keys of Maestro and Kestra, which also name their files `.flow.yaml`. */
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

/** A flow's name, given either the name itself or the path of one of its files. */
export function flowNameOf(typed: string): string {
  return basename(typed.trim()).replace(FLOW_FILE, '');
}

/** The account (the `as` key) of each flow file that is not a draft. An empty string for a flow without `as`. */
export function accountsUsedBy(files: string[]): string[] {
  const texts = files.map(textIfSmall).filter((text) => !/^draft: *(true|yes)\b/im.test(text));
  return texts.map((text) => /\bas"?: *["']?([^"'#,\r\n]+)/.exec(text)?.[1]?.trim() ?? '');
}

/** Reads a flow file, dropping any byte-order mark and normalising line endings. */
export function readFlowText(file: string): string {
  return readText(file).replace(/\r\n?/g, '\n');
}

function textIfSmall(file: string): string {
  return statSync(file).size > MAX_FLOW_BYTES ? '' : readFlowText(file);
}
