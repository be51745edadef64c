import type { RouteComparison } from './compare.ts';
import { compareJob, findingsOfDroppedJobs, isCurrent, lastVerdictOf } from './compare.ts';
import { isError } from './failure.ts';
import { withSharedKeys } from './firefox.ts';
import type { Job, JobResult } from './job.ts';
import { addUsage } from './job.ts';
import { MAX_ERRORS } from './outcome.ts';
import type { PastJob } from './past.ts';
import { pastJobsOf, wasSkipped } from './past.ts';
import type { PastResult } from './past-result.ts';
import { sum } from './statistics.ts';
import type { JobFinding, RouteResult, RunResult } from './summary-types.ts';

/** What a sweep says about one route or flow, over all its jobs. */
export interface RouteState {
  route: string;
  /** The finished jobs. */
  runs: RunResult[];
  /** The same, as the journal has them. */
  results: JobResult[];
  pendingJobs: Job[];
  /** Undefined while the route is pending: it has not passed while one of its jobs is still to come. */
  result?: RouteResult;
  /** Of all its jobs, the pending and the dropped ones too. */
  findings: JobFinding[];
  /** Newest first. */
  past: PastResult[];
}

export function routeStateOf(
  route: string,
  jobs: Job[],
  resultOf: (job: Job) => JobResult | undefined,
  { past, ...rest }: Omit<RouteComparison, 'pastJobs'> & { past: PastResult[] },
): RouteState {
  const comparison = { ...rest, pastJobs: pastJobsOf(past) };
  const state: RouteState = { route, past, runs: [], results: [], pendingJobs: [], findings: [] };
  for (const job of jobs) {
    const result = withSharedKeys(job, jobs, resultOf);
    const findings = compareJob(job, result, comparison);
    state.findings.push(...findings);
    if (result) {
      state.results.push(result);
      state.runs.push(runResult(job, result, findings, comparison.pastJobs, past[0]));
    } else state.pendingJobs.push(job);
  }
  state.findings.push(...findingsOfDroppedJobs(jobs, comparison.pastJobs));

  const isPending = state.pendingJobs.length > 0 && state.runs.every(({ status }) => status === 'passed');
  return isPending ? state : { ...state, result: routeResult(state.runs) };
}

function runResult(
  job: Job,
  whole: JobResult,
  findings: JobFinding[],
  pastJobs: PastJob[],
  last?: PastResult,
): RunResult {
  const { failures = [], pageChecks: _pageChecks, ...result } = whole;
  const run: RunResult = { ...result, section: job.section, role: job.role || undefined, findings };
  if (result.status === 'skipped')
    return { ...run, isNewlySkipped: !wasSkipped({ ...job, target: whole }, last) || undefined };
  if (result.status === 'passed') return run;

  const errors = findings.filter((finding) => isCurrent(finding) && isError(finding));
  // Failures that were not kept have no finding: nobody has dismissed them, and only their number shows a change.
  const isCutShort = failures.length >= MAX_ERRORS && result.failCount > failures.length;
  const hasGrown = isCutShort && result.failCount > (lastVerdictOf(job, whole, pastJobs)?.failCount ?? 0);
  const isKnown = !isCutShort && errors.length > 0 && errors.every(({ known }) => known);
  const fresh = errors.filter(({ change }) => change === 'new');
  const isNew = hasGrown || fresh.length === errors.length || fresh.some(({ known }) => !known);
  return { ...run, known: isKnown || undefined, isNew: isNew || undefined };
}

export function worstOf(runs: RunResult[]): RunResult {
  const rank = ({ status, flaky }: RunResult): number => ({ failed: 3, skipped: 2, passed: flaky ? 1 : 0 })[status];
  return runs.reduce((one, other) => (rank(other) > rank(one) ? other : one));
}

function routeResult(runs: RunResult[]): RouteResult {
  const worst = worstOf(runs);
  const { status, reason, kinds, note, httpStatus, flaky, firstError, section, role, artifacts, attachments } = worst;
  const usages = runs.flatMap((run) => run.usage ?? []);
  const errors = runs.flatMap(({ findings }) => findings).filter((finding) => isCurrent(finding) && isError(finding));
  const { browser, device, findings } = worst;
  return {
    status,
    passCount: sum(runs, (run) => run.passCount),
    failCount: sum(runs, (run) => run.failCount),
    reason,
    errors: status === 'passed' ? undefined : [...new Set(runs.flatMap((run) => run.errors))],
    kinds,
    note,
    httpStatus,
    flaky,
    firstError,
    section,
    role,
    failingSince: errors.flatMap(({ since }) => since ?? []).sort()[0],
    known: (status === 'failed' && runs.every((run) => run.known || run.status === 'passed')) || undefined,
    attempts: sum(runs, (run) => run.attempts),
    durationMs: Math.max(...runs.map((run) => run.durationMs)),
    usage: usages.length > 0 ? usages.reduce(addUsage) : undefined,
    artifacts,
    attachments,
    ...(runs.length > 1 ? { runs } : { browser, device, findings }),
  };
}
