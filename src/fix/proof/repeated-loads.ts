// Finds a patch's side effects in the repeated page loads: other items that it fixes, and intermittent new errors.
import { isError } from '../../results/failure.ts';
import type { FixItem } from '../../results/fix.ts';
import { sum } from '../../results/statistics.ts';
import { countLoadsShowing, whyNotFixed } from './item-status.ts';
import { type CopyObservation, type Goal, jobsOf, jobsShowing } from './observation.ts';
import type { Problem } from './problem.ts';
import { isBeyondChance } from './steadiness.ts';

/** The results of all sweeps made so far to verify one patch. */
export interface Sweeps {
  baseline: CopyObservation[];
  /** The results with the patch applied: first the sweep of the whole app, then each round of repeated page loads. */
  withPatch: CopyObservation[][];
  withoutPatch: { loads: number; seen: CopyObservation[] }[];
}

/** The unfixed items whose fault occurred in the baseline, but in none of the sweeps with the patch. */
export function otherItemsGone(items: FixItem[], { baseline, withPatch }: Sweeps): FixItem[] {
  return items
    .filter((item) => ['pending', 'not-fixed'].includes(item.status) && jobsShowing(item, baseline).length > 0)
    .filter((item) => withPatch.every((seen) => whyNotFixed(item, seen).length === 0));
}

/** The other items that the patch fixed: their fault is gone with it, and too frequent without it for mere luck. */
export function otherItemsFixed(items: FixItem[], sweeps: Sweeps): FixItem[] {
  const loads = sum(sweeps.withoutPatch, (sweep) => sweep.loads);
  return otherItemsGone(items, sweeps).filter((item) => {
    const shown = sum(sweeps.withoutPatch, ({ seen }) => countLoadsShowing(item, seen));
    return isBeyondChance(shown, loads);
  });
}

/**
 * The errors on the item's routes that occurred only in the repeated loads with the patch, as when a patch merely
 * rewords an intermittent error. An outage could last a whole round, so refusing the patch takes two rounds.
 */
export function errorsOnlyWithPatch(goal: Goal, { baseline, withPatch, withoutPatch }: Sweeps): Problem[] {
  const [wholeApp = [], ...rounds] = withPatch;
  const others = [baseline, wholeApp, ...withoutPatch.map(({ seen }) => seen)].flatMap((seen) => jobsOf(goal, seen));
  const knownIds = new Set(others.flatMap(({ faults }) => faults.map(({ id }) => id)));
  const sightings = rounds.flatMap((seen, round) =>
    jobsOf(goal, seen).flatMap(({ faults, dismissed, label, load }) =>
      faults
        .filter((fault) => isError(fault) && !knownIds.has(fault.id) && !dismissed.includes(fault.id))
        .map(({ id, message }) => ({ id, message, label, round, load })),
    ),
  );
  const loads = sum(withoutPatch, (sweep) => sweep.loads);
  return [...Map.groupBy(sightings, ({ id }) => id)].map(([key, all]) => {
    const shown = new Set(all.map(({ round, load }) => `${round} ${load}`)).size;
    const isCertain = isBeyondChance(shown, loads) && new Set(all.map(({ round }) => round)).size > 1;
    const text = `${all[0]?.label} shows on ${shown} of ${loads} loads with the patch, and on none without it: ${all[0]?.message}`;
    return { key, text, effect: isCertain ? 'refuse' : 'flag' };
  });
}
