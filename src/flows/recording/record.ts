import { Refusal } from '../../agent/tool.ts';
import type { ClaudeListener } from '../../agent/tool-run.ts';
import { replaceFile } from '../../system/files.ts';
import type { FlowContext } from '../context.ts';
import { recordingYaml } from '../files/recording-file.ts';
import { isAction, type Step } from '../files/steps.ts';
import { askClaude, type ClaudeResult } from './ask-claude.ts';
import { recordPrompt } from './prompts.ts';
import type { RecordingTask } from './recorder.ts';

/** Has claude record the flow's text, continuing from the `known` steps if there are any. Only a proved recording is written. */
export function record(
  context: FlowContext,
  known: Step[] | undefined,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const { flow, store, policy } = context;
  const task: RecordingTask = {
    first: known ?? [{ goto: flow.start ?? '/' }],
    recordingOf(draft, isComplete) {
      if (!isComplete && draft.steps.at(-1)?.optional)
        throw new Refusal('The failing step cannot be optional, because an optional step is skipped and never fails.');
      const dropped = policy.criteriaOf && droppedExpectation(known ?? [], draft.steps);
      if (dropped)
        throw new Refusal(`This criterion was not met before, so it still has to expect ${JSON.stringify(dropped)}.`);
      return { ...draft, source: flow.text?.hash, as: flow.text?.settings.as };
    },
    keep(result) {
      if (result.kind === 'proved') replaceFile(flow.recordingFile, recordingYaml(result.recording));
      if (result.kind !== 'gave-up')
        store.incomplete = result.kind === 'failing' ? recordingYaml(result.recording) : undefined;
    },
  };
  return askClaude(context, task, (start) => recordPrompt(context, known ?? [], start), listener);
}

/** The first expectation of `before` that `after` lacks, or has out of order. `after` may have further ones. */
function droppedExpectation(before: Step[], after: Step[]): Step | undefined {
  const expected = (steps: Step[]): Step[] => steps.flatMap(({ timeout: _, ...step }) => (isAction(step) ? [] : step));
  const rest = expected(after);
  return expected(before).find(
    (step) => rest.splice(0, rest.findIndex((one) => Bun.deepEquals(one, step)) + 1).length === 0,
  );
}
