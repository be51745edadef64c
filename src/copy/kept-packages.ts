// Keeps installed packages after their copy is removed, so that the next copy does not have to install them again.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readJson, removeFolder, replaceJson } from '../system/files.ts';
import { hasLinkOnPath } from '../system/paths.ts';
import { type Files, filesIn } from './installed-files.ts';
import type { Slot } from './slot.ts';

const installSchema = z.object({
  /** A hash of the install's inputs, such as the lockfile and package.json. Reuse requires the same hash. */
  key: z.string(),
  /** The paths that the install created, relative to the copy. */
  paths: z.array(z.string()),
  /** The ctime of each installed file. Unlike the mtime, a program cannot set it back. */
  changedAt: z.record(z.string(), z.number()),
});
export type Install = z.infer<typeof installSchema>;

export async function describeInstall({ worktree }: Slot, key: string, paths: string[]): Promise<Install> {
  return { key, paths, changedAt: timesOf(await filesIn(paths.map((path) => join(worktree, path)))) };
}

/** Removes files that were added after the install, such as caches. Returns false if an installed file was changed. */
export async function resetInstall({ worktree }: Slot, install: Install): Promise<boolean> {
  // Give up if a patch replaced a parent folder with a symlink, since the deletes below could then leave the copy.
  if (install.paths.some((path) => hasLinkOnPath(worktree, dirname(path)))) return false;
  const files = await filesIn(install.paths.map((path) => join(worktree, path)));
  const now = timesOf(files);
  if (Object.entries(install.changedAt).some(([path, time]) => now[path] !== time)) return false;
  for (const path of files.keys()) if (!(path in install.changedAt)) await removeFolder(path);
  return true;
}

/** Moves the installed packages from the copy to the slot's `kept` folder, unless an installed file was changed. */
export async function keepInstall(slot: Slot, install: Install): Promise<void> {
  const { worktree, kept } = slot;
  await removeFolder(kept);
  if (install.paths.length === 0 || !(await resetInstall(slot, install))) return;
  mkdirSync(kept);
  for (const [index, path] of install.paths.entries()) renameSync(join(worktree, path), join(kept, `${index}`));
  replaceJson(join(kept, 'install.json'), install);
}

/**
 * Moves previously kept packages into the copy if `key` matches. Returns undefined if any file is missing or changed,
 * since operating systems delete old temporary files.
 */
export async function reuseInstall(slot: Slot, key: string): Promise<Install | undefined> {
  const { worktree, kept } = slot;
  const install = readJson(join(kept, 'install.json'), installSchema);
  for (const [index, path] of install?.key === key ? install.paths.entries() : []) {
    const [from, to] = [join(kept, `${index}`), join(worktree, path)];
    if (existsSync(from) && existsSync(dirname(to)) && !existsSync(to)) renameSync(from, to);
  }
  await removeFolder(kept);
  return install?.key === key && (await resetInstall(slot, install)) ? install : undefined;
}

/** Maps each path to its ctime. Folders get 0, because a folder's ctime changes whenever a file is added to it. */
function timesOf(files: Files): Record<string, number> {
  return Object.fromEntries([...files].map(([path, stat]) => [path, stat.isDirectory() ? 0 : stat.ctimeMs]));
}
