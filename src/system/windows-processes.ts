// Windows has no process groups, and does not expose a process's environment. Start times are only available through
// PowerShell, which is slow to start. So the runner records start times itself, and calls PowerShell only when it must.

import type { ProcessId } from './process-id.ts';

/** One entry of the Windows process list. `created` is in milliseconds since 1970. */
export interface WindowsProcess {
  pid: number;
  /** The parent's pid. Windows keeps it after the parent has exited, when another program may have reused the pid. */
  parent: number;
  created: number;
}

const LIST_PROCESSES = [
  'powershell',
  '-NoProfile',
  '-Command',
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }",
];
const LIST_TIMEOUT = 30_000;
/** Milliseconds of tolerance between a creation time from Windows and a start time that the runner recorded. */
const CLOCK_SLACK = 100;
/**
 * The longest delay between a process's creation and the start time that the runner records. A virus scanner can cause
 * one.
 */
const SLOWEST_START = 60_000;

/** Caches, for each pid and start time, whether the running process is the one that the runner recorded. */
const verified = new Map<string, boolean>();

/** Identifies the current process, or one that it has just started. */
export function identifyOnWindows(pid: number): ProcessId {
  return { pid, started: `${Math.round(pid === process.pid ? performance.timeOrigin : Date.now())}` };
}

/** Whether a recorded process is still running. Calls PowerShell at most once per process, and never for this one. */
export function isAliveOnWindows(id: ProcessId, list: () => WindowsProcess[] = listNow): boolean {
  if (id.pid === process.pid) return id.started === identifyOnWindows(id.pid).started;
  if (!isInUse(id.pid)) return false;
  return verified.getOrInsertComputed(`${id.pid} ${id.started}`, () => {
    const processes = list();
    // If PowerShell failed, assume that the process is alive. That is safer than taking a running sweep's lock.
    return processes.length === 0 || processes.some((one) => isSame(one, id));
  });
}

export async function endTreesOnWindows(roots: ProcessId[], aliveAt?: number): Promise<void> {
  if (!roots.some(({ pid }) => aliveAt || isInUse(pid))) return;
  const listing = Bun.spawn(LIST_PROCESSES, { timeout: LIST_TIMEOUT, stderr: 'ignore' });
  for (const pid of treesToEnd(roots, parseProcesses(await new Response(listing.stdout).text()), aliveAt))
    await Bun.spawn(['taskkill', '/pid', `${pid}`, '/t', '/f'], { stdout: 'ignore', stderr: 'ignore' }).exited;
}

/**
 * The pids to kill: the roots that are still running, and the children of those that are not. When a runner is killed,
 * Windows stops the shell that it started but leaves that shell's dev server running. A child counts only if it was
 * created before `aliveAt`, since a later one may belong to another program that reused the pid.
 */
export function treesToEnd(roots: ProcessId[], processes: WindowsProcess[], aliveAt = 0): number[] {
  return roots.flatMap((root) => {
    if (processes.some((one) => isSame(one, root))) return [root.pid];
    const isOrphan = ({ parent, created }: WindowsProcess): boolean =>
      parent === root.pid && created >= Number(root.started) - CLOCK_SLACK && created <= aliveAt;
    return processes.filter(isOrphan).map(({ pid }) => pid);
  });
}

export function parseProcesses(listed: string): WindowsProcess[] {
  return [...listed.matchAll(/^(\d+) (\d+) (\d+)\s*$/gm)].map(([, pid, parent, created]) => ({
    pid: Number(pid),
    parent: Number(parent),
    created: Number(created),
  }));
}

/** Whether a listed process is the recorded one. Start times are compared too, since Windows reuses pids. */
function isSame({ pid, created }: WindowsProcess, id: ProcessId): boolean {
  const delay = Number(id.started) - created;
  return pid === id.pid && delay >= -CLOCK_SLACK && delay <= SLOWEST_START;
}

function listNow(): WindowsProcess[] {
  return parseProcesses(Bun.spawnSync(LIST_PROCESSES, { timeout: LIST_TIMEOUT }).stdout.toString());
}

function isInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return Object(error).code === 'EPERM';
  }
}
