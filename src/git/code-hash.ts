import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, git } from './run-git.ts';

/** A larger file, such as a database dump, is identified by its size and time. Reading it would slow every start. */
const MAX_READ_BYTES = 5_000_000;

/**
 * A hash of the repository's files as they are on disk: `HEAD` plus the uncommitted changes. Committing or staging a
 * change does not alter it. `isLeftOut` gets paths relative to `dir`. Undefined outside a git repository.
 */
export async function codeHashOf(dir: string, isLeftOut: (path: string) => boolean): Promise<string | undefined> {
  const [indexed, changed, submodules] = await Promise.all([
    git(dir, 'ls-files', '-z', '--stage', ':/'),
    git(dir, 'ls-files', '-z', '--modified', '--others', '--exclude-standard', ':/'),
    git(dir, 'submodule', 'foreach', '--quiet', '--recursive', 'git rev-parse HEAD && git diff --no-ext-diff HEAD'),
  ]);
  if (indexed === undefined || changed === undefined) return undefined;

  const contentIds = new Map<string, string | undefined>();
  for (const entry of entriesOf(indexed)) {
    // An entry is "<mode> <id> <stage>\t<path>".
    contentIds.set(entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[1]);
  }
  const realDir = realpathSync(dir);
  for (const path of entriesOf(changed)) {
    if (!isLeftOut(path)) contentIds.set(path, contentIdOf(join(realDir, path)));
  }
  const files = [...contentIds].filter(([path, id]) => id && !isLeftOut(path)).sort();
  return createHash('sha256')
    .update(JSON.stringify([files, submodules]))
    .digest('hex')
    .slice(0, 16);
}

/** The id that git gives the file's content. Undefined if the file is deleted or cannot be read. */
function contentIdOf(file: string): string | undefined {
  try {
    const stats = lstatSync(file);
    const isReadable = stats.isSymbolicLink() || (stats.isFile() && stats.size <= MAX_READ_BYTES);
    if (!isReadable) return `${stats.size} ${stats.mtimeMs}`;
    const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
    return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
  } catch {
    return undefined;
  }
}
