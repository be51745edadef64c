// Splits a patch's diff into before and after snippets, for the rules that flag suspicious patches.
import type { ChangedFile } from '../../git/diff.ts';
import { isTestFile } from './protection.ts';

/** A snippet of a source file, before and after the patch. */
export interface CodeEdit {
  path: string;
  before: string;
  after: string;
}

const MAX_LINE_LENGTH = 2000;

/** One `CodeEdit` for each changed source file, including the diff's unchanged context lines. */
export function editsByFile(files: ChangedFile[]): CodeEdit[] {
  return sourceFiles(files).map(({ path, patch = '' }) => editOf(path, patch));
}

/** One `CodeEdit` for each block of consecutive changed lines. */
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
