// Reads from a sweep of the copy whether an item's fault is there.
import { diff } from '../../results/diff.ts';
import { isError } from '../../results/failure.ts';
import { type CopyFault, type CopyObservation, faultsOf, type Goal, jobsOf, jobsShowing } from './observation.ts';
import type { Problem } from './problem.ts';

/** Empty only if each of the item's jobs ran all its checks at the first attempt, and none showed the fault. */
export function whyNotFixed(goal: Goal, seen: CopyObservation[], baseline: CopyObservation[] = seen): Problem[] {
  // A flow that fails with a new error may have met an outage.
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

/** On how many of a sweep's loads the item's fault showed. */
export function countLoadsShowing(goal: Goal, seen: CopyObservation[]): number {
  // A recording that the patch has completed can fail at another step than it did at first.
  const failingFlows = jobsOf(goal, seen).filter(({ result }) =>
    result.steps?.some(({ status }) => status === 'failed'),
  );
  return new Set([...jobsShowing(goal, seen), ...failingFlows].map(({ load }) => load)).size;
}

/** If the fault shows on no load: the error that may have hidden it. */
export function whatHidesFault(goal: Goal, seen: CopyObservation[]): string | undefined {
  if (countLoadsShowing(goal, seen) > 0) return undefined;
  const job = jobsOf(goal, seen).find(({ isComplete }) => !isComplete);
  return job && `${job.label} ${whyUnchecked(job)}`;
}

/**
 * An error that an item's flow did not have at first, and now has both with and without the patch. The flow cannot be judged
 * while it lasts. A failed step does not count. Nor does a failed request, if the flow passes in spite of it.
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
