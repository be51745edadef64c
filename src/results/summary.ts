import type { Dismissals } from './dismissals.ts';
import { earlierFindings, findingsOf } from './findings.ts';
import { flowResult } from './flow-result.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import type { Job, Status } from './job.ts';
import { isFlow } from './labels.ts';
import { entryOf } from './lookup.ts';
import type { PastResult } from './past-result.ts';
import { withReview } from './review.ts';
import { changesOf } from './route-changes.ts';
import type { RouteState } from './route-result.ts';
import { routeStateOf } from './route-result.ts';
import { matrixOf, sum, timingOf } from './statistics.ts';
import type { JobCounts, JobLabel, Summary, TrendPoint } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

/** An earlier sweep, or this one as it stood before a partial run. */
export interface PastSweep extends TrendPoint {
  /** Names its file in the history. */
  key: string;
  revision: number;
  appUrl: string;
  driver: string;
  /** Of routes and flows. */
  results: Record<string, PastResult>;
}

/** What a sweep is compared with. */
export interface ComparisonData {
  /** Newest first. */
  history: PastSweep[];
  dismissals: Dismissals;
}

const NOTHING_TO_COMPARE: ComparisonData = { history: [], dismissals: [] };

export function summarize(sweep: Sweep, comparison: ComparisonData = NOTHING_TO_COMPARE): Summary {
  // A review is compared with its baseline alone.
  return sweep.review
    ? withReview(summaryOf(sweep, { ...comparison, history: [] }), sweep.review, sweep)
    : summaryOf(sweep, comparison);
}

function summaryOf(sweep: Sweep, { history, dismissals }: ComparisonData): Summary {
  const earlier = history.filter(
    (past) => past.appUrl === sweep.appUrl && (past.sweep !== sweep.id || past.revision < sweep.revision),
  );
  const otherSweeps = earlier.filter((past) => past.sweep !== sweep.id);
  const states = routeStates(sweep, otherSweeps, dismissals);
  const changes = changesOf(states);
  const flaky = new Set(changes.flaky);
  for (const { route, result } of states) if (result && flaky.has(route)) result.flaky = true;

  const { routes = [], flows = [] } = Object.groupBy(states, ({ route }) => (isFlow(route) ? 'flows' : 'routes'));
  const results = new Map(routes.flatMap(({ route, result }) => (result ? [[route, result] as const] : [])));
  const all = [...results.values()];
  const runsByRoute = new Map(states.map(({ route, runs }) => [route, runs]));
  const { id, revision, appName, appUrl, driver, commit, uncommitted, shard, detail, usage, selection } = sweep;
  const hasPast = otherSweeps.length > 0 || sweep.superseded.size > 0;
  return {
    version: FORMAT_VERSIONS.summary,
    totalRoutes: routes.length,
    routesTested: results.size,
    testsPassed: sum(all, (result) => result.passCount),
    testsFailed: sum(all, (result) => result.failCount),
    routesPassed: count(routes, 'passed'),
    routesFailed: count(routes, 'failed'),
    routesSkipped: count(routes, 'skipped'),
    routesPending: count(routes, 'pending'),
    totalFlows: flows.length,
    flowsPassed: count(flows, 'passed'),
    flowsFailed: count(flows, 'failed'),
    flowsSkipped: count(flows, 'skipped'),
    flowsPending: count(flows, 'pending'),
    jobs: jobCounts(sweep, states),
    sweep: id,
    revision,
    appName,
    appUrl,
    driver,
    commit,
    uncommitted,
    shard,
    state: sweep.phase,
    detail,
    partial: selection && { filter: selection.filter, jobs: selection.jobs.size },
    startedAt: iso(sweep.startedAt),
    updatedAt: iso(sweep.updatedAt),
    durationMs: sweep.activeMs,
    usage,
    comparedWith: sweep.baseline ? 'baseline' : hasPast ? 'history' : 'nothing',
    changes,
    findings: findingsOf(states, appUrl),
    fixedFindings: earlierFindings(states, 'fixed'),
    uncheckedFindings: earlierFindings(states, 'not-checked'),
    pending: pendingByCause(sweep, states),
    unfinished: unfinishedRoutes(states),
    incidents: sweep.incidents.map(({ startedAt, endedAt, ...incident }) => ({
      ...incident,
      startedAt: iso(startedAt),
      durationMs: endedAt && endedAt - startedAt,
    })),
    timing: timingOf(runsByRoute),
    matrix: matrixOf(runsByRoute),
    trend: earlier
      .map(({ sweep, startedAt, passed, failed, skipped, partial }) => ({
        sweep,
        startedAt,
        passed,
        failed,
        skipped,
        partial,
      }))
      .reverse(),
    results: Object.fromEntries(results),
    flows: Object.fromEntries(
      flows.flatMap(({ route, result, runs }) => (result ? [[route, flowResult(result, runs)]] : [])),
    ),
  };
}

