// An explored flow whose element is gone is learned again, and not repaired.
import { type Outcome, skipped } from '../../results/outcome.ts';
import type { Flow } from '../files/flow.ts';
import { usesUnique } from '../files/placeholders.ts';
import { targetOf } from '../files/steps.ts';
import type { PlayedStep } from '../replay/play-step.ts';

/** A skip if the step has failed for that reason. If the flow's own record is what is missing, that is a failure. */
export function outOfDate(
  { isExplored }: Flow,
  played?: PlayedStep,
): Extract<Outcome, { kind: 'skipped' }> | undefined {
  if (!isExplored || !played?.error) return undefined;
  const { step, error } = played;
  const isGone = error.kind === 'missing' || error.kind === 'ambiguous';
  // A record's row is remembered only after an expectation has found that record.
  const isStale = step.remember !== undefined || (isGone && !usesUnique({ ...targetOf(step), in: undefined }));
  if (!isStale) return undefined;
  return skipped('out-of-date', `Out of date. ${error.message} Run: claude-runner explore`);
}
