// Decides from a sweep's results whether the item being fixed (a finding, flow or issue) still fails.
import { diff } from '../../results/diff.ts';
import { isError } from '../../results/failure.ts';
import { type CopyFault, type CopyObservation, faultsOf, type Goal, jobsOf, jobsShowing } from './observation.ts';
import type { Problem } from './problem.ts';

/** Why the item is not fixed. Empty only if all its jobs ran every check, with no retry and without the fault. */
export function whyNotFixed(goal: Goal, seen: CopyObservation[], baseline: CopyObservation[] = seen): Problem[] {
  // Only a comparison with the base can tell.
  if (goal.isDifference) return [];
  // If a flow fails with an error that it did not have before, an outage may be the cause, so it needs a recheck.
  const isCertain = goal.kind === 'finding' || newErrors(goal, baseline, seen).length === 0;
  const jobs = jobsOf(goal, seen);
  const unswept = goal.routes.filter((route) => !jobs.some(({ name }) => name === route));
  return [
    ...unswept.map(
      (route): Problem => ({ route, key: `${route} unswept`, text: `${route} was not swept.`, effect: 'confirm' }),
    ),
    ...jobs.flatMap((job): Problem[] => {
      const { name: route, label } = job;
      const faults = faultsOf(goal, job);
      const effect = isCertain ? 'refuse' : 'confirm';
      if (faults.length > 0)
        return faults.map(({ key, message }) => ({ route, key, effect, text: `${label} still shows: ${message}` }));
      const gap = whyUnchecked(job);
      return gap ? [{ route, key: `${label} unchecked`, text: `${label} ${gap}`, effect: 'confirm' }] : [];
    }),
  ];
}

/** The number of repeated page loads in which the item's fault occurred. */
export function countLoadsShowing(goal: Goal, seen: CopyObservation[]): number {
  // Any failed step counts: once more of a flow is recorded, the flow can fail at a different step than at first.
  const failingFlows = jobsOf(goal, seen).filter(({ result }) =>
    result.steps?.some(({ status }) => status === 'failed'),
  );
  return new Set([...jobsShowing(goal, seen), ...failingFlows].map(({ load }) => load)).size;
}

/** If the item's fault did not occur, describes any error that cut the checks short and may have hidden the fault. */
export function whatHidesFault(goal: Goal, seen: CopyObservation[]): string | undefined {
  if (goal.isDifference || countLoadsShowing(goal, seen) > 0) return undefined;
  const job = jobsOf(goal, seen).find(({ isComplete }) => !isComplete);
  return job && `${job.label} ${whyUnchecked(job)}`;
}

/**
 * An error that suggests an outage: the item's flow did not have it in the baseline, but has it now both with and
 * without the patch. A failed step does not count, nor does a failed request if the flow passes anyway.
 */
export function errorOfOutage(
  goal: Goal,
  { baseline, withPatch, withoutPatch }: Record<'baseline' | 'withPatch' | 'withoutPatch', CopyObservation[]>,
): CopyFault | undefined {
  if (goal.kind === 'finding') return undefined;
  const harmless = whyNotFixed(goal, withPatch).length === 0 ? ['flow', 'failedRequests'] : ['flow'];
  const ids = newErrors(goal, baseline, withPatch).map(({ id }) => id);
  return newErrors(goal, baseline, withoutPatch).find(({ id, check }) => ids.includes(id) && !harmless.includes(check));
}

function newErrors(goal: Goal, before: CopyObservation[], after: CopyObservation[]): CopyFault[] {
  return diff(before, jobsOf(goal, after)).flatMap(({ after: job, shown }) =>
    shown.flatMap(({ fault, earlier }) =>
      !earlier && isError(fault) && !job?.dismissed.includes(fault.id) ? fault : [],
    ),
  );
}

function whyUnchecked({
  isComplete,
  result: { status, errors, flaky, firstError },
}: CopyObservation): string | undefined {
  if (status === 'skipped') return `could not be checked: ${errors[0]}`;
  if (!isComplete) return `could not be checked to the end: ${errors.join(' ')}`;
  return flaky ? `passed only when it was retried, after this error: ${firstError}` : undefined;
}
