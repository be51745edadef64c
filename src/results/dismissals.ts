// Decides which faults the user has dismissed as known, and which results still fail the run.
import { isSameUnmasked } from '../system/redactor.ts';
import type { Status } from './job.ts';
import type { Fault } from './observation.ts';
import type { Dismissal, JobSummary, Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

/** The unexpired entries of `runner.known.json`. An entry with no `routes` applies to every route. */
export type Dismissals = (Dismissal & { id: string; routes?: string[]; seen?: string[]; message?: string })[];

/**
 * Finds the dismissal for a fault. It must match the route and the value seen: dismissing one wrong total does not
 * dismiss a different wrong value at the same step.
 */
export function dismissalOf(
  fault: Pick<Fault, 'ids' | 'seen'>,
  route: string,
  dismissals: Dismissals,
): Dismissal | undefined {
  const entry = dismissals.find(({ id, routes, seen }) => {
    if (!fault.ids.includes(id)) return false;
    const coversRoute = routes?.some((named) => isSameUnmasked(named, route, /[^&]+/)) ?? true;
    return coversRoute && (seen?.includes(fault.seen ?? '') ?? true);
  });
  return entry && { reason: entry.reason, until: entry.until };
}

export type FailOn = 'any' | 'new';

/** The routes and flows that make the exit code 1. After a partial run, only the jobs of that run count. */
export function blockingRoutes({ selection, base }: Sweep, { results }: Summary, failOn: FailOn): string[] {
  // In a comparison, a job that is skipped on both versions is no difference.
  const isBad = (status: Status): boolean => (base ? status === 'failed' : status !== 'passed');
  const blocks = ({ status, known, isNew, isNewlySkipped }: JobSummary): boolean =>
    isBad(status) && !known && Boolean(failOn === 'any' || isNew || isNewlySkipped);
  const ofThisRun = results.filter(({ jobId = '' }) => selection?.jobs.has(jobId) ?? true);
  return [...new Set(ofThisRun.filter(blocks).map(({ subject }) => subject.name))];
}
