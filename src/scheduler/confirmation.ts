// A flow that fails is replayed once more, alone and with a trace. This file decides what the two replays add up to.
//
// | The first replay failed | The second passes         | It fails the same way | It ends in another way |
// | ----------------------- | ------------------------- | --------------------- | ---------------------- |
// | Beside other flows      | A flaky pass              | The second counts     | The second counts      |
// | Alone                   | The first counts, flaky   | The second counts     | The first counts       |
//
// With `retries`, or after an outage, the scheduler's usual rules apply in place of the second row.

import { isError } from '../results/failure.ts';
import type { Attachment, JobResult } from '../results/job.ts';
import { isPass, type OutcomeOf } from '../results/outcome.ts';
import { shortList } from '../system/text.ts';
import { type FailedReplay, firstErrorIn, resultOf, type Task, type Verdict } from './task.ts';

/** The result to record for a job whose last attempt ended in `verdict`. */
export function confirmedResultOf(task: Task, verdict: Verdict): JobResult {
  const result = resultOf(task, verdict);
  const { firstFailure: first, outcomes } = task;
  // A failure that was followed by an outage may have been the start of that outage.
  const position = first ? outcomes.indexOf(first.outcome) : -1;
  const wasOutage = position < 0 || outcomes.slice(position).some(({ kind }) => kind === 'incident');
  if (!first || first.outcome === verdict || wasOutage) return result;

  const { outcome, beside } = first;
  if (outcome.kind === 'checked' && failsLike(outcome, verdict)) return result;
  if (outcome.kind === 'checked' && task.isConfirming && beside.length === 0) {
    const kept = resultOf({ ...task, latest: first }, outcome);
    if (isPass(verdict)) return withNote({ ...kept, flaky: true }, 'A second replay passed, so the fault is flaky.');
    // The second replay may have tripped over data that the first one left.
    return withNote(kept, `A second replay ended in another way: ${result.errors[0]}`);
  }

  if (outcome.kind === 'deferred' && !result.flaky) return result;
  const withEvidence = { ...result, attachments: [...(result.attachments ?? []), ...evidenceOf(first)] };
  const error = firstErrorIn(outcome);
  if (result.status !== 'passed') return withNote(withEvidence, `The first replay failed with: ${error}`);
  const advice = `It failed beside ${shortList(beside)}, and passed alone. If they share data, give them the same \`lock\`.`;
  return { ...withEvidence, flaky: true, firstError: beside.length > 0 ? `${error} ${advice}` : error };
}

/** Whether `second` has every error of `first`. */
function failsLike(first: OutcomeOf<'checked'>, second: Verdict): boolean {
  const keys = second.kind === 'checked' ? second.checks.failures.filter(isError).map(({ key }) => key) : [];
  return first.checks.failures.filter(isError).every(({ key }) => keys.includes(key));
}

function evidenceOf({ attachments = [] }: FailedReplay): Attachment[] {
  return attachments
    .filter(({ name }) => name === 'screenshot' || name === 'evidence')
    .map((attachment) => ({ ...attachment, name: `first-${attachment.name}` }));
}

function withNote(result: JobResult, sentence: string): JobResult {
  return { ...result, note: [result.note, sentence].filter(Boolean).join(' ') };
}
