import { lstatSync } from 'node:fs';
import { join } from 'node:path';

/** Whether `path` is `place` itself or is inside it. Both must use forward slashes. */
export function isWithin(path: string, place: string): boolean {
  return `${path}/`.startsWith(place.replace(/\/?$/, '/'));
}

/** Whether any part of `path`, relative to `folder`, is a symbolic link, which a write would follow. */
export function hasLinkOnPath(folder: string, path: string): boolean {
  let place = folder;
  for (const name of path.split(/[/\\]/)) {
    place = join(place, name);
    const stat = lstatSync(place, { throwIfNoEntry: false });
    if (!stat?.isDirectory()) return stat?.isSymbolicLink() ?? false;
  }
  return false;
}
