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
