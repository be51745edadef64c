import { allSubjects, type SubjectResults } from './by-subject.ts';
import { changesOf } from './changes.ts';
import type { Dismissals } from './dismissals.ts';
import { earlierFindings, findingsOf } from './findings.ts';
import { compareWithHistory, type History, type PastJobs } from './history-policy.ts';
import type { Job } from './job.ts';
import { observeAll, observePast, observePastJob } from './observation.ts';
import { matrixOf, timingOf } from './statistics.ts';
import type { PendingJob, Summary, TrendPoint } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

/** An earlier sweep, or the current one as it stood before a partial run. */
export interface PastSweep extends TrendPoint {
  /** The name of the sweep's file in the history folder, without `.json`. */
  key: string;
  revision: number;
  appUrl: string;
  driver: string;
  jobs: PastJobs;
}

/** The earlier sweeps and the dismissals that are needed to summarize a sweep. */
export interface ComparisonData {
  /** Newest first. */
  history: PastSweep[];
  dismissals: Dismissals;
}

/** The reason shown for a pending job, unless its role failed to sign in. */
export const NO_VERDICT_YET = 'No verdict yet.';

const NOTHING_TO_COMPARE: ComparisonData = { history: [], dismissals: [] };

export function summarize(sweep: Sweep, { history, dismissals }: ComparisonData = NOTHING_TO_COMPARE): Summary {
  const { id, revision, appName, appUrl, driver, commit, uncommitted, shard, base, detail, usage, selection } = sweep;
  // A review is compared with its baseline alone, and a comparison with its base.
  const earlier = (sweep.review || base ? [] : history).filter(
    (past) => past.appUrl === appUrl && (past.sweep !== id || past.revision < revision),
  );
  const otherSweeps = earlier.filter((past) => past.sweep !== id);
  const startedAt = iso(sweep.startedAt);
  const { past, timed } = pastOf(sweep, otherSweeps, { dismissals, startedAt });

  const jobs = [...sweep.jobs.values()];
  const compared = compareWithHistory(observeAll(jobs, sweep.results), { sweeps: past, dismissals, startedAt });
  const results = compared.flatMap(({ result }) => result ?? []);
  const pendingJobs = jobs.filter((job) => !sweep.results.has(job.id)).map(pendingJobOf);
  const subjects = allSubjects({ results, pendingJobs });
  const hasPast = otherSweeps.length > 0 || sweep.superseded.size > 0;
  return {
    jobs: {
      total: jobs.length,
      ...sweep.counts,
      pending: pendingJobs.length,
      newlyFailing: results.filter(({ isNew }) => isNew).length,
      known: results.filter(({ known }) => known).length,
    },
    sweep: id,
    revision,
    appName,
    appUrl,
    driver,
    commit,
    uncommitted,
    shard,
    base,
    state: sweep.phase,
    detail,
    partial: selection && { filter: selection.filter, jobs: selection.jobs.size },
    startedAt,
    updatedAt: iso(sweep.updatedAt),
    durationMs: sweep.activeMs,
    usage,
    comparedWith: sweep.baseline ? 'baseline' : hasPast ? 'history' : 'nothing',
    changes: changesOf(subjects, compared, { past, timed }),
    findings: findingsOf(compared, sweep),
    fixedFindings: earlierFindings(compared, 'fixed'),
    uncheckedFindings: earlierFindings(compared, 'not-checked'),
    pending: pendingByCause(subjects, sweep),
    incidents: sweep.incidents.map(({ startedAt, endedAt, ...incident }) => ({
      ...incident,
      startedAt: iso(startedAt),
      durationMs: endedAt && endedAt - startedAt,
    })),
    timing: timingOf(results),
    matrix: matrixOf(results),
    trend: earlier.map(trendPointOf).reverse(),
    results,
    pendingJobs,
  };
}

/** The earlier results to compare with (`past`, newest first), and the subset with comparable durations (`timed`). */
function pastOf(
  sweep: Sweep,
  otherSweeps: PastSweep[],
  settings: Omit<History, 'sweeps'>,
): { past: PastJobs[]; timed: PastJobs[] } {
  // A baseline may come from another machine, so its durations are not comparable.
  if (sweep.baseline) return { past: [Map.groupBy(observePast(sweep.baseline), ({ name }) => name)], timed: [] };
  const sweeps = otherSweeps.map(({ jobs }) => jobs);
  const ofSameDriver = otherSweeps.filter(({ driver }) => driver === sweep.driver).map(({ jobs }) => jobs);
  const replaced = replacedResults(sweep, { ...settings, sweeps });
  return { past: [replaced, ...sweeps], timed: [replaced, ...ofSameDriver] };
}

/** The results that a partial run replaced. Each rerun job is compared with its replaced result. */
function replacedResults({ jobs, superseded }: Sweep, history: History): PastJobs {
  const sweptAgain = [...jobs.values()].filter(({ id }) => superseded.has(id));
  const compared = compareWithHistory(observeAll(sweptAgain, superseded), history);
  const observations = compared.flatMap(({ name, result }) => (result ? observePastJob(name, result) : []));
  return Map.groupBy(observations, ({ name }) => name);
}

function pendingJobOf({ subject, section, role, browser, device }: Job): PendingJob {
  return { subject, section, role: role || undefined, browser, device };
}

function pendingByCause(subjects: SubjectResults[], { parked }: Sweep): Summary['pending'] {
  const pending = subjects.filter(({ status }) => status === 'pending');
  const byCause = Map.groupBy(pending, ({ pendingJobs }) => parked.get(pendingJobs[0]?.role ?? '') ?? NO_VERDICT_YET);
  return [...byCause].map(([why, group]) => ({ why, routes: group.map(({ name }) => name) }));
}

function trendPointOf({ sweep, startedAt, passed, failed, skipped, partial }: PastSweep): TrendPoint {
  return { sweep, startedAt, passed, failed, skipped, partial };
}

function iso(at: number): string {
  return new Date(at).toISOString();
}
