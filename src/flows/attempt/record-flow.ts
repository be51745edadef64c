import { skipped } from '../../results/outcome.ts';
import type { Recording } from '../files/flow.ts';
import { recordingYaml } from '../files/recording-file.ts';
import { failedStep } from '../replay/replay.ts';
import {
  type FlowAttempt,
  type FlowReport,
  inChrome,
  mayAskClaudeAgain,
  needsRepair,
  noteLook,
  readStored,
  report,
  whyNot,
} from './flow-attempt.ts';
import { type JudgedReplay, judgedReplay } from './judged-replay.ts';
import { withNote } from './verdict.ts';

/** For a flow that has no recording of its text. */
export async function recordFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, store, policy, noClaude, isAlone } = attempt;
  const stored = policy.mode === 'record' ? undefined : readStored(store.incomplete);
  const incomplete = stored?.source === flow.text?.hash ? stored : undefined;
  const failed = incomplete && (await replayIfFailing(attempt, incomplete));
  if (failed && (noClaude || !isWorthAnotherLook(attempt, incomplete, failed))) return reportFault(attempt, failed);

  if (noClaude) {
    const outdated = flow.recordingYaml ? 'Its text has changed since it was recorded' : 'It has no recording';
    const lack = incomplete ? 'Its recording is incomplete' : outdated;
    const remedy = policy.criteriaOf ? '' : ` Run: claude-runner record ${flow.name}`;
    return { outcome: skipped('not-recorded', `${lack}, and ${noClaude}.${remedy}`) };
  }
  if (!isAlone) return { outcome: { kind: 'deferred' } };

  const { record } = await import('../recording/record.ts');
  const result = await record(inChrome(attempt), incomplete?.steps, attempt);
  if (result.kind !== 'unfinished') noteLook(attempt);
  if (result.kind === 'gave-up' || result.kind === 'unfinished') {
    const outcome = skipped('not-recorded', whyNot(result));
    // A criterion that is not met stays so until the runner has seen it pass.
    return failed && policy.criteriaOf ? reportFault(attempt, failed) : { outcome };
  }
  const { recording } = result;
  if (result.kind === 'failing') {
    const confirmed = await replayIfFailing(attempt, recording);
    if (confirmed) return reportFault(attempt, confirmed);
    return { outcome: skipped('not-recorded', 'The step at which its recording stopped fails only sometimes.') };
  }
  // The flow's later attempts, and its other targets, need it too.
  Object.assign(flow, { recording, recordingYaml: recordingYaml(recording), isNewlyRecorded: true });
  return report(attempt, await judgedReplay(attempt, recording));
}

/** Undefined if the last step of the incomplete recording works by now. */
async function replayIfFailing(attempt: FlowAttempt, recording: Recording): Promise<JudgedReplay | undefined> {
  const judged = await judgedReplay(attempt, recording);
  return failedStep(judged.replay.steps) && judged;
}

function reportFault(attempt: FlowAttempt, judged: JudgedReplay): FlowReport {
  const state = 'claude could record it only as far as this fault, and records the rest once the step works.';
  const remedy = attempt.policy.criteriaOf
    ? 'If the step is wrong, correct the criterion, or review with --fresh.'
    : `If the step is wrong, run: claude-runner record ${attempt.flow.name}`;
  return report(attempt, judged, withNote(judged.verdict, state, remedy));
}

/**
 * Whether an action has lost its element. The last step's never had one, but for a criterion it was a guess at a name,
 * and new commits may have added the element under another.
 */
function isWorthAnotherLook(attempt: FlowAttempt, { steps }: Recording, judged: JudgedReplay): boolean {
  if (!needsRepair(judged)) return false;
  if (attempt.policy.criteriaOf) return mayAskClaudeAgain(attempt);
  return failedStep(judged.replay.steps)?.step !== steps.at(-1);
}
