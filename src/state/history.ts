import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Config } from '../config/resolve.ts';
import { allSubjects } from '../results/by-subject.ts';
import { isStepScreenshot } from '../results/flow-steps.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { observePast } from '../results/observation.ts';
import { type PastResults, pastResultsSchema } from '../results/past-result.ts';
import type { ComparisonData, PastSweep } from '../results/summary.ts';
import { fromSummaryJson, toSummaryJson } from '../results/summary-json.ts';
import type { Summary } from '../results/summary-types.ts';
import { SetupError } from '../system/errors.ts';
import { readJson, replaceFile } from '../system/files.ts';
import { OWN_FILES, ownFiles, type StateFolder, stateFolder } from './folder.ts';
import { readDismissals } from './known.ts';
import { upgradePastResults, upgradeSummary } from './migrations.ts';

const MAX_SWEEPS = 30;
const MAX_BYTES = 50 * 1024 * 1024;

/** The most summaries to keep for one sweep: the original, plus the summaries of its latest partial runs. */
const MAX_REVISIONS = 5;

const pastSweep = z.object({
  version: z.literal(FORMAT_VERSIONS.summary),
  sweep: z.string(),
  revision: z.number().default(0),
  partial: z.object({ filter: z.string() }).optional(),
  appUrl: z.string(),
  driver: z.string(),
  startedAt: z.iso.datetime(),
  updatedAt: z.iso.datetime().optional(),
  routesPassed: z.number(),
  routesFailed: z.number(),
  routesSkipped: z.number(),
  jobs: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).optional(),
  results: pastResultsSchema,
  flows: pastResultsSchema.optional(),
});

/**
 * Saves a summary to the history, replacing an earlier copy of the same revision, and deletes the oldest ones past the
 * limits. The summary of a review or a comparison is not saved, because later sweeps must not be compared with it.
 */
export function archive(state: StateFolder, summary: Summary): void {
  const { sweep, revision } = summary;
  if (summary.review || summary.base || allSubjects(summary).every(({ status }) => status === 'pending')) return;
  mkdirSync(state.history, { recursive: true });
  const key = revision > 0 ? `${sweep}.r${String(revision).padStart(4, '0')}` : sweep;
  replaceFile(historyFile(state, key), JSON.stringify(toSummaryJson(withoutSteps(summary))));

  let bytes = 0;
  const bySweep = Map.groupBy(historyKeys(state), (one) => one.split('.')[0]);
  for (const [age, keys] of [...bySweep.values()].entries()) {
    for (const [index, file] of keys.map((one) => historyFile(state, one)).entries()) {
      const isSpare = index >= MAX_REVISIONS - 1 && index < keys.length - 1;
      bytes += isSpare ? 0 : statSync(file).size;
      if (isSpare || age >= MAX_SWEEPS || (age > 1 && bytes > MAX_BYTES)) rmSync(file);
    }
  }
}

/** Removes flow steps before a summary is archived. They take most of the space, and comparisons do not use them. */
function withoutSteps(summary: Summary): Summary {
  const results = summary.results.map(({ steps: _steps, attachments, ...result }) => ({
    ...result,
    attachments: attachments?.filter((attachment) => !isStepScreenshot(attachment)),
  }));
  return { ...summary, results };
}

export function readHistory(state: StateFolder, warn: (text: string) => void): PastSweep[] {
  return historyKeys(state).flatMap((key) => {
    const file = historyFile(state, key);
    const past = readJson(file, pastSweep);
    if (!past) {
      warn(`${file} is damaged, so that sweep is left out of the comparison. Delete the file to stop this warning.`);
      return [];
    }
    const { sweep, revision, appUrl, driver, partial } = past;
    const results = upgradePastResults({ ...past.results, ...past.flows });
    const jobs = Map.groupBy(observePast(results), ({ name }) => name);
    const counts = past.jobs ?? { passed: past.routesPassed, failed: past.routesFailed, skipped: past.routesSkipped };
    const startedAt = (partial && past.updatedAt) || past.startedAt;
    return [{ key, sweep, revision, appUrl, driver, startedAt, ...counts, partial: partial?.filter, jobs }];
  });
}

/** Reads the full summary of an earlier sweep that `readHistory` returned. */
export function readPastSummary(state: StateFolder, { key }: PastSweep): Summary {
  return fromSummaryJson(upgradeSummary(JSON.parse(readFileSync(historyFile(state, key), 'utf8'))));
}

/** Reads the result of each route and flow from another run's `summary.json`. */
export function readBaseline(path: string): PastResults {
  if (!existsSync(path))
    throw new SetupError(`There is no baseline at ${path}. Pass the path of another run's summary.json.`);
  const baseline = readJson(path, pastSweep.pick({ results: true, flows: true }));
  if (!baseline)
    throw new SetupError(`The baseline ${path} is not a complete summary.json in UTF-8. Copy the file again.`);
  return upgradePastResults({ ...baseline.results, ...baseline.flows });
}

/** A sweep's id begins with its start time, so that the files of the history sort by age. */
export function newSweepId(at: number, tail: string = crypto.randomUUID().slice(0, 4)): string {
  return `${new Date(at).toISOString().replace(/[-:.]/g, '')}-${tail}`;
}

/** The paths of the summaries in the history, newest first. */
export function historyFiles(state: StateFolder): string[] {
  return historyKeys(state).map((key) => historyFile(state, key));
}

function historyFile(state: StateFolder, key: string): string {
  return join(state.history, `${encodeURIComponent(key)}.json`);
}

/** The names of the history's files without `.json`, newest first. */
function historyKeys({ history }: StateFolder): string[] {
  const keys = ownFiles(history, OWN_FILES.history).map((name) => name.replace(/\.json$/, ''));
  return keys.sort().reverse();
}

export function readComparisonData(
  { stateDir, configDir }: Pick<Config, 'stateDir' | 'configDir'>,
  warn: (text: string) => void,
): ComparisonData {
  return { history: readHistory(stateFolder(stateDir), warn), dismissals: readDismissals(configDir, warn) };
}
