import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, git } from './run-git.ts';

/** Larger files, such as database dumps, are hashed by size and modification time, as reading them would be slow. */
const MAX_READ_BYTES = 5_000_000;

export interface CodeVersion {
  hash: string;
  /** When each uncommitted file was last written. */
  writtenAt: Map<string, number>;
}

/**
 * Hashes the repository's files as they are on disk: `HEAD` plus the uncommitted changes. Committing or staging a change
 * does not alter the hash. `isLeftOut` gets paths relative to `dir`. Undefined outside a git repository.
 */
export async function codeVersionOf(
  dir: string,
  isLeftOut: (path: string) => boolean,
): Promise<CodeVersion | undefined> {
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
  const writtenAt = new Map<string, number>();
  for (const path of entriesOf(changed).filter((one) => !isLeftOut(one))) {
    const content = contentOf(join(realDir, path));
    contentIds.set(path, content?.id);
    if (content) writtenAt.set(path, content.writtenAt);
  }
  const files = [...contentIds].filter(([path, id]) => id && !isLeftOut(path)).sort();
  const hash = createHash('sha256').update(JSON.stringify([files, submodules]));
  return { hash: hash.digest('hex').slice(0, 16), writtenAt };
}

/** A file's git blob hash (or size and time, if it is large) and modification time. Undefined if it cannot be read. */
function contentOf(file: string): { id: string; writtenAt: number } | undefined {
  try {
    const stats = lstatSync(file);
    const writtenAt = stats.mtimeMs;
    const isReadable = stats.isSymbolicLink() || (stats.isFile() && stats.size <= MAX_READ_BYTES);
    if (!isReadable) return { id: `${stats.size} ${writtenAt}`, writtenAt };
    const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
    return { id: createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex'), writtenAt };
  } catch {
    return undefined;
  }
}
