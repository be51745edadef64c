import { BrowserError } from '../../browser/browser-error.ts';
import type { Tab } from '../../browser/page/tab.ts';
import { isLocal } from '../../config/dev-command.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { plural } from '../../system/text.ts';
import { abortable, within } from '../../system/waiting.ts';
import { describeStep, describeTarget } from '../files/describe.ts';
import { filledIn } from '../files/placeholders.ts';
import { functionOf } from '../files/step-rules.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { targetOf } from '../files/steps.ts';
import { runFunction } from '../functions/run-function.ts';
import { whyLinkIsDisabled } from '../mail/open-mail.ts';
import { searchLists } from '../widgets/virtual-lists.ts';
import { confirm } from './actions/confirm.ts';
import { isPlain, perform } from './actions/perform.ts';
import { reasonIn } from './actions/reason.ts';
import type { Effect } from './actions/watch.ts';
import { whyDownloadFailed } from './downloads.ts';
import { locate } from './locate.ts';
import type { Player } from './player.ts';
import { cannot, type StepError, type StepOutcome } from './step-outcome.ts';
import { QUIET, STEP_TIMEOUT } from './waits.ts';

const FUNCTION_TIMEOUT = 30_000;

/** Plays a step that acts on an element, or calls a function. */
export async function playAction(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  const askIfPlain = (): Promise<boolean> => player.waits.answered(isPlain(filledIn(step, player), player.tab.page));
  const wasPlain = await askIfPlain();
  for (const target of wasPlain ? [] : [targetOf(step), step.to]) {
    const missing = target && (await waitForElement(target, step, player, timeout));
    if (missing) return step.optional && missing.kind === 'missing' ? 'skipped' : missing;
  }
  const { tab, tabs, writes, waits, context } = player;
  const url = tab.page.url();
  const isElsewhere = isOnOtherSite(url, context.config) && !isLocal(url);
  if (isElsewhere) return cannot(step, `${new URL(url).origin} is neither the app nor listed in testData`);

  const { pages } = writes;
  writes.step = step;
  const plain = wasPlain || (await askIfPlain());
  const done = await (step.run ? callFunction(step.run, step, player) : act(step, plain, player, timeout));
  if (typeof done === 'string' && !tab.page.isClosed()) return cannot(step, done);
  const lacking = await waits.until(timeout, async () => {
    if (step.opens && !tabs.effects.popup) return 'no popup opened';
    if (step.download && !tabs.effects.download) return 'no download began';
    return step.closes && !tab.page.isClosed() ? 'the popup stayed open' : undefined;
  });
  const problem = lacking ?? (await whyDownloadFailed(step, player));
  if (problem) return ranBut(step, problem);
  if (step.opens && tabs.effects.popup) tabs.enter(tabs.effects.popup);
  // No wait after typing: the next step waits for its own element anyway.
  const settled = step.fill ? undefined : waits.forPage(QUIET.afterAction);
  const [, noEffect] = await Promise.all([settled, typeof done === 'object' && confirm(step, done, player, timeout)]);
  if (noEffect) return ranBut(step, noEffect);
  if (writes.pages > pages && context.config.flows.waitAfterLoad > 0) await waits.forNewPage(QUIET.afterAction);
  return 'passed';
}

function ranBut(step: Step, problem: string): StepError {
  return { kind: 'expectation', message: `The step "${describeStep(step)}" ran, but ${problem}.` };
}

/** Returns an error if the step's element does not appear, or matches several times. */
export async function waitForElement(
  target: ElementQuery,
  step: Step,
  player: Player,
  timeout: number,
): Promise<StepError | undefined> {
  const filled = filledIn(target, player);
  let count = 0;
  const look = async ({ page }: Tab): Promise<string | undefined> => {
    count = await locate(page, filled, { mayBeHidden: Boolean(step.upload) }).count();
    return count === 1 ? undefined : count === 0 ? 'there is none' : `${plural(count, 'element')} match`;
  };
  // An optional step is for a banner. Looking through a list for it would only cost time.
  const search = async (): Promise<boolean> =>
    count === 0 &&
    !step.optional &&
    (await searchLists(filled, player, async () => !(await look(player.tab)))) === 'found';
  const wrong = await player.waits.until(timeout, look, search);
  if (!wrong) return undefined;
  return { kind: count > 1 ? 'ambiguous' : 'missing', message: `Looked for ${describeTarget(target)}, but ${wrong}.` };
}

/** Performs the step's action. Returns the reason if it failed, or else the effect that is still to be confirmed. */
async function act(
  step: Step,
  isPlain: boolean,
  player: Player,
  timeout: number,
): Promise<string | Effect | undefined> {
  const { tab } = player;
  const filled = filledIn(step, player);
  const element = locate(tab.page, targetOf(filled) ?? {}, { mayBeHidden: Boolean(step.upload) });
  const disabled = step.hover ? undefined : await player.waits.answered(whyLinkIsDisabled(element));
  if (disabled) return disabled;
  const action = { step: filled, element, isPlain, player, timeout: Math.max(timeout, STEP_TIMEOUT) };
  const acting = perform(action).catch((error: unknown) => {
    if (isBug(error) || error instanceof BrowserError) throw error;
    // "action done" in Playwright's log: the action worked, and the timeout hit while the next page was loading.
    return / action done/.test(messageOf(error)) ? undefined : reasonIn(messageOf(error));
  });
  return unlessHung(acting, player);
}

/** Keys, the mouse and calls on a handle have no timeout, so the page is asked now and then whether it still answers. */
async function unlessHung<Value>(acting: Promise<Value>, { tab, waits, context }: Player): Promise<Value> {
  const ended = acting.then(() => true);
  while (!(await abortable(within(STEP_TIMEOUT, ended), context.signal)))
    // The call fails if the page navigates.
    await waits.answered(Promise.race([ended, tab.evaluate('0').catch(() => {})]));
  return acting;
}

function callFunction(run: string, step: Step, { tab, unique, context }: Player): Promise<string | undefined> {
  return runFunction(
    { ...functionOf(run, context.policy.dir), unique },
    tab.page,
    step.timeout ?? FUNCTION_TIMEOUT,
    context,
  );
}
