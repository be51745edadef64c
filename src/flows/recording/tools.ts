import { z } from 'zod';
import { Refusal, type Tool, tool } from '../../agent/tool.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import type { Recorder } from './recorder.ts';

// The system prompt describes a step. As a schema it would be several times as long, and its errors less clear.
const step = z.looseObject({});
const reason = z.string().trim().min(1).max(1000);

export function recorderTools(recorder: Recorder): Tool[] {
  return [
    lookTool(recorder),
    tool(
      'act',
      'Runs steps in order, keeps those that work, and stops at the first that fails. Then it shows the page.',
      {
        steps: z.array(step).min(1).max(200),
        afterwards: z.boolean().optional().describe('True if these steps are the clean-up.'),
      },
      ({ steps, afterwards = false }) => recorder.act(steps, afterwards),
    ),
    tool('restart', 'Starts again in a clean session, with no steps but the opening goto, and no clean-up.', {}, () =>
      recorder.restart(),
    ),
    tool(
      'finish',
      "Has the runner replay and prove the recording, and gives the runner's verdict. It can take some minutes.",
      {
        failing: step.optional().describe('One last step that should work, and does not because the app is at fault.'),
        answerOnly: reason.optional().describe('Why the flow sends a write, yet has nothing that it could read back.'),
      },
      (input) => recorder.finish(input),
    ),
    tool('give_up', 'Ends the attempt with no recording.', { reason }, (input) => recorder.giveUp(input.reason)),
  ].map(onLivePage);
}

export function lookTool(browser: { look(find?: string): Promise<string> }): Tool {
  return tool(
    'look',
    'Shows the page, with a ref for each element. Long lists are folded.',
    { find: z.string().max(200).optional().describe('Show only the parts that hold this text, or have this role.') },
    ({ find }) => browser.look(find || undefined),
  );
}

/** A page may be replaced in the middle of a call, which is no reason to end the attempt. */
export function onLivePage(given: Tool): Tool {
  const refuse = (error: unknown): never => {
    const hasChanged = !isBug(error) && /context was destroyed|frame was detached/i.test(messageOf(error));
    throw hasChanged ? new Refusal('The page changed just then. Call look.') : error;
  };
  return { ...given, call: (input) => Promise.try(given.call, input).catch(refuse) };
}
