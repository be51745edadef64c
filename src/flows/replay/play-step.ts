import { errorCodeIn, obstacleToOpening } from '../../browser/page/navigation.ts';
import { isLocal } from '../../config/dev-command.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { duration, plural } from '../../system/text.ts';
import { abortable, within } from '../../system/waiting.ts';
import { Interruption } from '../context.ts';
import { describeExpectation, describeStep, describeTarget } from '../files/describe.ts';
import { filledIn } from '../files/placeholders.ts';
import { addressOf, functionOf, uploadDirs } from '../files/step-rules.ts';
import type { ElementQuery, Step } from '../files/steps.ts';
import { expectsNothing, isNavigation, targetOf } from '../files/steps.ts';
import { runFunction } from '../functions/run-function.ts';
import { perform, reasonIn } from './actions.ts';
import { differenceFrom } from './expectations.ts';
import { locate } from './locate.ts';
import type { Player } from './player.ts';
import type { SideEffects } from './tabs.ts';

/** A step of a recording, with the result of playing it. */
export interface PlayedStep {
  step: Step;
  status: 'passed' | 'failed' | 'skipped';
  error?: StepError;
  /** The writes that the step sent, such as `POST /orders`. A write that the page sends late is added when it comes. */
  writes: string[];
  /** The page's address after the step. */
  address: string;
  /** Whether the step loaded a new document. */
  hasLoaded: boolean;
  effects: SideEffects;
  durationMs: number;
}

export interface StepError {
  /**
   * `missing`, `ambiguous`: an action found no element, or several. Only these two can be repaired.
   * `refused`: the runner did not play the step, because it could have changed data that the flow did not create.
   */
  kind: 'missing' | 'ambiguous' | 'action' | 'expectation' | 'refused';
  /** The error message, which says what the step expected and what it found. */
  message: string;
  /** The actual value that a failed expectation found (see `Difference.found`). */
  found?: string;
}

type StepOutcome = 'passed' | 'skipped' | StepError;

export const STEP_TIMEOUT = 5000;
const OPTIONAL_TIMEOUT = 1000;
const FUNCTION_TIMEOUT = 30_000;
/** Milliseconds of network silence to wait for. Longer where a late request matters, as before `expect: absent`. */
export const QUIET = { afterAction: 20, beforeLeaving: 50, beforeAbsence: 250 };

export function timeoutOf(step: Step, usualTimeout?: number): number {
  return step.timeout ?? usualTimeout ?? (step.optional ? OPTIONAL_TIMEOUT : STEP_TIMEOUT);
}

/** The result of a step that was not played: failed if there is an `error`, and otherwise skipped. */
export function unplayed(step: Step, player: Player, error?: StepError): PlayedStep {
  return {
    step,
    status: error ? 'failed' : 'skipped',
    error: error && { ...error, message: player.masked(error.message) },
    writes: [],
    effects: {},
    address: player.address,
    hasLoaded: false,
    durationMs: 0,
  };
}

/** Plays one step, and returns its result. `usualTimeout` applies if the step has no timeout of its own. */
export async function playStep(step: Step, player: Player, usualTimeout?: number): Promise<PlayedStep> {
  const { writes, tabs, tracing } = player;
  const [pagesBefore, startedAt] = [writes.pages, Date.now()];
  if (!step.expect) player.beginAction(step);
  await tracing?.group(describeStep(step));
  const outcome = await outcomeOf(step, player, timeoutOf(step, usualTimeout));
  await tracing?.groupEnd();
  const played: PlayedStep = {
    step,
    status: typeof outcome === 'string' ? outcome : 'failed',
    error: typeof outcome === 'string' ? undefined : { ...outcome, message: player.masked(outcome.message) },
    writes: writes.sent.getOrInsert(step, []),
    address: player.address,
    hasLoaded: writes.pages > pagesBefore,
    effects: step.expect ? {} : tabs.effects,
    durationMs: Date.now() - startedAt,
  };
  await player.checkSessionOnFirstPage(step);
  return played;
}

function outcomeOf(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  if (step.expect) return checkExpectation(step, player, timeout);
  return isNavigation(step) ? navigate(step, player) : playAction(step, player, timeout);
}

