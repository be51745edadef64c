import type { JobSummary, Matrix, Timing } from './summary-types.ts';

export function sum<Item>(items: Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function timingOf(results: JobSummary[]): Timing | undefined {
  const slowestFirst = results
    .map(({ subject, durationMs }) => ({ route: subject.name, durationMs }))
    .sort((a, b) => b.durationMs - a.durationMs);
  const times = slowestFirst.map(({ durationMs }) => durationMs);
  if (times.length === 0) return undefined;
  return {
    minMs: times.at(-1) ?? 0,
    maxMs: times[0] ?? 0,
    meanMs: Math.round(sum(times, (time) => time) / times.length),
    medianMs: Math.round(median(times)),
    p95Ms: times[Math.floor(times.length * 0.05)] ?? 0,
    slowest: slowestFirst.slice(0, 10),
  };
}

/** Result counts for each combination of browser and device. Undefined if the sweep has only one combination. */
export function matrixOf(all: JobSummary[]): Matrix | undefined {
  const cells = new Map<string, Matrix['cells'][number]>();
  const differing: string[] = [];
  for (const [route, results] of Map.groupBy(all, ({ subject }) => subject.name)) {
    for (const { browser, device, status } of results) {
      cells.getOrInsert(`${browser}|${device}`, { browser, device, passed: 0, failed: 0, skipped: 0 })[status]++;
    }
    // Compare only jobs of the same section, since different roles can legitimately get different results.
    const differs = (one: JobSummary): boolean =>
      results.some((other) => other.section === one.section && other.status !== one.status);
    if (results.some(differs)) differing.push(route);
  }
  return cells.size > 1 ? { cells: [...cells.values()], differing } : undefined;
}
