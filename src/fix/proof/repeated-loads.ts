// What else the repeated loads show: other items that the patch has fixed, and errors that it brings only now and then.
import { isError } from '../../results/failure.ts';
import type { FixItem } from '../../results/fix.ts';
import { sum } from '../../results/statistics.ts';
import { countLoadsShowing, whyNotFixed } from './item-status.ts';
import { type CopyObservation, type Goal, jobsOf, jobsShowing } from './observation.ts';
import type { Problem } from './problem.ts';
import { isBeyondChance } from './steadiness.ts';

/** The sweeps of one proof so far. */
export interface Sweeps {
  baseline: CopyObservation[];
  /** The sweep of the whole app, and then each round of repeated loads. */
  withPatch: CopyObservation[][];
  withoutPatch: { loads: number; seen: CopyObservation[] }[];
}

/** The open items whose fault showed in the baseline, and has not shown with the patch. */
export function otherItemsGone(items: FixItem[], { baseline, withPatch }: Sweeps): FixItem[] {
  return items
    .filter((item) => ['pending', 'not-fixed'].includes(item.status) && jobsShowing(item, baseline).length > 0)
    .filter((item) => withPatch.every((seen) => whyNotFixed(item, seen).length === 0));
}

/** The items that are gone with the patch, and that come back often enough without it, as the patch's own item must. */
export function otherItemsFixed(items: FixItem[], sweeps: Sweeps): FixItem[] {
  const loads = sum(sweeps.withoutPatch, (sweep) => sweep.loads);
  return otherItemsGone(items, sweeps).filter((item) => {
    const shown = sum(sweeps.withoutPatch, ({ seen }) => countLoadsShowing(item, seen));
    return isBeyondChance(shown, loads);
  });
}

/**
 * The errors on the item's routes that only the repeated loads with the patch have shown, as when a patch merely rewords an
 * unsteady fault. An outage could cause one for a whole round, so it refuses the patch only if it shows in two.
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