function count(states: RouteState[], status: Status | 'pending'): number {
  return states.filter(({ result }) => (result?.status ?? 'pending') === status).length;
}

function routeStates(sweep: Sweep, otherSweeps: PastSweep[], dismissals: Dismissals): RouteState[] {
  const { baseline, results, superseded } = sweep;
  const now = iso(sweep.startedAt);
  return [...Map.groupBy(sweep.jobs.values(), (job) => job.subject.name)].map(([route, jobs]) => {
    const past = baseline ? [entryOf(baseline, route) ?? []].flat() : pastResults(route, otherSweeps, sweep);
    // A job that a partial run swept again is compared with the result that this replaced.
    const replaced = baseline ? [] : jobs.filter(({ id }) => superseded.has(id));
    if (replaced.length > 0) {
      const before = routeStateOf(route, replaced, ({ id }) => superseded.get(id), { past, dismissals, now });
      if (before.result) past.unshift(before.result);
    }
    return routeStateOf(route, jobs, ({ id }) => results.get(id), { past, dismissals, now });
  });
}

function pastResults(route: string, otherSweeps: PastSweep[], { driver }: Sweep): PastResult[] {
  return otherSweeps.flatMap((past) => {
    const result = entryOf(past.results, route);
    // One driver's times say nothing about the other's.
    return result ? [past.driver === driver ? result : { ...result, durationMs: undefined }] : [];
  });
}

function jobCounts({ jobs, results, counts }: Sweep, routes: RouteState[]): JobCounts {
  const runs = routes.flatMap((state) => state.runs);
  return {
    total: jobs.size,
    ...counts,
    pending: jobs.size - results.size,
    newlyFailing: runs.filter(({ isNew }) => isNew).length,
    known: runs.filter(({ known }) => known).length,
  };
}

function pendingByCause({ parked }: Sweep, routes: RouteState[]): Summary['pending'] {
  const pending = routes.filter(({ result }) => !result);
  const byCause = Map.groupBy(
    pending,
    ({ pendingJobs }) => parked.get(pendingJobs[0]?.role ?? '') ?? 'No verdict yet.',
  );
  return [...byCause].map(([why, states]) => ({ why, routes: states.map(({ route }) => route) }));
}

function unfinishedRoutes(routes: RouteState[]): Summary['unfinished'] {
  const unfinished = routes.filter(
    ({ runs, pendingJobs }) => pendingJobs.length > 0 && runs.length + pendingJobs.length > 1,
  );
  const label = ({ section, role, browser, device }: Job): JobLabel => ({
    section,
    role: role || undefined,
    browser,
    device,
  });
  return Object.fromEntries(
    unfinished.map(({ route, runs, pendingJobs }) => [route, { runs, pending: pendingJobs.map(label) }]),
  );
}

function iso(at: number): string {
  return new Date(at).toISOString();
}
