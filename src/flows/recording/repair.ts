import { Refusal } from '../../agent/tool.ts';
import type { ClaudeListener } from '../../agent/tool-run.ts';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { revisedYaml } from '../files/recording-file.ts';
import { isAction, type Step } from '../files/steps.ts';
import { whyFailed } from '../proof/prove.ts';
import type { Replay } from '../replay/replay.ts';
import { askClaude, type ClaudeResult } from './ask-claude.ts';
import { repairPrompt } from './prompts.ts';
import type { RecordingTask } from './recorder.ts';

/** Has claude fix the actions of a recording, given its `failed` replay. A proved repair is kept in the state folder. */
export function repair(
  context: FlowContext,
  old: Recording,
  failed: Replay,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const { flow, store } = context;
  const yaml = flow.recordingYaml ?? '';
  const task: RecordingTask = {
    first: failed.steps.filter(({ error }) => !error).map(({ step }) => step),
    recordingOf({ steps, afterwards, answerOnly }, isComplete) {
      const change = changedExpectation(old.steps, steps, isComplete);
      if (change) throw new Refusal(`A repair may change actions, but not expectations. ${change}`);
      const typed = typedExpectation(old.steps, steps);
      if (typed)
        throw new Refusal(
          `A repair may not type ${JSON.stringify(typed)}: the flow expects the app to produce that text.`,
        );
      if (answerOnly && !old.answerOnly) throw new Refusal('A repair cannot add answerOnly.');
      return { ...old, steps, afterwards: afterwards.length > 0 ? afterwards : old.afterwards };
    },
    keep(result) {
      if (result.kind === 'proved') store.keepRepair(flow.recordingFile, yaml, revisedYaml(yaml, result.recording));
    },
  };
  return askClaude(context, task, (start) => repairPrompt(context, old, `${whyFailed(failed, old)}`, start), listener);
}

/** A message about the first expectation that a repair changes. Unless `isComplete`, `after` may end early. */
export function changedExpectation(before: Step[], after: Step[], isComplete: boolean): string | undefined {
  // A download is expected too, whichever action leads to it. What is remembered is part of a later expectation.
  const expected = (steps: Step[]): Step[] =>
    steps.flatMap(({ for: _, ...step }) => (!isAction(step) ? step : step.download ? { download: true } : []));
  const [old, now] = [expected(before), expected(after)];
  const index = now.findIndex((step, position) => !Bun.deepEquals(step, old[position]));
  const [oldStep, newStep] = [old, now].map((steps) => JSON.stringify(steps[index < 0 ? now.length : index]));
  if (index >= 0)
    return oldStep
      ? `Your repair changes the expectation ${oldStep} to ${newStep}.`
      : `Your repair adds the expectation ${newStep}.`;
  return isComplete && oldStep ? `Your repair removes the expectation ${oldStep}.` : undefined;
}

/** An expected text that the repair types but the old steps did not. That could make a broken app pass. */
function typedExpectation(before: Step[], after: Step[]): string | undefined {
  const types = (steps: Step[], text: string): boolean =>
    steps.some(({ fill, value }) => fill && value?.includes(text));
  const expected = before.flatMap(({ expect, value }) => (expect === 'text' ? `${value}` : []));
  // Ignore texts of up to three characters, such as a count, which appear in typed values by chance.
  return expected.find((text) => text.length > 3 && types(after, text) && !types(before, text));
}
