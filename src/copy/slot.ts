// Manages the folders where copies of the app live. They are outside the checkout, so that nothing finds the user's
// `.env` or packages in a parent folder. Their path has no dot folder, since Express and others refuse to serve files
// from one.
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { removeWorktree } from '../git/worktree.ts';
import { acquireLock, lockHolder } from '../state/lock.ts';
import type { Children } from '../system/children.ts';
import { SetupError } from '../system/errors.ts';
import { readJson, removeFolder, replaceJson } from '../system/files.ts';
import { hashOf } from '../system/hash.ts';

/** The folders that one copy of the app uses. Disposing of the slot removes all of them except `kept`. */
export interface Slot extends AsyncDisposable {
  worktree: string;
  /** The folder for the temporary files of the copy's sweeps and sandbox. */
  scratch: string;
  /** The folder that stores installed packages between copies, so that the next copy can reuse them. */
  kept: string;
  /** Tracks child processes under the slot's lock, for a caller that does not hold the run's lock. */
  children: Children;
}

/** The file that stores the path of the user's repository, so that an abandoned worktree can be removed from it. */
const REPOSITORY = 'repository.json';

/**
 * Locks the project's first unused folder for a copy. Paths are stable, as installed packages may contain absolute
 * paths.
 */
export async function takeSlot(stateDir: string, root: string): Promise<Slot> {
  const isOutside = (base: string): boolean => !(base + sep).startsWith(root + sep);
  const base = bases().find((path) => isOutside(path) && !path.includes(`${sep}.`));
  if (!base)
    throw new SetupError('There is no folder for a copy of the app. Set TMPDIR to a folder outside the checkout.');
  mkdirSync(base, { recursive: true, mode: 0o700 });
  if (!isOwn(base)) throw new SetupError(`${base} belongs to another account. Set TMPDIR to a folder of your own.`);
  for (let number = 1; ; number++) {
    const dir = join(base, `${nameOf(stateDir)}${number}`);
    if (!lockHolder(join(dir, 'lock'))) return openSlot(dir, root);
  }
}

/**
 * Removes the copies that a killed run left, and stops their processes. With `andPackages`, kept packages are removed
 * too.
 */
export async function removeAbandonedCopies(stateDir: string, { andPackages = false } = {}): Promise<void> {
  const slots = bases()
    .filter((base) => existsSync(base) && isOwn(base))
    .flatMap((base) =>
      readdirSync(base).flatMap((name) => (name.startsWith(nameOf(stateDir)) ? join(base, name) : [])),
    );
  for (const dir of slots) {
    const lock = join(dir, 'lock');
    if (lockHolder(lock) || !(andPackages || existsSync(lock))) continue;
    await using slot = await openSlot(dir, readJson(join(lock, REPOSITORY), z.string()) ?? dir);
    if (andPackages) await removeFolder(slot.kept);
  }
}

async function openSlot(dir: string, root: string): Promise<Slot> {
  const [worktree, scratch, kept] = [join(dir, 'app'), join(dir, 'scratch'), join(dir, 'kept')];
  const clear = async (): Promise<void> => {
    await removeWorktree(root, worktree);
    await removeFolder(scratch);
  };
  const lock = await acquireLock(join(dir, 'lock'));
  replaceJson(join(dir, 'lock', REPOSITORY), root);
  await clear();
  return {
    worktree,
    scratch,
    kept,
    children: lock.children,
    async [Symbol.asyncDispose]() {
      await clear();
      await lock[Symbol.asyncDispose]();
      await removeFolder(existsSync(kept) ? join(dir, 'lock') : dir);
    },
  };
}

/**
 * Candidate folders for copies. Unless TMPDIR is set, /var/tmp comes first, because /tmp may be in memory and packages
 * are large.
 */
function bases(): string[] {
  // Ignore macOS's default TMPDIR. Its path is too long for a Unix socket to be created inside it.
  const chosen = process.env.TMPDIR?.startsWith('/var/folders/') ? undefined : process.env.TMPDIR;
  const folders = [chosen ?? '/var/tmp', tmpdir(), '/var/tmp', '/tmp'].filter(existsSync);
  const name = `claude-runner-copies-${process.getuid?.() ?? 0}`;
  return [...new Set(folders.map((folder) => join(realpathSync(folder), name)))];
}

/** Checks the owner, because any account could have created this folder in a shared temporary directory. */
function isOwn(base: string): boolean {
  const stat = lstatSync(base);
  return stat.isDirectory() && stat.uid === (process.getuid?.() ?? stat.uid);
}

function nameOf(stateDir: string): string {
  return `${hashOf(stateDir)}-`;
}
