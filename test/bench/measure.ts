import { readdirSync, readFileSync } from 'node:fs';
import { median } from '../../src/results/statistics.ts';

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

export async function medianTime(work): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push((await timed(work)).ms);
  return median(times);
}

/** A process and all that it has started. The headless shell's own processes can be told in no other way. Linux only. */
export function treeOf({ pid }: { pid: number }): { pid: number }[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8'),
    );
    return [{ pid }, ...(lists.join(' ').match(/\d+/g) ?? []).flatMap((child) => treeOf({ pid: Number(child) }))];
  } catch {
    return [];
  }
}

/** The CPU time of a child and all that it starts, sampled until it exits. Linux only. */
export async function cpuSecondsUntilExit(child): Promise<number> {
  const TICKS_A_SECOND = 100;
  // A process's own user and system time, and that of its children that have ended.
  const ticksOf = ({ pid }) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
      return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
    } catch {
      return 0;
    }
  };
  let most = 0;
  while (child.exitCode === null && !child.signalCode) {
    const ticks = treeOf(child).reduce((sum, process) => sum + ticksOf(process), 0);
    most = Math.max(most, ticks);
    await Promise.race([child.exited, Bun.sleep(200)]);
  }
  return most / TICKS_A_SECOND;
}

/** The proportional set size of these processes, in MB. Linux only. */
export function pssOf(processes: { pid: number }[]): number {
  const sizes = processes.map(({ pid }) => {
    try {
      return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
    } catch {
      return 0;
    }
  });
  return sizes.reduce((sum, size) => sum + size, 0) / 1024;
}

/** Prints a figure. One that misses its `must` fails the benchmark. */
export function show(name: string, figure: string, must?: [string, boolean]): void {
  console.log(`  ${name.padEnd(58)} ${figure.padEnd(26)} ${must ? `${must[1] ? 'ok  ' : 'MISS'} ${must[0]}` : ''}`);
  if (must && !must[1]) process.exitCode = 1;
}
