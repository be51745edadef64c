// Tools for reading the repository. claude gets these instead of its built-in ones, so that the runner can hide files
// and mask secrets.
import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { z } from 'zod';
import { git } from '../git/run-git.ts';
import { isWithin } from '../system/paths.ts';
import { MASK, type Redact } from '../system/redactor.ts';
import { cut } from '../system/text.ts';
import type { Repository } from './repository.ts';
import { Refusal, type Tool, tool } from './tool.ts';

const MAX_FILE_BYTES = 2_000_000;
const MAX_ANSWER = 24_000;
const MAX_LINE = 500;
const MAX_LISTED = 200;
const MAX_MATCHES = 60;

export const fromLine = z.int().min(1).optional().describe('The first line to show.');

export function repositoryTools(repository: Repository, redact: Redact): Tool[] {
  const under = z.string().max(500).optional().describe('A folder, from the root of the repository.');
  return [
    tool('list', 'Lists the files of the repository.', { under }, (input) => listFiles(repository, input.under)),
    tool('read', 'Shows a file of the repository.', { path: z.string().max(500), fromLine }, (input) =>
      linesFrom(redact(readFile(repository, input.path)), input.fromLine),
    ),
    tool(
      'search',
      'Finds the lines of the repository that match a POSIX extended regular expression. Case is ignored.',
      { pattern: z.string().regex(/^[^\0]{1,200}$/), under },
      (input) => search(repository, input, redact),
    ),
  ];
}

/** Lists files. A list that is too long is shortened by collapsing folders, the deepest first. */
export function listFiles({ files }: Repository, under = ''): string {
  const paths = [...files].filter((path) => isUnder(path, under));
  const depths = paths.map((path) => path.split('/').length);
  let lines = paths;
  for (let depth = depths.reduce((a, b) => Math.max(a, b), 0) - 1; lines.length > MAX_LISTED && depth > 0; depth--) {
    const groups = Map.groupBy(paths, (path) => path.split('/').slice(0, depth).join('/'));
    if (groups.size === 1) break;
    lines = [...groups].map(([place, inner]) => (inner[0] === place ? place : `${place}/ (${inner.length} files)`));
  }
  return shortened(lines, MAX_LISTED) || 'There are no files there.';
}

/** The lines from line number `first` on, as many as fit into one tool result. */
export function linesFrom(text: string, first = 1): string {
  const lines = text.split('\n').map((line) => cut(line, MAX_LINE));
  let room = MAX_ANSWER;
  const shown = lines.slice(first - 1).filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
  const next = first + shown.length;
  const more = next <= lines.length ? [`(There are ${lines.length} lines. Continue with fromLine: ${next}.)`] : [];
  return [...shown, ...more].join('\n') || '(There is nothing there.)';
}

function readFile(repository: Repository, path: string): string {
  const file = repository.locate(tidyPath(path));
  const stat = file ? statSync(file) : undefined;
  if (!file || !stat?.isFile()) throw new Refusal(`${path} is not one of the files that you can read. Use list.`);
  const bytes = stat.size > MAX_FILE_BYTES ? undefined : readFileSync(file);
  if (!bytes || bytes.includes(0)) throw new Refusal(`${path} is not text, or is over 2 MB.`);
  return new TextDecoder().decode(bytes);
}

async function search(
  repository: Repository,
  { pattern, under = '' }: { pattern: string; under?: string },
  redact: Redact,
): Promise<string> {
  const flags = ['-z', '-n', '-I', '-i', '-E', '--no-color', '--no-column', '--no-recurse-submodules'];
  const found = (await git(repository.root, 'grep', ...flags, '-e', pattern)) ?? '';
  const matches = [...found.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n?/g)].flatMap(([, path = '', line, text = '']) =>
    repository.files.has(path) && isUnder(path, under) ? [{ path, line, text }] : [],
  );
  const lines = matches
    .values()
    .map((match) => ({ ...match, masked: redact(match.text) }))
    // Drop matches that lie inside a secret, or claude could guess the secret one search at a time.
    .filter(({ text, masked }) => masked === text || masked.split(MASK).some((part) => isMatch(pattern, part)))
    .map(({ path, line, masked }) => `${path}:${line}: ${cut(masked.trim(), 200)}`)
    .take(MAX_MATCHES + 1)
    .toArray();
  if (lines.length > MAX_MATCHES) lines[MAX_MATCHES] = '… and more. Narrow the pattern, or give under.';
  return lines.join('\n') || 'Nothing matches, or the pattern is not valid.';
}

function isMatch(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern, 'i').test(text);
  } catch {
    // Not every POSIX pattern is a valid JavaScript one.
    return false;
  }
}

function isUnder(path: string, folder: string): boolean {
  return tidyPath(folder) === '.' || isWithin(path, tidyPath(folder));
}

export function tidyPath(path: string): string {
  return posix.normalize(`./${path}`).replace(/\/$/, '');
}

function shortened(lines: string[], most: number): string {
  return [...lines.slice(0, most), ...(lines.length > most ? [`… and ${lines.length - most} more`] : [])].join('\n');
}
