// Works out which routes and flows are newly failing, fixed, flaky or slower, compared with earlier sweeps.
import { type SubjectResults, worstOf } from './by-subject.ts';
import { isError } from './failure.ts';
import type { ComparedJob, PastJobs } from './history-policy.ts';
import type { Target } from './job.ts';
import { median } from './statistics.ts';
import type { Changes } from './summary-types.ts';

/** A route is flaky after this many switches between pass and fail. Two could be just a bug and its fix. */
const FLAKY_FLIPS = 3;
const FLAKY_WINDOW = 10;
const MUCH_SLOWER = { times: 2, byMs: 1000 };
/** A route's usual duration is the median of this many recent passing sweeps. */
const USUAL_WINDOW = 5;

/** `past` holds earlier sweeps, newest first. `timed` has those from the same machine and driver, for durations. */
export function changesOf(
  subjects: SubjectResults[],
  compared: ComparedJob[],
  { past, timed }: { past: PastJobs[]; timed: PastJobs[] },
): Changes {
  const jobsByName = Map.groupBy(compared, ({ name }) => name);
  const changes: Changes = {
    newlyFailing: [],
    stillFailing: [],
    fixed: [],
    notChecked: [],
    newlySkipped: [],
    flaky: [],
    slower: [],
  };
  for (const subject of subjects) {
    const { name, status, results } = subject;
    const findings = jobsByName.get(name)?.flatMap((job) => job.findings) ?? [];
    const hasUnchecked = findings.some(({ change }) => change === 'not-checked');
    if (status === 'passed' ? hasUnchecked : status !== 'failed') changes.notChecked.push(name);
    if (status === 'pending') continue;

    const earlier = past.flatMap((sweep) => worstOf(sweep.get(name) ?? [])?.status ?? []).filter(isVerdict);
    const hasFixedError = findings.some((finding) => finding.change === 'fixed' && isError(finding));
    const hasFailedBefore = earlier[0] === 'failed' && results[0]?.subject.kind !== 'criterion';
    if (status === 'failed') changes[results.some(({ isNew }) => isNew) ? 'newlyFailing' : 'stillFailing'].push(name);
    if (status === 'passed' && (hasFixedError || hasFailedBefore) && !hasUnchecked) changes.fixed.push(name);
    if (results.some(({ isNewlySkipped }) => isNewlySkipped)) changes.newlySkipped.push(name);
    if (subject.worst?.flaky || countFlips([status, ...earlier]) >= FLAKY_FLIPS) changes.flaky.push(name);
    changes.slower.push(...slowdownOf(subject, timed));
  }
  return changes;
}

function isVerdict(status: string): boolean {
  return status !== 'skipped';
}

function countFlips(statuses: string[]): number {
  const verdicts = statuses.filter(isVerdict).slice(0, FLAKY_WINDOW);
  return verdicts.filter((status, index) => index > 0 && status !== verdicts[index - 1]).length;
}

function slowdownOf({ name, status, results }: SubjectResults, timed: PastJobs[]): Changes['slower'] {
  // Ignore misleading durations: a failing step waits for its timeout, and recording a flow measures claude, not the
  // app.
  if (status !== 'passed' || results.some(({ recorded, repaired }) => recorded || repaired)) return [];
  const browsers = browsersOf(results);
  const usual = timed
    .map((sweep) => sweep.get(name) ?? [])
    .filter((jobs) => worstOf(jobs)?.status === 'passed' && browsersOf(jobs.map(({ target }) => target)) === browsers)
    .slice(0, USUAL_WINDOW)
    .map(longestDuration);
  if (usual.length === 0) return [];
  const [durationMs, usualMs] = [longestDuration(results), Math.round(median(usual))];
  const isMuchSlower = durationMs >= Math.max(usualMs * MUCH_SLOWER.times, usualMs + MUCH_SLOWER.byMs);
  return isMuchSlower ? [{ route: name, durationMs, usualMs }] : [];
}

/** The jobs' browsers as one string. Durations are only compared for the same browsers, since their speed differs. */
function browsersOf(targets: (Target | undefined)[]): string {
  return `${[...new Set(targets.map((target) => target?.browser))].sort()}`;
}

function longestDuration(jobs: { durationMs?: number }[]): number {
  return Math.max(...jobs.map(({ durationMs = 0 }) => durationMs));
}
