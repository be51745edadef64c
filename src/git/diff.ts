import { SetupError } from '../system/errors.ts';
import { entriesOf, git } from './run-git.ts';

export interface ChangedFile {
  /** The file's path, relative to the repository root. */
  path: string;
  formerPath?: string;
  /** Such as `added`, `removed`, `modified` or `renamed`. */
  status: string;
  /** The hunks, from the first `@@`. Undefined if the file is binary or too large. */
  patch?: string;
}

const STATUSES: Record<string, string> = { A: 'added', D: 'removed', R: 'renamed' };

/** These flags keep the user's git config from changing the output or running a program. */
const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--submodule=short', '--find-renames'];

/** The tracked files that changed between the commit `from` and either the commit `to` or the working tree. */
export async function changedFiles(dir: string, from: string, to?: string): Promise<ChangedFile[]> {
  const diff = async (...format: string[]): Promise<string> => {
    const output = await git(dir, 'diff', ...PLAIN, ...format, from, ...(to ? [to] : []), '--');
    if (output === undefined)
      throw new SetupError(`git cannot compare with ${from}. To see why, run: git diff ${from}`);
    return output;
  };
  // A file that became a symbolic link has two patches with the same header, so group them.
  const parts = `\n${await diff('--patch')}`.split('\ndiff --git ').slice(1);
  const patches = [...Map.groupBy(parts, (part) => part.split('\n', 1)[0]).values()].map((one) => one.join('\n'));

  const entries = entriesOf(await diff('--name-status', '-z'));
  const files: ChangedFile[] = [];
  while (entries.length > 0) {
    const [letter = ''] = entries.shift() ?? '';
    const formerPath = letter === 'R' ? entries.shift() : undefined;
    const patch = /\n(@@.*)/s.exec(patches[files.length] ?? '')?.[1]?.trimEnd();
    files.push({ path: entries.shift() ?? '', formerPath, status: STATUSES[letter] ?? 'modified', patch });
  }
  // Patches are paired with file names by position, so the counts must match. A merge conflict makes them differ.
  if (files.length !== patches.length) throw new SetupError('The checkout has a merge conflict. Resolve it first.');
  return files;
}

/** The changed paths, with both the old and the new path of a renamed file. */
export async function changedPaths(dir: string, from: string, to: string): Promise<string[]> {
  return (await changedFiles(dir, from, to)).flatMap(({ path, formerPath }) =>
    formerPath ? [formerPath, path] : path,
  );
}
