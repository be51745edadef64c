import { changesOf, lastVerdict, type Past } from './changes.ts';
import { FORMAT_VERSION, type Job, type JobResult, type PastResult, type Status } from './events.ts';
import { dismissalOf, findingId, findingsOf, type Known } from './findings.ts';
import { matrixOf, sum, timingOf } from './statistics.ts';
import type { RouteResult, RunResult, Summary, TrendPoint } from './summary-types.ts';
import { addUsage, type Sweep } from './sweep.ts';

/** What a sweep is seen against. */
export interface Background {
  /** Earlier sweeps, newest first. */
  history: (TrendPoint & { appUrl: string; driver: string; results: Record<string, PastResult> })[];
  known: Known;
}

const NO_BACKGROUND: Background = { history: [], known: new Map() };

/** A result keeps this many messages. */
export const MAX_ERRORS = 20;

export function summarize(sweep: Sweep, { history, known }: Background = NO_BACKGROUND): Summary {
  const earlier = history.filter((past) => past.sweep !== sweep.id && past.appUrl === sweep.appUrl);
  const jobsOf = Map.groupBy(sweep.jobs.values(), (job) => job.route);
  const pastOf = pastFor(sweep, earlier, jobsOf);

  const runs = new Map<string, RunResult[]>();
  const results = new Map<string, RouteResult>();
  const pending: Job[] = [];
  for (const [route, jobs] of jobsOf) {
    const done = runsOf(jobs, sweep.results);
    const open = jobs.find(({ id }) => !sweep.results.has(id));
    runs.set(route, done);
    // A route has not passed while one of its jobs is still to come.
    if (open && done.every(({ status }) => status === 'passed')) pending.push(open);
    else results.set(route, routeResult(done));
  }

  const changes = changesOf(jobsOf.keys(), results, pastOf);
  for (const route of changes.flaky) Object.assign(results.get(route) ?? {}, { flaky: true });
  for (const [route, result] of results) {
    if (result.status !== 'failed') continue;
    const before = lastVerdict(pastOf(route));
    result.failingSince = before?.status === 'failed' ? before.failingSince : iso(sweep.startedAt);
    if (known.size > 0 && runs.get(route)?.every((run) => isExcused(route, run, known))) result.known = true;
  }

  const all = [...results.values()];
  const count = (status: Status): number => all.filter((result) => result.status === status).length;
  const { id, appName, appUrl, driver, commit, shard, detail, usage } = sweep;
  const hasPast = earlier.length > 0 || sweep.superseded.size > 0;
  return {
    version: FORMAT_VERSION,
    totalRoutes: jobsOf.size,
    routesTested: results.size,
    testsPassed: sum(all, (result) => result.passCount),
    testsFailed: sum(all, (result) => result.failCount),
    routesPassed: count('passed'),
    routesFailed: count('failed'),
    routesSkipped: count('skipped'),
    routesPending: pending.length,
    ...{ sweep: id, appName, appUrl, driver, commit, shard, state: sweep.phase, detail },
    startedAt: iso(sweep.startedAt),
    updatedAt: iso(sweep.updatedAt),
    durationMs: sweep.activeMs,
    usage,
    comparedWith: sweep.baseline ? 'baseline' : hasPast ? 'history' : 'nothing',
    changes,
    findings: findingsOf(runs, { appUrl, pastOf, known }),
    pending: [...Map.groupBy(pending, ({ role }) => sweep.parked.get(role) ?? 'No verdict yet.')].map(
      ([why, jobs]) => ({ why, routes: jobs.map(({ route }) => route) }),
    ),
    incidents: sweep.incidents.map(({ startedAt, endedAt, ...incident }) => ({
      ...incident,
      startedAt: iso(startedAt),
      durationMs: endedAt && endedAt - startedAt,
    })),
    timing: timingOf(runs),
    matrix: matrixOf(runs),
    trend: earlier
      .map(({ sweep, startedAt, passed, failed, skipped }) => ({ sweep, startedAt, passed, failed, skipped }))
      .reverse(),
    results: Object.fromEntries(results),
  };
}

function pastFor(sweep: Sweep, earlier: Background['history'], jobsOf: Map<string, Job[]>): Past {
  const { baseline, superseded } = sweep;
  if (baseline) return (route) => (baseline[route] ? [baseline[route]] : []);

  return (route) => {
    const past = earlier.flatMap(({ results, driver }) => {
      const result = results[route];
      // One driver's times say nothing about the other's.
      return result ? [driver === sweep.driver ? result : { ...result, durationMs: undefined }] : [];
    });
    const replaced = superseded.size > 0 ? runsOf(jobsOf.get(route) ?? [], superseded) : [];
    if (replaced.length === 0) return past;
    const before = lastVerdict(past);
    const failingSince = before?.status === 'failed' ? before.failingSince : iso(sweep.startedAt);
    return [{ ...routeResult(replaced), failingSince }, ...past];
  };
}

function runsOf(jobs: Job[], results: Map<string, JobResult>): RunResult[] {
  return jobs.flatMap(({ id, section, role }) => {
    const result = results.get(id);
    return result ? [{ ...result, section, role: role || undefined }] : [];
  });
}

function routeResult(runs: RunResult[]): RouteResult {
  const severity = ({ status, flaky }: RunResult): number => ({ failed: 3, skipped: 2, passed: flaky ? 1 : 0 })[status];
  const worst = runs.reduce((one, other) => (severity(other) > severity(one) ? other : one));
  const { status, reason, kinds, note, httpStatus, flaky, firstError, section, role, artifacts } = worst;
  const usages = runs.flatMap((run) => run.usage ?? []);
  return {
    status,
    passCount: sum(runs, (run) => run.passCount),
    failCount: sum(runs, (run) => run.failCount),
    reason,
    errors: status === 'passed' ? undefined : [...new Set(runs.flatMap((run) => run.errors))],
    ...{ kinds, note, httpStatus, flaky, firstError, section, role },
    attempts: sum(runs, (run) => run.attempts),
    durationMs: Math.max(...runs.map((run) => run.durationMs)),
    usage: usages.length > 0 ? usages.reduce(addUsage) : undefined,
    artifacts,
    runs: runs.length > 1 ? runs : undefined,
  };
}

// Failures past the kept messages were never seen by whoever dismissed the others.
function isExcused(route: string, { status, errors, failCount }: RunResult, known: Known): boolean {
  if (status !== 'failed') return status === 'passed';
  return failCount <= MAX_ERRORS && errors.every((message) => dismissalOf(findingId(message), route, known));
}

function iso(at: number): string {
  return new Date(at).toISOString();
}
