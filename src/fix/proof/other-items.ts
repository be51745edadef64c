// One patch can fix several items. Each needs the same evidence as the item that the patch was written for.
import type { FixItem } from '../../results/fix.ts';
import { sum } from '../../results/statistics.ts';
import { countLoadsShowing, whyNotFixed } from './item-status.ts';
import { type CopyObservation, jobsShowing } from './observation.ts';
import { isBeyondChance } from './steadiness.ts';

/** The sweeps of one proof so far. */
export interface Sweeps {
  baseline: CopyObservation[];
  withPatch: CopyObservation[][];
  withoutPatch: { loads: number; seen: CopyObservation[] }[];
}

/** The open items whose fault showed in the baseline, and has not shown with the patch. */
export function otherItemsGone(items: FixItem[], { baseline, withPatch }: Sweeps): FixItem[] {
  return items
    .filter((item) => ['pending', 'not-fixed'].includes(item.status) && jobsShowing(item, baseline).length > 0)
    .filter((item) => withPatch.every((seen) => whyNotFixed(item, seen).length === 0));
}

/** The items that are gone with the patch, and that come back often enough without it. */
export function otherItemsFixed(items: FixItem[], sweeps: Sweeps): FixItem[] {
  const loads = sum(sweeps.withoutPatch, (sweep) => sweep.loads);
  return otherItemsGone(items, sweeps).filter((item) => {
    const shown = sum(sweeps.withoutPatch, ({ seen }) => countLoadsShowing(item, seen));
    return isBeyondChance(shown, loads);
  });
}
