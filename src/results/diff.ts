// The one comparison of two sweeps. It only states the facts. What counts as new, blocks a review or rejects a patch is
// decided by its callers.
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

/** Why a fault no longer shows: it is `removed`, or it is `unchecked` because the check that finds it did not run. */
type Disappearance = 'removed' | 'unchecked';

type FaultOf<Seen extends Observation> = Seen['faults'][number];

/** One job in both sweeps. `before` is missing for a new job, and `after` for a job that was dropped. */
export interface JobDiff<Before extends Observation = Observation, After extends Observation = Observation> {
  before?: Before;
  after?: After;
  shown: { change: Appearance; fault: FaultOf<After>; earlier?: FaultOf<Before> }[];
  gone: { change: Disappearance; fault: FaultOf<Before> }[];
  /** The job has too many failures to list, and more than before. So some are new, though `shown` may not say so. */
  hasMoreFailures: boolean;
}

/** No key of `pageChecks` turns these off. */
const ALWAYS_ON = ['extension', 'flow', 'repair'];

/** One entry for each job of `after`, in its order, and then one for each job that only `before` has. */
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

/** A job stays the same job when its section is renamed, or when its section gets another account. */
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
  // Sections that share an account are separate jobs, so the same section is the better match.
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
