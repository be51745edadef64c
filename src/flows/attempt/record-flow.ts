import { skipped } from '../../results/outcome.ts';
import type { Recording } from '../files/flow.ts';
import { recordingYaml } from '../files/recording-file.ts';
import { failedStep } from '../replay/replay.ts';
import {
  type FlowAttempt,
  type FlowReport,
  inChrome,
  needsRepair,
  readStored,
  report,
  whyNot,
} from './flow-attempt.ts';
import { judgedReplay } from './judged-replay.ts';
import { withNote } from './verdict.ts';

/** For a flow that has no recording of its text. */
export async function recordFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, store, mode, noClaude, isAlone } = attempt;
  const stored = mode === 'record' ? undefined : readStored(store.incomplete);
  const incomplete = stored?.source === flow.text?.hash ? stored : undefined;
  const failure = incomplete && (await failureOfIncomplete(attempt, incomplete));
  if (failure) return failure;

  if (noClaude) {
    const outdated = flow.recordingYaml ? 'Its text has changed since it was recorded' : 'It has no recording';
    const lack = incomplete ? 'Its recording is incomplete' : outdated;
    return { outcome: skipped('not-recorded', `${lack}, and ${noClaude}. Run: claude-runner record ${flow.name}`) };
  }
  if (!isAlone) return { outcome: { kind: 'deferred' } };

  const { record } = await import('../recording/record.ts');
  const result = await record(inChrome(attempt), incomplete?.steps, attempt);
  if (result.kind === 'gave-up' || result.kind === 'unfinished')
    return { outcome: skipped('not-recorded', whyNot(result)) };
  const { recording } = result;
  if (result.kind === 'failing') {
    const isFlaky = {
      outcome: skipped('not-recorded', 'The step at which its recording stopped fails only sometimes.'),
    };
    return (await failureOfIncomplete(attempt, recording)) ?? isFlaky;
  }
  // The flow's later attempts, and its other targets, need it too.
  Object.assign(flow, { recording, recordingYaml: recordingYaml(recording), isNewlyRecorded: true });
  return report(attempt, await judgedReplay(attempt, recording));
}

/** Undefined if claude should go on with it: its last step works by now, or an earlier one has lost its element. */
async function failureOfIncomplete(attempt: FlowAttempt, recording: Recording): Promise<FlowReport | undefined> {
  const judged = await judgedReplay(attempt, recording);
  const failed = failedStep(judged.replay.steps);
  const isOutdated = needsRepair(judged) && failed?.step !== recording.steps.at(-1);
  if (!failed || (isOutdated && !attempt.noClaude)) return undefined;
  const state = 'claude could record it only as far as this fault, and records the rest once the step works.';
  const remedy = `If the step is wrong, run: claude-runner record ${attempt.flow.name}`;
  return report(attempt, judged, withNote(judged.verdict, state, remedy));
}
