import type { Job } from './job.ts';
import { jobId } from './job-id.ts';
import { targetName } from './labels.ts';
import { entryOf, resultOf } from './lookup.ts';
import type { RouteResult, RunResult, Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

export type FailOn = 'any' | 'new';

/** The routes and flows that turn the exit code to 1. A partial run answers only for its own jobs. */
export function blockingRoutes({ selection, jobs }: Sweep, summary: Summary, failOn: FailOn): string[] {
  const newlySkipped = new Set(summary.changes.newlySkipped);
  const newlyFailing = new Set(summary.changes.newlyFailing);
  const blocks = (job: Job): boolean => {
    const run = runOf(job, summary);
    if (!run || run.status === 'passed' || run.known) return false;
    if (failOn === 'any') return true;
    // A route with one job has no separate result for it.
    if (!('finishedAt' in run)) return newlySkipped.has(job.subject.name) || newlyFailing.has(job.subject.name);
    return Boolean(run.isNew || run.isNewlySkipped);
  };
  const own = [...jobs.values()].filter(({ id }) => selection?.jobs.has(id) ?? true);
  return [...new Set(own.filter(blocks).map(({ subject }) => subject.name))];
}

/** What the summary says about one job; undefined while it is pending. */
export function runOf(job: Job, summary: Summary): RunResult | RouteResult | undefined {
  const result = resultOf(job.subject.name, summary);
  const runs = entryOf(summary.unfinished, job.subject.name)?.runs ?? result?.runs;
  if (!runs) return result;
  const ofSection = runs.filter(({ section }) => section === job.section);
  const isOnItsTarget = job.id !== jobId(job.section, job.subject.name, {});
  return isOnItsTarget ? ofSection.find((run) => targetName(run) === targetName(job)) : ofSection[0];
}
