// Compares the jobs of two sweeps, and lists the faults that appeared or disappeared. Callers decide which differences
// count as new, block a review or reject a patch.
import type { Target } from './job.ts';
import type { Fault, Observation } from './observation.ts';

/**
 * Why a fault shows now:
 *
 * - `kept`: the job showed it before too.
 * - `changed`: the job failed in the same place before, but showed something else there, such as another total.
 * - `added`: the job ran all its checks before, and did not show it.
 * - `revealed`: it may have been there before, unseen. The job was missing, skipped, pending or cut short.
 */
type Appearance = 'kept' | 'changed' | 'added' | 'revealed';

/** Why a fault is absent now: it is really gone (`removed`), or the check that finds it did not run (`unchecked`). */
type Disappearance = 'removed' | 'unchecked';

type FaultOf<Seen extends Observation> = Seen['faults'][number];

/** One job compared across two sweeps. `before` is missing for a new job, and `after` for a removed job. */
export interface JobDiff<Before extends Observation = Observation, After extends Observation = Observation> {
  before?: Before;
  after?: After;
  shown: { change: Appearance; fault: FaultOf<After>; earlier?: FaultOf<Before> }[];
  gone: { change: Disappearance; fault: FaultOf<Before> }[];
  /** The job's failure list is truncated and its failure count rose, so some are new even if `shown` lists none. */
  hasMoreFailures: boolean;
}

/** The checks that the `pageChecks` config cannot turn off. */
const ALWAYS_ON = ['extension', 'flow', 'repair'];

/** Compares two sweeps. Returns an entry for each job of `after`, in order, then for each job only in `before`. */
export function diff<Before extends Observation, After extends Observation>(
  before: Before[],
  after: After[],
): JobDiff<Before, After>[] {
  const beforeByName = Map.groupBy(before, ({ name }) => name);
  const afterByName = Map.groupBy(after, ({ name }) => name);
  const dropped = before.filter((old) => !afterByName.get(old.name)?.some((job) => isSameJob(old, job)));
  return [
    ...after.map((job) => diffJob(counterpartOf(job, beforeByName.get(job.name) ?? []), job)),
    ...dropped.map((old) => diffJob<Before, After>(old, undefined)),
  ];
}

/** Whether two results belong to the same job. Either the section's name or its role may have changed, but not both. */
export function isSameJob(one: Observation, other: Observation): boolean {
  const spelled = ({ browser, device }: Target): string => `${browser ?? ''}|${device?.toLowerCase() ?? 'desktop'}`;
  const isSameTarget = !one.target || !other.target || spelled(one.target) === spelled(other.target);
  const isSameSection = one.section === undefined || other.section === undefined || one.section === other.section;
  return one.name === other.name && isSameTarget && (isSameSection || one.role === other.role);
}

/** Whether the job's settings had turned off the check that finds this fault. */
export function isTurnedOff({ check = 'extension' }: Fault, { pageChecks }: Observation): boolean {
  return !ALWAYS_ON.includes(check) && pageChecks?.includes(check) === false;
}

function counterpartOf<Before extends Observation>(job: Observation, candidates: Before[]): Before | undefined {
  // Two config sections can test one route with the same account, so prefer the job from the same section.
  const same = candidates.filter((old) => isSameJob(old, job));
  return same.find(({ section }) => section === job.section) ?? same[0];
}

function diffJob<Before extends Observation, After extends Observation>(
  before: Before | undefined,
  after: After | undefined,
): JobDiff<Before, After> {
  const [oldFaults, faults] = [before?.faults ?? [], after?.faults ?? []];
  const shown = faults.map((fault) => {
    const earlier = oldFaults.find(({ id }) => fault.ids.includes(id));
    return { change: appearanceOf(fault, earlier, before), fault, earlier };
  });
  const gone = oldFaults
    .filter(({ id }) => !faults.some(({ ids }) => ids.includes(id)))
    .map((fault) => ({ change: disappearanceOf(fault, after), fault }));
  const hasMoreFailures = after?.isTruncated === true && after.failCount > (before?.failCount ?? 0);
  return { before, after, shown, gone, hasMoreFailures };
}

function appearanceOf({ seen }: Fault, earlier: Fault | undefined, before: Observation | undefined): Appearance {
  if (!earlier) return before?.isComplete ? 'added' : 'revealed';
  return seen && earlier.seen && seen !== earlier.seen ? 'changed' : 'kept';
}

function disappearanceOf(fault: Fault, after: Observation | undefined): Disappearance {
  return after?.isComplete && !isTurnedOff(fault, after) ? 'removed' : 'unchecked';
}
