import type { Failure } from '../results/failure.ts';
import { canBeApproved } from '../results/failure.ts';
import { findingId, idsOf } from '../results/finding-id.ts';
import type { Job } from '../results/job.ts';
import { keyOfLoss, losses, without } from '../results/outline.ts';
import type { Sweep } from '../results/sweep.ts';
import { some } from '../system/text.ts';
import { FlowStore } from './flow-store.ts';
import type { StateFolder } from './folder.ts';
import type { Snapshots } from './snapshots.ts';
import { SnapshotStore } from './snapshots.ts';

/** A difference from a snapshot or a recording that one job of a sweep found. */
export interface Change {
  /** The finding's. */
  id: string;
  job: Job;
  failure: Failure;
}

export function changesIn({ jobs, results }: Sweep): Change[] {
  return [...jobs.values()].flatMap((job) => {
    const failures = results.get(job.id)?.failures?.filter(canBeApproved) ?? [];
    return failures.map((failure) => ({ id: idsOf(failure)[0], job, failure }));
  });
}

/** Makes these changes what later sweeps expect. Gives those that it could not, as another machine found them. */
export function approveChanges(state: StateFolder, snapshotDir: string, changes: Change[]): Change[] {
  const store = new SnapshotStore(snapshotDir);
  return changes.filter(({ id, job, failure }) => {
    if (failure.check === 'repair') return !new FlowStore(state, job.subject.name).approveRepair(failure.key);
    const snapshots = store.of(job);
    return !(failure.check === 'visual' ? snapshots.approveLatestImage() : approveLoss(snapshots, id));
  });
}

/** Why these could not be approved. It begins with "machine", so the caller puts "this" before it. */
export function whyMissed(missed: Change[]): string {
  const names = some([...new Set(missed.map(({ job }) => job.subject.name))]);
  const lack = missed.some(({ failure }) => failure.check === 'repair')
    ? `that repair of ${names}, or the recording has changed since`
    : `the latest snapshots of ${names}`;
  return `machine does not have ${lack}. Sweep them here, and approve again.`;
}

function approveLoss(snapshots: Snapshots, id: string): boolean {
  const lost = [...losses(snapshots.goneParts)].filter(([part]) => findingId(keyOfLoss(part)) === id);
  snapshots.knownParts = without(
    snapshots.knownParts,
    lost.flatMap(([, parts]) => parts),
  );
  return lost.length > 0;
}
