import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { SetupError } from '../config/setup-error.ts';
import { FORMAT_VERSION, type PastResult, pastResultSchema } from '../results/events.ts';
import type { Background } from '../results/summary.ts';
import type { Summary } from '../results/summary-types.ts';
import { readJson, replaceFile, type StateFolder } from './folder.ts';

const MOST_SWEEPS = 30;
const MOST_BYTES = 50 * 1024 * 1024;

const pastResults = z.record(z.string(), pastResultSchema);
const pastSweep = z.object({
  version: z.literal(FORMAT_VERSION),
  sweep: z.string(),
  appUrl: z.string(),
  driver: z.string(),
  startedAt: z.iso.datetime(),
  routesPassed: z.number(),
  routesFailed: z.number(),
  routesSkipped: z.number(),
  results: pastResults,
});

/** Keeps a sweep's summary, in place of an earlier copy of it, and drops the oldest past the bound. */
export function archive(state: StateFolder, summary: Summary): void {
  if (summary.routesTested === 0) return;
  mkdirSync(state.history, { recursive: true });
  replaceFile(historyFile(state, summary.sweep), JSON.stringify(summary));

  let bytes = 0;
  for (const [index, file] of historyFiles(state).entries()) {
    bytes += statSync(file).size;
    if (index >= MOST_SWEEPS || (index > 1 && bytes > MOST_BYTES)) rmSync(file);
  }
}

export function readHistory(state: StateFolder, warn: (text: string) => void): Background['history'] {
  return historyFiles(state).flatMap((file) => {
    const past = readJson(file, pastSweep);
    if (!past) {
      warn(`${file} is damaged, so that sweep is left out of the comparison. Delete it to end this warning.`);
      return [];
    }
    const { sweep, appUrl, driver, startedAt, results } = past;
    const counts = { passed: past.routesPassed, failed: past.routesFailed, skipped: past.routesSkipped };
    return [{ sweep, appUrl, driver, startedAt, ...counts, results }];
  });
}

export function historyFile(state: StateFolder, sweep: string): string {
  return join(state.history, `${encodeURIComponent(sweep)}.json`);
}

/** Each route's result in another run's `summary.json`. */
export function readBaseline(path: string): Record<string, PastResult> {
  if (!existsSync(path)) throw new SetupError(`There is no baseline at ${path}. Give another run's summary.json.`);
  const baseline = readJson(path, z.object({ results: pastResults }));
  if (!baseline) throw new SetupError(`The baseline ${path} is not a whole summary.json in UTF-8. Copy it again.`);
  // Another machine's times say nothing about this one's.
  return Object.fromEntries(
    Object.entries(baseline.results).map(([route, result]) => [route, { ...result, durationMs: undefined }]),
  );
}

/** It begins with its time, so that the files of the history sort by age. */
export function newSweepId(at: number, tail: string = crypto.randomUUID().slice(0, 4)): string {
  return `${new Date(at).toISOString().replace(/[-:.]/g, '')}-${tail}`;
}

function historyFiles({ history }: StateFolder): string[] {
  const names = existsSync(history) ? readdirSync(history).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(history, name));
}