async function playAction(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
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

async function checkExpectation(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  const { waits, unique, context } = player;
  const filled = filledIn(step, unique);
  // An element that has not been drawn yet would count as absent, so the page has to settle first.
  if (expectsNothing(step)) await waits.forAllRequests(Math.max(QUIET.beforeAbsence, context.config.settle));
  let found: string | undefined;
  const wrong = await waits.until(timeout, async ({ page }) => {
    const difference = await differenceFrom(filled, page, context);
    found = difference?.found;
    return difference?.text;
  });
  return wrong
    ? { kind: 'expectation', message: `Expected ${describeExpectation(step)}, but ${wrong}.`, found }
    : 'passed';
}

async function navigate(step: Step, player: Player): Promise<StepOutcome> {
  const { waits, writes, tabs, unique, context } = player;
  const { config, signal } = context;
  if (writes.step !== undefined) await waits.forPage(QUIET.beforeLeaving);
  writes.step = undefined;

  const { tab } = player;
  // `reload` opens the address again with a GET. A real reload would submit a form a second time.
  const url = step.goto ? addressOf(filledIn(step.goto, unique, encodeURIComponent), config) : tab.page.url();
  if (!url) return cannot(step, `it is outside the app at ${config.appUrl}`);
  if (step.goto) await player.takeRole(step.as, url);
  const error = await abortable(tab.goto(url).catch(messageOf), signal);
  if (error) {
    const obstacle = obstacleToOpening(error, step.goto ?? player.address, config);
    if (obstacle) throw new Interruption(obstacle);
    // Chrome treats an error status with no body as a failed navigation. The page checks report that status instead.
    const isAnswered =
      /ERR_HTTP_RESPONSE_CODE_FAILURE/.test(error) || (step.download && /Download is starting/.test(error));
    if (!isAnswered && !player.tab.isGone) return cannot(step, errorCodeIn(error));
  }
  await waits.forNewPage(QUIET.afterAction);
  if (!step.download) return 'passed';
  const hasNone = await waits.until(error ? STEP_TIMEOUT : 0, async () =>
    tabs.effects.download ? undefined : 'no download began',
  );
  const problem = hasNone ?? (await whyDownloadFailed(step, player));
  return problem ? cannot(step, problem) : 'passed';
}

/** Waits for the step's download to finish. Returns an error message if it fails or times out. */
async function whyDownloadFailed(step: Step, { tabs, context }: Player): Promise<string | undefined> {
  const { download } = tabs.effects;
  if (!step.download || !download) return undefined;
  const timeout = Math.max(step.timeout ?? 0, context.config.navigationTimeout);
  const failure = await abortable(within(timeout, download.failure()), context.signal);
  if (failure === null) return undefined;
  const subject = `the download of ${download.suggestedFilename()}`;
  return failure ? `${subject} broke off before its end` : `${subject} did not finish within ${duration(timeout)}`;
}

/** Returns an error if the step's element does not appear, or matches several times. */
export async function waitForElement(
  target: ElementQuery,
  step: Step,
  { waits, unique }: Player,
  timeout: number,
): Promise<StepError | undefined> {
  let count = 0;
  const wrong = await waits.until(timeout, async ({ page }) => {
    count = await locate(page, filledIn(target, unique), { mayBeHidden: Boolean(step.upload) }).count();
    return count === 1 ? undefined : count === 0 ? 'there is none' : `${plural(count, 'element')} match`;
  });
  if (!wrong) return undefined;
  return { kind: count > 1 ? 'ambiguous' : 'missing', message: `Looked for ${describeTarget(target)}, but ${wrong}.` };
}

/** Performs the step's action. Returns the reason if it failed. */
async function act(step: Step, { tab, unique, context }: Player, timeout: number): Promise<string | undefined> {
  const filled = filledIn(step, unique);
  const element = locate(tab.page, targetOf(filled) ?? {}, { mayBeHidden: Boolean(step.upload) });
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

function cannot(step: Step, reason: string): StepError {
  return { kind: 'action', message: `Could not ${describeStep(step)}: ${reason}.` };
}
