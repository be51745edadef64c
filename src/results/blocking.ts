import type { JobSummary, Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

export type FailOn = 'any' | 'new';

/** The routes and flows that turn the exit code to 1. After a partial run, only the jobs of that run count. */
export function blockingRoutes({ selection }: Sweep, { results }: Summary, failOn: FailOn): string[] {
  const blocks = ({ status, known, isNew, isNewlySkipped }: JobSummary): boolean =>
    status !== 'passed' && !known && Boolean(failOn === 'any' || isNew || isNewlySkipped);
  const ofThisRun = results.filter(({ jobId = '' }) => selection?.jobs.has(jobId) ?? true);
  return [...new Set(ofThisRun.filter(blocks).map(({ subject }) => subject.name))];
}
