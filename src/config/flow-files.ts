import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

/** It also matches endings that are nearly right, so that such a file is reported and not overlooked. */
export const FLOW_FILE = /\.flow\.(md|markdown|ya?ml)(\.txt)?$/i;

export function flowFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const files = [...new Bun.Glob('**/*.[fF][lL][oO][wW].*').scanSync(dir)];
  const own = files.filter((file) => FLOW_FILE.test(file) && !file.includes('node_modules'));
  return own.sort().map((file) => join(dir, file));
}

/** A flow's name, from that or from the path of one of its files. */
export function flowNameOf(typed: string): string {
  return basename(typed.trim()).replace(FLOW_FILE, '');
}

/** By a glance at the file, which is enough to decide on a warning. */
export function isDraft(file: string): boolean {
  return /^draft: *true\b/m.test(readFileSync(file, 'utf8'));
}
