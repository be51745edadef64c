import { rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { type RunProgress, runProgressSchema } from '../results/progress.ts';
import { Children } from '../system/children.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { readJson, replaceJson } from '../system/files.ts';
import type { ProcessId } from '../system/process-id.ts';
import { endTrees, identify, isAlive } from '../system/processes.ts';
import { createStateFolder } from './folder.ts';

const processId = z.object({ pid: z.int().positive(), started: z.string() });
const ownerSchema = processId.extend({
  host: z.string(),
  mark: z.string().min(8),
  children: z.array(processId),
  run: runProgressSchema.optional().catch(undefined),
});
type Owner = z.infer<typeof ownerSchema>;

/** A lock from another machine expires after this long without a refresh, since its process cannot be checked. */
const STALE_MS = 30_000;
/** Refresh often on Windows, where only child processes started before the last refresh can be cleaned up later. */
const REFRESH_MS = process.platform === 'win32' ? 1000 : STALE_MS / 2;

export interface Lock extends AsyncDisposable {
  /** Starts child processes. If this process dies, the next process to take the lock kills them. */
  children: Children;
  /** Aborts if the lock is taken away. */
  lost: AbortSignal;
  /** Saves the run's status in the lock's owner file, so that commands such as `status` can read it. */
  publish(progress: RunProgress): void;
}

/** Locks the state folder. Takes over at once if the previous owner is dead, and throws if it is still running. */
export async function acquireLock(dir: string, run?: RunProgress): Promise<Lock> {
  createStateFolder(dir);
  const { lock } = (await import('proper-lockfile')).default;
  const { lockfilePath, ownerFile, gate } = pathsIn(dir);
  const lost = new AbortController();
  const mark = crypto.randomUUID();
  const me = { ...identify(process.pid), host: hostname(), mark, children: [] as ProcessId[], run };
  let isReleased = false;
  const store = (fields: Partial<Owner>): void => {
    Object.assign(me, fields);
    if (!isReleased && !lost.signal.aborted) replaceJson(ownerFile, { version: FORMAT_VERSIONS.lockOwner, ...me });
  };
  const children = new Children(mark, (roots) => store({ children: roots }));

  // Checking the owner and replacing it are two steps. A second, short-lived lock lets one runner at a time do both.
  const gateOptions = { lockfilePath: gate, realpath: false, stale: 2000, onCompromised: () => {} };
  const leaveGate = await lock(gate, { ...gateOptions, retries: { retries: 400, factor: 1, minTimeout: 50 } }).catch(
    (error: unknown) => {
      throw new SetupError(`The state folder ${dir} cannot be locked (${messageOf(error)}).`);
    },
  );
  try {
    const holder = lockHolder(dir);
    if (holder)
      throw new SetupError(`${holder} is already running in ${dir}. See claude-runner status, or claude-runner stop.`);

    const dead = readJson(ownerFile, ownerSchema);
    // Kill the dead owner's child processes. If it ran on another machine, its start times and mark match nothing here.
    if (dead) await endTrees(dead.children, dead.mark, refreshedAt(lockfilePath));
    rmSync(lockfilePath, { recursive: true, force: true });
    store({});
    const release = await lock(dir, {
      lockfilePath,
      stale: STALE_MS,
      update: REFRESH_MS,
      onCompromised: (error) => lost.abort(error),
    });

    return {
      children,
      lost: lost.signal,
      publish(progress) {
        try {
          store({ run: progress });
        } catch {
          // Ignore write errors such as a full disk. `status` then shows an outdated activity, but the run continues.
        }
      },
      async [Symbol.asyncDispose]() {
        isReleased = true;
        if (readJson(ownerFile, ownerSchema)?.mark !== mark) return;
        if (!lost.signal.aborted) await release();
        rmSync(ownerFile, { force: true });
      },
    };
  } finally {
    await leaveGate().catch(() => {});
  }
}

/** Describes the live process that holds the lock, if any. With `mark`, only a lock with that unique id counts. */
export function lockHolder(dir: string, mark?: string): string | undefined {
  const { lockfilePath, ownerFile } = pathsIn(dir);
  const owner: Owner | undefined = readJson(ownerFile, ownerSchema);
  if (mark && owner?.mark !== mark) return undefined;
  // Look for the process even if the stored host name differs, since a Mac's host name changes with the network.
  if (owner && isAlive(owner)) return `Process ${owner.pid}`;
  if (owner?.host === hostname() || Date.now() - refreshedAt(lockfilePath) > STALE_MS) return undefined;
  return owner ? `Process ${owner.pid} on ${owner.host}` : 'Another process';
}

/** The run that holds the lock on this folder, if there is one. */
export function currentRun(dir: string): RunProgress | undefined {
  return lockHolder(dir) ? readJson(pathsIn(dir).ownerFile, ownerSchema)?.run : undefined;
}

/** When the lock was last refreshed, or 0 if there is none. */
function refreshedAt(lockfilePath: string): number {
  const lock = statSync(lockfilePath, { throwIfNoEntry: false });
  return lock?.isDirectory() ? lock.mtimeMs : 0;
}

function pathsIn(dir: string): { lockfilePath: string; ownerFile: string; gate: string } {
  return { lockfilePath: join(dir, '.lock'), ownerFile: join(dir, '.lock-owner'), gate: join(dir, '.lock-gate') };
}
