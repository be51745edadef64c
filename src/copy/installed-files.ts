// Inspects the files that the set-up commands added to a copy.
import { constants, existsSync, lstatSync, realpathSync, type Stats } from 'node:fs';
import { copyFile, readdir, rename } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { SetupError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { holdsSource } from './named-paths.ts';

export type Files = Map<string, Stats>;

/** Lists `paths` and everything inside them, recursively. Symbolic links are not followed. */
export async function filesIn(paths: string[], found: Files = new Map()): Promise<Files> {
  for (const path of paths) {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat) found.set(path, stat);
    if (stat?.isDirectory())
      await filesIn(
        (await readdir(path)).map((name) => join(path, name)),
        found,
      );
  }
  return found;
}

/** The symbolic links that point outside `folder`, each with its final target. */
function linksOutOf(folder: string, files: Files): [link: string, target: string][] {
  return [...files]
    .filter(([path, stat]) => stat.isSymbolicLink() && existsSync(path))
    .map(([path]): [string, string] => [path, realpathSync(path)])
    .filter(([, target]) => !isWithin(target, folder));
}

/**
 * Returns the targets of the links that point outside the copy. Rejects with a `SetupError` if one leads to the user's
 * source, because the copy would then run that code instead of its own. A link to the user's `node_modules` can do so,
 * through workspace packages.
 */
export async function checkedLinkTargets(
  files: Files,
  { copy, root, tracked, setupKey }: { copy: string; root: string; tracked: string[]; setupKey: string },
): Promise<string[]> {
  const links = linksOutOf(copy, files);
  const pointers = editableInstallsIn(files);
  for (const [, target] of links.filter(([, path]) => isWithin(path, root))) {
    const linked = await filesIn([target]);
    links.push(...linksOutOf(target, linked));
    pointers.push(...editableInstallsIn(linked));
  }
  // Allow an editable install of the checkout's root: Python searches the running script's folder (the copy) first.
  const [link, target] =
    [...links, ...pointers.filter(([, path]) => path !== root)].find(
      ([, path]) => isWithin(path, root) && holdsSource(relative(root, path), tracked),
    ) ?? [];
  if (!link) return links.map(([, path]) => path);
  throw new SetupError(
    `${relative(isWithin(link, copy) ? copy : root, link)} leads to ${target}, so the copy would run your checkout's code instead of its own. Change ${setupKey} to install the packages instead of linking to yours.`,
  );
}

/** Finds Python's editable installs: `.pth` files, which list folders to import from and so act as links. */
function editableInstallsIn(files: Files): [file: string, target: string][] {
  return [...files]
    .filter(([path, stat]) => stat.isFile() && /site-packages\/[^/]+\.pth$/.test(path))
    .flatMap(([path]) => (readText(path).match(/^\/.*\S/gm) ?? []).map((target): [string, string] => [path, target]));
}

/**
 * Replaces hard links with copies. pnpm and Bun link to a store that all projects share, so a write would affect them
 * all.
 */
export async function breakHardLinks(files: Files): Promise<void> {
  const shared = [...files].flatMap(([path, stat]) => (stat.isFile() && stat.nlink > 1 ? path : []));
  const workers = Array.from({ length: 8 }, async (_, worker) => {
    for (let path = shared.pop(); path; path = shared.pop()) {
      const draft = join(dirname(path), `.unlinking-${worker}`);
      await copyFile(path, draft, constants.COPYFILE_FICLONE);
      await rename(draft, path);
    }
  });
  await Promise.all(workers);
}
