// Every tool through which claude sees or uses the app in a browser.
import { z } from 'zod';
import { block } from '../../agent/prompt.ts';
import { Refusal, type Tool, tool } from '../../agent/tool.ts';
import type { Config } from '../../config/resolve.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { shortList } from '../../system/text.ts';
import { mistakeInRole } from '../files/written-flow.ts';
import type { FlowRecorder } from '../recording/recorder.ts';
import type { Viewer } from '../viewing/viewer.ts';

// Accepts any object. The system prompt describes a step: a schema would be much longer, and give worse errors.
const step = z.looseObject({});
const reason = z.string().trim().min(1).max(1000);

/** The tools with which claude records or repairs a flow. They can change the app's data. */
export function recordingTools(recorder: FlowRecorder): Tool[] {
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
        answerOnly: reason.optional().describe("Why one of the flow's writes stores nothing that could be read back."),
      },
      (input) => recorder.finish(input),
    ),
    tool('give_up', 'Gives up on this flow. No recording is saved.', { reason }, (input) =>
      recorder.giveUp(input.reason),
    ),
  ].map(survivingNavigation);
}

/** The tools with which claude browses the app in `learn` and `fix`. Requests that change data are blocked. */
export function viewingTools(viewer: Viewer, config: Config): Tool[] {
  const place = { route: z.string().max(500), as: z.string().optional() };
  const open = tool('open', 'Opens a page of the app, and shows it.', place, async (input) => {
    const mistake = mistakeInRole(input.as, config);
    if (mistake) throw new Refusal(mistake);
    const problem = await viewer.open(input);
    return `${problem ? `It ${problem}.\n` : ''}${await viewer.look()}`;
  });
  const ref = z.string().regex(/^\w+$/);
  const press = tool('press', 'Clicks an element of the open page, and shows the page.', { ref }, async (input) => {
    const blocked = await viewer.press(input.ref);
    const remark = `The requests that the click sent were blocked (${shortList(blocked)}), so the page may wait or show an error. Open a page to go on.\n`;
    return `${blocked.length > 0 ? remark : ''}${await viewer.look()}`;
  });
  return [open, lookTool(viewer), press].map(survivingNavigation);
}

export function screenshotTool(viewer: Viewer): Tool {
  const screenshot = tool('screenshot', 'Shows a picture of the open page.', {}, async () => {
    const image = await viewer.screenshot();
    if (!image) throw new Refusal('No screenshot of the open page could be taken.');
    return { text: 'The open page.', image };
  });
  return survivingNavigation(screenshot);
}

/** The tool that shows claude pages captured earlier, as in a review. `onSeen` gets the page's 1-based number. */
export function seeTool(
  pages: { label: string; text: string; image: Buffer }[],
  onSeen: (screen: number) => void,
): Tool {
  const screen = z.int().min(1).max(pages.length);
  return tool('see', 'Shows a screen: a screenshot, and its text.', { screen }, (input) => {
    const { label, text, image } = pages[input.screen - 1] as (typeof pages)[number];
    onSeen(input.screen);
    return { text: `${label}\n${block('page', text)}`, image };
  });
}

function lookTool(browser: { look(find?: string): Promise<string> }): Tool {
  return tool(
    'look',
    'Shows the page, with a ref for each element. Long lists are folded.',
    { find: z.string().max(200).optional().describe('Show only the parts that hold this text, or have this role.') },
    ({ find }) => browser.look(find || undefined),
  );
}

/** Wraps a tool so that a navigation during a call tells claude to look again, instead of ending the attempt. */
export function survivingNavigation(given: Tool): Tool {
  const refuse = (error: unknown): never => {
    const hasNavigated = !isBug(error) && /context was destroyed|frame was detached/i.test(messageOf(error));
    throw hasNavigated ? new Refusal('The page changed during this call. Call look.') : error;
  };
  return { ...given, call: (input) => Promise.try(given.call, input).catch(refuse) };
}
