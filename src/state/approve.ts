import type { Failure } from '../results/failure.ts';
import { canBeApproved } from '../results/failure.ts';
import { findingId } from '../results/finding-id.ts';
import type { Job } from '../results/job.ts';
import { keyOfLoss, losses, without } from '../results/outline.ts';
import type { Sweep } from '../results/sweep.ts';
import type { Snapshots } from './snapshots.ts';
import { SnapshotStore } from './snapshots.ts';

/** A difference from a snapshot that one job of a sweep found. */
export interface Change {
  /** The finding's. */
  id: string;
  job: Job;
  failure: Failure;
}

export function changesIn({ jobs, results }: Sweep): Change[] {
  return [...jobs.values()].flatMap((job) => {
    const failures = results.get(job.id)?.failures?.filter(canBeApproved) ?? [];
    return failures.map((failure) => ({ id: findingId(failure.key), job, failure }));
  });
}

/** Makes these changes what later sweeps expect. Gives those that it could not, as another machine found them. */
export function approveChanges(snapshotDir: string, changes: Change[]): Change[] {
  const store = new SnapshotStore(snapshotDir);
  return changes.filter(({ id, job, failure }) => {
    const snapshots = store.of(job);
    return !(failure.check === 'visual' ? snapshots.approveLatestImage() : approveLoss(snapshots, id));
  });
}

function approveLoss(snapshots: Snapshots, id: string): boolean {
  const lost = [...losses(snapshots.goneParts)].filter(([part]) => findingId(keyOfLoss(part)) === id);
  snapshots.knownParts = without(
    snapshots.knownParts,
    lost.flatMap(([, parts]) => parts),
  );
  return lost.length > 0;
}
