import type { Job } from '../results/job.ts';
import type { Run } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import type { EventRecorder } from '../sweep/event-recorder.ts';
import type { Versions } from './version.ts';

export interface CompareOptions {
  /** Gets each job's result, and the incidents on either version. */
  recorder: EventRecorder;
  /** Ends the comparison at the first error. */
  bail?: boolean;
}

/**
 * Does the same to both versions for each job, and records where they differ. Rejects with a `SetupError` if a reset
 * fails, or if the versions hold different data.
 */
export function compareJobs(_run: Run, _jobs: Job[], _versions: Versions, _options: CompareOptions): Promise<RunEnd> {
  throw new Error('compareJobs is being written.');
}
