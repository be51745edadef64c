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
  noteClaudeWasAsked,
  readStored,
  report,
  whyClaudeStopped,
} from './attempt.ts';
import { type JudgedReplay, judgedReplay } from './judged-replay.ts';
import { withNote } from './verdict.ts';

/** Has claude record a flow that has no up-to-date recording, and then replays the new recording. */
export async function recordFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, policy, noClaude, isAlone } = attempt;
  const incomplete = policy.mode === 'record' ? undefined : incompleteRecording(attempt);
  const failed = incomplete && (await replayIfFailing(attempt, incomplete));
  if (failed && (noClaude || !shouldAskClaudeAgain(attempt, incomplete, failed))) return reportFault(attempt, failed);

  if (noClaude) {
    const outdated = flow.recordingYaml
      ? "The flow's text has changed since it was recorded"
      : 'The flow has no recording';
    const lack = incomplete ? "The flow's recording is incomplete" : outdated;
    const remedy = policy.criteriaOf ? '' : ` Run: claude-runner record ${flow.name}`;
    return { outcome: skipped('not-recorded', `${lack}, and ${noClaude}.${remedy}`) };
  }
  if (!isAlone) return { outcome: { kind: 'deferred' } };

  const { record } = await import('../recording/record.ts');
  const result = await record(inChrome(attempt), incomplete?.steps, attempt);
  if (result.kind !== 'unfinished') noteClaudeWasAsked(attempt);
  if (result.kind === 'gave-up' || result.kind === 'unfinished') {
    const outcome = skipped('not-recorded', whyClaudeStopped(result));
    // A criterion that has failed keeps failing until a replay passes, even if claude gives up on it.
    return failed && policy.criteriaOf ? reportFault(attempt, failed) : { outcome };
  }
  const { recording } = result;
  if (result.kind === 'failing') {
    const confirmed = await replayIfFailing(attempt, recording);
    if (confirmed) return reportFault(attempt, confirmed);
    return {
      outcome: skipped(
        'not-recorded',
        'claude stopped recording at a step that failed, but that step passed in a replay. The app may be flaky there.',
      ),
    };
  }
  // Later attempts, and the jobs in other browsers and on other devices, use the new recording too.
  Object.assign(flow, { recording, recordingYaml: recordingYaml(recording), isNewlyRecorded: true });
  return report(attempt, await judgedReplay(attempt, recording));
}

/** Replays as much of the flow as has been recorded, with no proof and no repair. */
export async function replayRecorded(attempt: FlowAttempt): Promise<FlowReport> {
  const recording = attempt.flow.recording ?? incompleteRecording(attempt);
  if (!recording) return { outcome: skipped('not-recorded', 'The flow has no recording.') };
  return report(attempt, await judgedReplay(attempt, recording));
}

/** The steps up to the one at which claude found the app to fail, if they are of the flow's current text. */
function incompleteRecording({ flow, store }: FlowAttempt): Recording | undefined {
  const stored = readStored(store.incomplete);
  return stored?.source === flow.text?.hash ? stored : undefined;
}

/** Replays an incomplete recording. Returns the replay if a step still fails, and otherwise undefined. */
async function replayIfFailing(attempt: FlowAttempt, recording: Recording): Promise<JudgedReplay | undefined> {
  const judged = await judgedReplay(attempt, recording);
  return failedStep(judged.replay.steps) && judged;
}

function reportFault(attempt: FlowAttempt, judged: JudgedReplay): FlowReport {
  const state = 'claude could record the flow only up to the failing step. It records the rest once that step works.';
  const remedy = attempt.policy.criteriaOf
    ? 'If the step is wrong, correct the criterion, or review with --fresh.'
    : `If the step is wrong, run: claude-runner record ${attempt.flow.name}`;
  return report(attempt, judged, withNote(judged.verdict, state, remedy));
}

/**
 * Whether claude should look at an incomplete recording again, because an action cannot find its element. The last step
 * is expected to fail, so it does not count. In a criterion it does: claude had to guess the name of an element that did
 * not exist, and new commits may have added that element under another name.
 */
function shouldAskClaudeAgain(attempt: FlowAttempt, { steps }: Recording, judged: JudgedReplay): boolean {
  if (!needsRepair(judged)) return false;
  if (attempt.policy.criteriaOf) return mayAskClaudeAgain(attempt);
  return failedStep(judged.replay.steps)?.step !== steps.at(-1);
}
