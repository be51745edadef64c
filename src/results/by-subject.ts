// Groups a summary's flat list of job results by route or flow. The report's page uses this too, so it imports no library.

import type { Status } from './job.ts';
import { hasSteps, type Subject } from './subject.ts';
import type { JobSummary, PendingJob, SubjectCounts, Summary } from './summary-types.ts';

/** All the jobs of one route or flow. */
export interface SubjectResults extends Subject {
  results: JobSummary[];
  pendingJobs: PendingJob[];
  /** The worst status of its jobs. It has not passed while one of them is pending. */
  status: Status | 'pending';
  /** The job that has that status. Missing if the status is `pending`. */
  worst?: JobSummary;
}

type Jobs = Pick<Summary, 'results' | 'pendingJobs'>;

// The report's page asks for this once for each row that it draws.
const cache = new WeakMap<JobSummary[], Map<string, SubjectResults>>();

/** By name, in the order of the plan. Those with no result at all come last. */
export function bySubject({ results, pendingJobs }: Jobs): Map<string, SubjectResults> {
  const cached = cache.get(results);
  if (cached) return cached;

  const subjects = new Map<string, SubjectResults>();
  const entryOf = (subject: Subject): SubjectResults => {
    const entry = subjects.get(subject.name) ?? { ...subject, results: [], pendingJobs: [], status: 'pending' };
    subjects.set(subject.name, entry);
    return entry;
  };
  for (const result of results) entryOf(result.subject).results.push(result);
  for (const job of pendingJobs) entryOf(job.subject).pendingJobs.push(job);
  for (const entry of subjects.values()) {
    const worst = worstOf(entry.results);
    const isPending = !worst || (worst.status === 'passed' && entry.pendingJobs.length > 0);
    if (!isPending) Object.assign(entry, { worst, status: worst.status });
  }
  cache.set(results, subjects);
  return subjects;
}

export function allSubjects(summary: Jobs): SubjectResults[] {
  return [...bySubject(summary).values()];
}

export function subjectsNamed(names: string[], summary: Jobs): SubjectResults[] {
  return [...new Set(names)].flatMap((name) => bySubject(summary).get(name) ?? []);
}

export function worstOf<Result extends { status: string; flaky?: boolean }>(results: Result[]): Result | undefined {
  const having = (wanted: Status): Result | undefined => results.find(({ status }) => status === wanted);
  return having('failed') ?? having('skipped') ?? results.find(({ flaky }) => flaky) ?? results[0];
}

/** It failed, and all its errors have been dismissed. */
export function isKnown({ status, results }: SubjectResults): boolean {
  return status === 'failed' && results.every((result) => result.known || result.status === 'passed');
}

/** The start of the sweep that first showed the oldest of its current errors. */
export function failingSince({ results }: SubjectResults): string | undefined {
  const errors = results
    .flatMap(({ findings }) => findings)
    .filter((one) => isCurrent(one) && one.severity === 'error');
  return errors.flatMap(({ since }) => since ?? []).sort()[0];
}

/** Whether the job shows this finding now. */
export function isCurrent({ change }: { change: string }): boolean {
  return change === 'new' || change === 'still';
}

/** How many routes and flows have each status, under the names that `summary.json` and the webhook use. */
export function subjectCounts(summary: Jobs): SubjectCounts {
  const routes = allSubjects(summary).filter((subject) => !hasSteps(subject));
  const flows = allSubjects(summary).filter(hasSteps);
  const count = (subjects: SubjectResults[], wanted: SubjectResults['status']): number =>
    subjects.filter(({ status }) => status === wanted).length;
  return {
    totalRoutes: routes.length,
    routesPassed: count(routes, 'passed'),
    routesFailed: count(routes, 'failed'),
    routesSkipped: count(routes, 'skipped'),
    routesPending: count(routes, 'pending'),
    totalFlows: flows.length,
    flowsPassed: count(flows, 'passed'),
    flowsFailed: count(flows, 'failed'),
    flowsSkipped: count(flows, 'skipped'),
    flowsPending: count(flows, 'pending'),
  };
}
