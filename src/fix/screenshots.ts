import type { Attachment } from '../results/job.ts';
import { newToken } from '../scheduler/worker.ts';
import { ArtifactStore } from '../state/artifacts.ts';
import type { FixContext } from './context.ts';
import type { Observation } from './proof/observation.ts';

/** Stores a job's screenshot for the report. */
export function keepScreenshot(
  { state }: FixContext,
  name: 'before' | 'after',
  job?: Observation,
): Attachment | undefined {
  return new ArtifactStore(state).attach(newToken(), name, 'jpg', job?.screenshot)[0];
}
