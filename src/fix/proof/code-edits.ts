// Reads a patch's diff as source code, for the rules that flag a suspicious patch.
import type { ChangedFile } from '../../git/diff.ts';
import { isTestFile } from './protection.ts';

/** A piece of a file, as it was and as the patch leaves it. */
export interface CodeEdit {
  path: string;
  before: string;
  after: string;
}

const MAX_LINE_LENGTH = 2000;

/** One edit for each file, with the unchanged lines around the changes. */
export function editsByFile(files: ChangedFile[]): CodeEdit[] {
  return sourceFiles(files).map(({ path, patch = '' }) => editOf(path, patch));
}

/** One edit for each run of changed lines. */
export function editsByPlace(files: ChangedFile[]): CodeEdit[] {
  return sourceFiles(files).flatMap(({ path, patch = '' }) =>
    (patch.match(/(?:^[-+\\].*\n?)+/gm) ?? []).map((lines) => editOf(path, lines)),
  );
}

export function countMatches(code: string, pattern: RegExp): number {
  return code.match(pattern)?.length ?? 0;
}

function sourceFiles(files: ChangedFile[]): ChangedFile[] {
  return files.filter(({ path }) => !/\.(mdx?|txt|ya?ml|json)$/.test(path) && !isTestFile(path));
}

function editOf(path: string, diff: string): CodeEdit {
  const side = (sign: '-' | '+'): string =>
    diff
      .split('\n')
      .filter((line) => line.startsWith(sign) || line.startsWith(' '))
      .map((line) => `${line.slice(1, MAX_LINE_LENGTH)}\n`)
      .join('');
  return { path, before: side('-'), after: side('+') };
}
