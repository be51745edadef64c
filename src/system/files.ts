import {
  appendFileSync,
  chmodSync,
  chownSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { SetupError } from './errors.ts';
import { runProgram } from './run-program.ts';

/** Milliseconds between attempts at a rename, five seconds in total. A virus scan usually takes a few milliseconds. */
const RENAME_PAUSES = [5, 15, 30, 50, 100, 300, 500, 1000, 1000, 2000];

/**
 * Replaces a file atomically, so that neither a reader nor a full disk can leave or see it half written. Follows
 * symbolic links, and keeps the file's owner and, unless `mode` is given, its permissions.
 */
export function replaceFile(path: string, content: Uint8Array | Iterable<string>, mode?: number): void {
  // statSync throws on a loop of symbolic links, which followLinks would follow forever.
  const found = statSync(path, { throwIfNoEntry: false });
  const old = found?.isFile() ? found : undefined;
  // A device, such as /dev/null, must never be replaced.
  const file = found && !old ? path : followLinks(path);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    const isWhole = typeof content === 'string' || content instanceof Uint8Array;
    // Keep the temporary file private until it has been given the old file's permissions.
    writeFileSync(draft, isWhole ? content : '', { mode: old ? 0o600 : mode });
    if (!isWhole) for (const piece of content) appendFileSync(draft, piece);
    if (old) copyAccess(draft, { uid: old.uid, gid: old.gid, mode: mode ?? old.mode });
    retryWhileHeld(() => renameSync(draft, file));
  } catch (error) {
    rmSync(draft, { force: true });
    if (file === path) throw error;
    throw new SetupError(
      `${path} is a link to ${file}, which cannot be written (${Object(error).code}). Fix or remove the link.`,
    );
  }
}

export function replaceJson(path: string, value: unknown): void {
  replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Reads and validates a JSON file. Returns undefined if it is missing, damaged or does not match the schema. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readText(path)));
  } catch {
    return undefined;
  }
}

/** Whether the system refused access to a file, which says nothing about whether the file exists. */
export function isDenied(error: unknown): boolean {
  return ['EPERM', 'EACCES'].includes(Object(error).code);
}

/** Runs `rename`, with retries on Windows, which refuses it while a virus scanner or indexer has either file open. */
export function retryWhileHeld(rename: () => void, platform: string = process.platform): void {
  for (const pause of platform === 'win32' ? RENAME_PAUSES : []) {
    try {
      rename();
      return;
    } catch (error) {
      if (!isDenied(error) && Object(error).code !== 'EBUSY') throw error;
      Bun.sleepSync(pause);
    }
  }
  rename();
}

/** Resolves symbolic links. Unlike `realpath`, this also follows a link to a file that does not exist yet. */
function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function copyAccess(path: string, { uid, gid, mode }: { uid: number; gid: number; mode: number }): void {
  for (const change of [() => chownSync(path, uid, gid), () => chmodSync(path, mode)]) {
    try {
      change();
    } catch {
      // Only root may give a file to another user, and some file systems have no owners or permissions.
    }
  }
}

/** A UTF-8 file's text. Unlike `readFileSync`, it drops the byte-order mark that some Windows editors write. */
export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

/** Like `readText`, but throws a `TypeError` if the file is not valid UTF-8. */
export function readStrictText(file: string): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
}

/** Removes a folder, even one with read-only subfolders such as Go's module cache. Symbolic links are not followed. */
export async function removeFolder(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await runProgram('chmod', ['-R', 'u+rwX', path], { timeout: 60_000 });
    await remove();
  });
}

/** Returns a function that appends to a log file. Once the file is over `limit` bytes, it is rotated to `<path>.1`. */
export function boundedLog(path: string, limit: number): (text: string) => void {
  let size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return (text) => {
    try {
      if (size > limit) {
        size = 0;
        renameSync(path, `${path}.1`);
      }
      appendFileSync(path, text);
      size += Buffer.byteLength(text);
    } catch {
      // Ignore the error: an unwritable log must not end the sweep. Writing the sweep's journal reports a full disk.
    }
  };
}
