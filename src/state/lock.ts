import { rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { Children } from '../system/children.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { readJson, replaceJson } from '../system/files.ts';
import { endTrees, identify, isAlive, type ProcessId } from '../system/processes.ts';
import { createStateFolder } from './folder.ts';

const processId = z.object({ pid: z.int().positive(), started: z.string() });
const ownerSchema = processId.extend({ host: z.string(), mark: z.string().min(8), children: z.array(processId) });
type Owner = z.infer<typeof ownerSchema>;

/** How long the lock of another machine, whose processes cannot be seen, lasts without being refreshed. */
const STALE_MS = 30_000;

export interface Lock extends AsyncDisposable {
  /** Processes started through this are ended by the next owner, should this one die. */
  children: Children;
  /** Aborts if the lock is taken away. */
  lost: AbortSignal;
}

/** Takes the state folder for this process. A dead owner's lock is taken over at once; a live owner's never is. */
export async function acquireLock(dir: string): Promise<Lock> {
  createStateFolder(dir);
  const { lock } = (await import('proper-lockfile')).default;
  const { lockfilePath, ownerFile, gate } = pathsIn(dir);
  const lost = new AbortController();
  const mark = crypto.randomUUID();
  const me = { version: FORMAT_VERSIONS.lockOwner, ...identify(process.pid), host: hostname(), mark };
  const children = new Children(mark, (roots) => replaceJson(ownerFile, { ...me, children: roots }));

  // Judging the owner and replacing it are two steps. The gate lets one runner at a time through both.
  const gateOptions = { lockfilePath: gate, realpath: false, stale: 2000, onCompromised: () => {} };
  const leaveGate = await lock(gate, { ...gateOptions, retries: { retries: 400, factor: 1, minTimeout: 50 } }).catch(
    (error: unknown) => {
      throw new SetupError(`The state folder ${dir} cannot be locked (${messageOf(error)}).`);
    },
  );
  try {
    const holder = lockHolder(dir);
    if (holder)
      throw new SetupError(
        `${holder} is sweeping or fixing in ${dir}. See claude-runner status, or claude-runner stop.`,
      );

    const dead = readJson(ownerFile, ownerSchema);
    if (dead?.host === me.host) await endTrees(dead.children, dead.mark);
    rmSync(lockfilePath, { recursive: true, force: true });
    replaceJson(ownerFile, { ...me, children: [] satisfies ProcessId[] });
    const release = await lock(dir, { lockfilePath, stale: STALE_MS, onCompromised: (error) => lost.abort(error) });

    return {
      children,
      lost: lost.signal,
      async [Symbol.asyncDispose]() {
        if (readJson(ownerFile, ownerSchema)?.mark !== mark) return;
        if (!lost.signal.aborted) await release();
        rmSync(ownerFile, { force: true });
      },
    };
  } finally {
    await leaveGate().catch(() => {});
  }
}

/** Names the process that is sweeping in this folder, if there is one. With `mark`, only the lock of that mark counts. */
export function lockHolder(dir: string, mark?: string): string | undefined {
  const { lockfilePath, ownerFile } = pathsIn(dir);
  const owner: Owner | undefined = readJson(ownerFile, ownerSchema);
  if (mark && owner?.mark !== mark) return undefined;
  if (owner?.host === hostname()) return isAlive(owner) ? `Process ${owner.pid}` : undefined;

  const lock = statSync(lockfilePath, { throwIfNoEntry: false });
  if (!lock?.isDirectory() || Date.now() - lock.mtimeMs > STALE_MS) return undefined;
  return owner ? `Process ${owner.pid} on ${owner.host}` : 'Another process';
}

function pathsIn(dir: string): { lockfilePath: string; ownerFile: string; gate: string } {
  return { lockfilePath: join(dir, '.lock'), ownerFile: join(dir, '.lock-owner'), gate: join(dir, '.lock-gate') };
}
