import { isLocal } from '../../config/dev-command.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { plural } from '../../system/text.ts';
import { abortable } from '../../system/waiting.ts';
import { describeStep, describeTarget } from '../files/describe.ts';
import { filledIn } from '../files/placeholders.ts';
import { functionOf, uploadDirs } from '../files/step-rules.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { targetOf } from '../files/steps.ts';
import { runFunction } from '../functions/run-function.ts';
import { whyLinkIsDisabled } from '../mail/open-mail.ts';
import { perform, reasonIn } from './actions.ts';
import { whyDownloadFailed } from './downloads.ts';
import { locate } from './locate.ts';
import type { Player } from './player.ts';
import { cannot, type StepError, type StepOutcome } from './step-outcome.ts';
import { QUIET, STEP_TIMEOUT } from './waits.ts';

const FUNCTION_TIMEOUT = 30_000;

/** Plays a step that acts on an element, or calls a function. */
export async function playAction(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  for (const target of [targetOf(step), step.to]) {
    const missing = target && (await waitForElement(target, step, player, timeout));
    if (missing) return step.optional && missing.kind === 'missing' ? 'skipped' : missing;
  }
  const { tab, tabs, writes, waits, context } = player;
  const url = tab.page.url();
  const isElsewhere = isOnOtherSite(url, context.config) && !isLocal(url);
  if (isElsewhere) return cannot(step, `${new URL(url).origin} is neither the app nor listed in testData`);

  const { pages } = writes;
  writes.step = step;
  const reason = await (step.run ? callFunction(step.run, step, player) : act(step, player, timeout));
  if (reason && !tab.page.isClosed()) return cannot(step, reason);
  const lacking = await waits.until(timeout, async () => {
    if (step.opens && !tabs.effects.popup) return 'no popup opened';
    if (step.download && !tabs.effects.download) return 'no download began';
    return step.closes && !tab.page.isClosed() ? 'the popup stayed open' : undefined;
  });
  const problem = lacking ?? (await whyDownloadFailed(step, player));
  if (problem) return { kind: 'expectation', message: `The step "${describeStep(step)}" ran, but ${problem}.` };
  if (step.opens && tabs.effects.popup) tabs.enter(tabs.effects.popup);
  // No wait after typing: the next step waits for its own element anyway.
  if (!step.fill) await waits.forPage(QUIET.afterAction);
  if (writes.pages > pages && context.config.flows.waitAfterLoad > 0) await waits.forNewPage(QUIET.afterAction);
  return 'passed';
}

/** Returns an error if the step's element does not appear, or matches several times. */
export async function waitForElement(
  target: ElementQuery,
  step: Step,
  player: Player,
  timeout: number,
): Promise<StepError | undefined> {
  let count = 0;
  const wrong = await player.waits.until(timeout, async ({ page }) => {
    count = await locate(page, filledIn(target, player), { mayBeHidden: Boolean(step.upload) }).count();
    return count === 1 ? undefined : count === 0 ? 'there is none' : `${plural(count, 'element')} match`;
  });
  if (!wrong) return undefined;
  return { kind: count > 1 ? 'ambiguous' : 'missing', message: `Looked for ${describeTarget(target)}, but ${wrong}.` };
}

/** Performs the step's action. Returns the reason if it failed. */
async function act(step: Step, player: Player, timeout: number): Promise<string | undefined> {
  const { tab, context } = player;
  const filled = filledIn(step, player);
  const element = locate(tab.page, targetOf(filled) ?? {}, { mayBeHidden: Boolean(step.upload) });
  const disabled = step.hover ? undefined : await player.waits.answered(whyLinkIsDisabled(element));
  if (disabled) return disabled;
  const dirs = uploadDirs(context.config, context.policy.dir);
  const acting = perform(filled, element, dirs, Math.max(timeout, STEP_TIMEOUT)).catch((error: unknown) => {
    if (isBug(error)) throw error;
    // "action done" in Playwright's log: the action worked, and the timeout hit while the next page was loading.
    return / action done/.test(messageOf(error)) ? undefined : reasonIn(messageOf(error));
  });
  return (await abortable(acting, context.signal)) ?? undefined;
}

function callFunction(run: string, step: Step, { tab, unique, context }: Player): Promise<string | undefined> {
  return runFunction(
    { ...functionOf(run, context.policy.dir), unique },
    tab.page,
    step.timeout ?? FUNCTION_TIMEOUT,
    context,
  );
}
