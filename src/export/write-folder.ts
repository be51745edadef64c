// Writes an export, and leaves alone what the user has written or edited.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { SetupError } from '../system/errors.ts';
import { readJson, replaceFile, replaceJson } from '../system/files.ts';
import { hashOf } from '../system/hash.ts';
import { hasLinkOnPath } from '../system/paths.ts';
import { shortList } from '../system/text.ts';

/** Holds the hash of each file as it was exported. */
const MANIFEST = '.exported.json';
const manifestSchema = z.record(z.string(), z.string());

export interface Written {
  /** Files that the user has edited, and that the export has nothing new for. */
  kept: string[];
  /** Files of an earlier export that are no longer needed. */
  removed: string[];
}

/** Throws a `SetupError` before it writes anything if a file of the user's is in the way, unless `force` is set. */
export function writeFolder(folder: string, files: Map<string, string | Buffer>, force = false): Written {
  const obstacle = [MANIFEST, ...files.keys()].map((path) => obstacleAt(folder, path)).find(Boolean);
  if (obstacle) throw new SetupError(`${obstacle} Nothing was written. Move it away, or name another folder.`);
  const earlier = new Map(Object.entries(readJson(join(folder, MANIFEST), manifestSchema) ?? {}));
  const hashes = new Map([...files].map(([path, content]) => [path, hashOfContent(content)]));
  const found = new Map([...files.keys()].map((path) => [path, hashOfFile(join(folder, path))]));

  const differing = [...files.keys()].filter((path) => found.get(path) !== hashes.get(path));
  const edited = force ? [] : differing.filter((path) => found.get(path) && found.get(path) !== earlier.get(path));
  const conflicts = edited.filter((path) => earlier.get(path) !== hashes.get(path));
  if (conflicts.length > 0)
    throw new SetupError(
      `The export would overwrite what you have written or edited in ${folder}: ${shortList(conflicts, 10)}. ` +
        'Nothing was written. Name another folder, or overwrite these with --force.',
    );

  for (const path of differing.filter((one) => !edited.includes(one))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    replaceFile(join(folder, path), files.get(path) ?? '');
  }
  // The manifest is committed, so it may name any path.
  const isOurs = (path: string): boolean => !/(^|[/\\])\.\.([/\\]|$)|\0/.test(path) && !obstacleAt(folder, path);
  // On a file system that ignores case, a flow that is renamed to "Order" still has the file of "order".
  const current = new Set([...files.keys()].map((path) => identityOf(join(folder, path))));
  const stale = [...earlier.keys()].filter(
    (path) =>
      !files.has(path) &&
      isOurs(path) &&
      !current.has(identityOf(join(folder, path))) &&
      hashOfFile(join(folder, path)),
  );
  const removed = stale.filter((path) => hashOfFile(join(folder, path)) === earlier.get(path));
  for (const path of removed) rmSync(join(folder, path));
  replaceJson(join(folder, MANIFEST), Object.fromEntries([...hashes].sort()));
  return { kept: [...edited, ...stale.filter((path) => !removed.includes(path))], removed };
}

function obstacleAt(folder: string, path: string): string | undefined {
  const place = join(folder, path);
  let nearest = dirname(place);
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  if (statSync(nearest, { throwIfNoEntry: false })?.isFile()) return `${nearest} is not a folder.`;
  if (hasLinkOnPath(folder, path)) return `${place} is a link, or lies behind one.`;
  return lstatSync(place, { throwIfNoEntry: false })?.isFile() === false ? `${place} is not a file.` : undefined;
}

function identityOf(file: string): bigint | undefined {
  return lstatSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

function hashOfFile(file: string): string | undefined {
  return lstatSync(file, { throwIfNoEntry: false }) && hashOfContent(readFileSync(file));
}

// git may change the line ends of a checkout, which is no edit.
function hashOfContent(content: string | Buffer): string {
  return hashOf(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'));
}
