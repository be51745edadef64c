import { readdirSync, readFileSync } from 'node:fs';
import type { ProcessId } from './process-id.ts';
import { sleep } from './waiting.ts';
import { endTreesOnWindows, identifyOnWindows, isAliveOnWindows } from './windows-processes.ts';

interface Running extends ProcessId {
  group: number;
  mark?: string;
}

/** The environment variable that marks the runner's child processes. Their own children inherit it. */
export const MARK_VARIABLE = 'CLAUDE_RUNNER_CHILD';
const MARK = new RegExp(`${MARK_VARIABLE}=([\\w.-]+)`);
const GRACE_MS = 4000;

/** Identifies the current process, or one that it has just started. */
export function identify(pid: number): ProcessId | undefined {
  if (process.platform === 'win32') return identifyOnWindows(pid);
  const started = running(pid)[0]?.started;
  return started ? { pid, started } : undefined;
}

export function isAlive(id: ProcessId): boolean {
  return process.platform === 'win32' ? isAliveOnWindows(id) : identify(id.pid)?.started === id.started;
}

/** The names of the environment variables that this process was started with. Undefined on Windows. */
export function startingEnvironment(): Set<string> | undefined {
  if (process.platform === 'win32') return undefined;
  const variables =
    process.platform === 'linux'
      ? readProc(process.pid, 'environ').split('\0')
      : Bun.spawnSync(['/bin/ps', `-p${process.pid}`, '-wwE', '-o', 'command='])
          .stdout.toString()
          .split(' ');
  return new Set(variables.map((variable) => variable.replace(/=.*/s, '')));
}

/**
 * Stops `roots`, every process that carries `mark`, and their process groups: first with SIGTERM, then with SIGKILL.
 * When cleaning up after a killed runner, `aliveAt` is the last time that runner was known to be running.
 */
export async function endTrees(roots: ProcessId[], mark: string, aliveAt?: number): Promise<void> {
  if (process.platform === 'win32') return endTreesOnWindows(roots, aliveAt);

  const alive = roots.filter(isAlive).map(({ pid }) => pid);
  const everyone = running();
  const groups = new Set([...alive, ...everyone.filter((one) => one.mark?.startsWith(mark)).map((one) => one.group)]);
  groups.delete(everyone.find(({ pid }) => pid === process.pid)?.group ?? 0);
  const anyLeft = (): boolean => groups.size > 0 && running().some(({ group }) => groups.has(group));

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    if (!anyLeft()) return;
    for (const group of groups) signalGroup(group, signal);
    const deadline = Date.now() + GRACE_MS;
    while (anyLeft() && Date.now() < deadline) await sleep(25);
  }
}

function signalGroup(group: number, signal: string): void {
  try {
    if (group > 1) process.kill(-group, signal);
  } catch {
    // The group has already exited.
  }
}

function running(pid?: number): Running[] {
  if (process.platform !== 'linux') return runningFromPs(pid);
  const pids = pid ? [pid] : readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    const stat = readProc(pid, 'stat');
    const [state, , group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || state === 'Z') return [];
    return [{ pid, group: Number(group), started: `${rest[16]}`, mark: MARK.exec(readProc(pid, 'environ'))?.[1] }];
  });
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function runningFromPs(pid?: number): Running[] {
  const command = ['/bin/ps', pid ? `-p${pid}` : '-ax', '-wwE', '-o', 'pid=,pgid=,stat=,lstart=,command='];
  const table = Bun.spawnSync(command, { env: { LC_ALL: 'C', TZ: 'UTC' } }).stdout.toString();
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)/gm)].map(([, pid, group, started, rest]) => ({
    pid: Number(pid),
    group: Number(group),
    started: `${started}`,
    mark: MARK.exec(`${rest}`)?.[1],
  }));
}
