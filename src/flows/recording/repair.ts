import { Refusal } from '../../agent/tool.ts';
import type { ClaudeListener } from '../../agent/tool-run.ts';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { revisedYaml } from '../files/recording-file.ts';
import type { Step } from '../files/steps.ts';
import { whyFailed } from '../proof/prove.ts';
import type { Replay } from '../replay/replay.ts';
import { askClaude, type ClaudeResult } from './ask-claude.ts';
import { repairPrompt } from './prompts.ts';
import type { Assignment } from './recorder.ts';

/** Has claude mend the actions of a recording, given its `failed` replay. A proved repair is kept in the state folder. */
export function repair(
  context: FlowContext,
  old: Recording,
  failed: Replay,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const { flow, store } = context;
  const yaml = flow.recordingYaml ?? '';
  const assignment: Assignment = {
    first: failed.steps.filter(({ error }) => !error).map(({ step }) => step),
    recordingOf({ steps, afterwards, answerOnly }, isComplete) {
      const change = changedExpectation(old.steps, steps, isComplete);
      if (change) throw new Refusal(`A repair may change actions, but no expectation. ${change}`);
      const typed = typedExpectation(old.steps, steps);
      if (typed)
        throw new Refusal(`A repair may not type ${JSON.stringify(typed)}, which the app has to come up with.`);
      if (answerOnly && !old.answerOnly) throw new Refusal('A repair cannot add answerOnly.');
      return { ...old, steps, afterwards: afterwards.length > 0 ? afterwards : old.afterwards };
    },
    keep(ending) {
      if (ending.kind === 'proved') store.keepRepair(flow.recordingFile, yaml, revisedYaml(yaml, ending.recording));
    },
  };
  return askClaude(
    context,
    assignment,
    (start) => repairPrompt(context, old, `${whyFailed(failed, old)}`, start),
    listener,
  );
}

/** The first difference between what two lists of steps expect. Unless `isComplete`, the second may end early. */
export function changedExpectation(before: Step[], after: Step[], isComplete: boolean): string | undefined {
  // A download is expected too, whichever action leads to it.
  const expected = (steps: Step[]): Step[] =>
    steps.flatMap(({ for: _, ...step }) => (step.expect ? step : step.download ? { download: true } : []));
  const [old, now] = [expected(before), expected(after)];
  const index = now.findIndex((step, position) => !Bun.deepEquals(step, old[position]));
  const [was, is] = [old, now].map((steps) => JSON.stringify(steps[index < 0 ? now.length : index]));
  if (index >= 0) return was ? `Where it expected ${was}, it now expects ${is}.` : `It did not expect ${is}.`;
  return isComplete && was ? `It no longer expects ${was}.` : undefined;
}

/** An expected text that the new actions type, and the old ones did not. */
function typedExpectation(before: Step[], after: Step[]): string | undefined {
  const types = (steps: Step[], text: string): boolean =>
    steps.some(({ fill, value }) => fill && value?.includes(text));
  const expected = before.flatMap(({ expect, value }) => (expect === 'text' ? `${value}` : []));
  // A short text, such as a count, is part of too many others.
  return expected.find((text) => text.length > 3 && types(after, text) && !types(before, text));
}
