// Groups job results by route or flow. This file is bundled into the HTML report, so it must import no library.

import type { Status } from './job.ts';
import { hasSteps, type Subject } from './subject.ts';
import type { JobSummary, PendingJob, SubjectCounts, Summary } from './summary-types.ts';

/** All the jobs of one route or flow. */
export interface SubjectResults extends Subject {
  results: JobSummary[];
  pendingJobs: PendingJob[];
  /** The worst status among the jobs. It is `pending`, not `passed`, while any job has yet to finish. */
  status: Status | 'pending';
  /** The job with the worst status. Missing if `status` is `pending`. */
  worst?: JobSummary;
}

type Jobs = Pick<Summary, 'results' | 'pendingJobs'>;

// Caches `bySubject`, which the HTML report calls for every row that it renders.
const cache = new WeakMap<JobSummary[], Map<string, SubjectResults>>();

/** The results of each route and flow, by name, in planned order. Those with no finished job come last. */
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

/** Whether the route or flow failed only with errors that the user has dismissed as known. */
export function isKnown({ status, results }: SubjectResults): boolean {
  return status === 'failed' && results.every((result) => result.known || result.status === 'passed');
}

/** The start time of the sweep that first found the oldest current error of this route or flow. */
export function failingSince({ results }: SubjectResults): string | undefined {
  const errors = results
    .flatMap(({ findings }) => findings)
    .filter((one) => isCurrent(one) && one.severity === 'error');
  return errors.flatMap(({ since }) => since ?? []).sort()[0];
}

/** Whether a job's finding is present in this sweep, rather than fixed or not checked. */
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
