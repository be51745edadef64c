import type { Failure } from '../results/failure.ts';
import { canBeApproved } from '../results/failure.ts';
import { approvalIdOf, asFindingId, findingId } from '../results/finding-id.ts';
import type { Job } from '../results/job.ts';
import { observeAll } from '../results/observation.ts';
import { keyOfLoss, losses, without } from '../results/outline.ts';
import type { Sweep } from '../results/sweep.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { FlowStore } from './flow-store.ts';
import type { StateFolder } from './folder.ts';
import type { Snapshots } from './snapshots.ts';
import { SnapshotStore } from './snapshots.ts';

/** A change from a stored snapshot or flow recording, found by one job, that the user can approve as intended. */
export interface Approvable {
  /** The id of the finding that reports the change. */
  id: string;
  job: Job;
  failure: Failure;
}

export function approvablesIn({ jobs, results }: Sweep): Approvable[] {
  return observeAll([...jobs.values()], results).flatMap(({ job, faults }) =>
    faults.filter(canBeApproved).map(({ id, ids: _ids, ...failure }) => ({ id, job, failure })),
  );
}

/**
 * The approvable changes of one finding. `typed` is the finding's id, or `id@hash` as copied from a report. Throws if
 * the hash shows that the screenshots have changed since that report.
 */
export function approvablesOfFinding(typed: string, all: Approvable[]): Approvable[] {
  const [id = '', hash] = asFindingId(typed).split('@');
  const found = all.filter((approvable) => approvable.id === id);
  const failures = found.map(({ failure }) => failure);
  if (found.length === 0 || hash === undefined || approvalIdOf(id, failures) === `${id}@${hash}`) return found;
  throw new SetupError(
    `The screenshots of ${id} are no longer the ones that your report showed, so nothing was approved. Look at the new ones with claude-runner report --open, and copy the command from there.`,
  );
}

/** Updates the snapshots and flow recordings to accept these changes. Returns those that could not be approved. */
export function approveAll(state: StateFolder, snapshotDir: string, approvables: Approvable[]): Approvable[] {
  const store = new SnapshotStore(snapshotDir);
  return approvables.filter(({ id, job, failure }) => {
    if (failure.check === 'repair') return !new FlowStore(state, job.subject.name).approveRepair(failure.key);
    const snapshots = store.of(job);
    return !(failure.check === 'visual' ? snapshots.approveLatestImage(failure.seen) : approveLoss(snapshots, id));
  });
}

export function whyNotApproved(refused: Approvable[]): string {
  const names = shortList([...new Set(refused.map(({ job }) => job.subject.name))]);
  const missing = refused.some(({ failure }) => failure.check === 'repair')
    ? `that repair of ${names}, or the recording has changed since`
    : `the snapshots of ${names} that the report shows. Another machine took them, or a later run has replaced them`;
  return `This machine does not have ${missing}. Run the sweep again on this machine, and then approve.`;
}

function approveLoss(snapshots: Snapshots, id: string): boolean {
  const lost = [...losses(snapshots.goneParts)].filter(([part]) => findingId(keyOfLoss(part)) === id);
  snapshots.knownParts = without(
    snapshots.knownParts,
    lost.flatMap(([, parts]) => parts),
  );
  return lost.length > 0;
}
