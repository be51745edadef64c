import { describeStep } from '../files/describe.ts';
import type { Step } from '../files/steps.ts';
import { isAction, isNavigation } from '../files/steps.ts';
import { MAIL_URL } from '../mail/mail-page.ts';
import { openMail } from '../mail/open-mail.ts';
import { remember, whyUnusable } from '../readings/remember.ts';
import { checkExpectation } from './expectations.ts';
import { navigate } from './navigate.ts';
import { playAction } from './play-action.ts';
import type { Player } from './player.ts';
import type { StepError, StepOutcome } from './step-outcome.ts';
import type { SideEffects } from './tabs.ts';
import { STEP_TIMEOUT } from './waits.ts';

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

const OPTIONAL_TIMEOUT = 1000;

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
  if (isAction(step)) player.beginAction(step);
  await tracing?.group(describeStep(step));
  const outcome = whyUnusable(step, player) ?? (await outcomeOf(step, player, timeoutOf(step, usualTimeout)));
  await tracing?.groupEnd();
  const played: PlayedStep = {
    step,
    status: typeof outcome === 'string' ? outcome : 'failed',
    error: typeof outcome === 'string' ? undefined : { ...outcome, message: player.masked(outcome.message) },
    writes: writes.sent.getOrInsert(step, []),
    address: player.address,
    hasLoaded: writes.pages > pagesBefore,
    effects: isAction(step) ? tabs.effects : {},
    durationMs: Date.now() - startedAt,
  };
  await player.checkSessionOnFirstPage(step);
  return played;
}

function outcomeOf(step: Step, player: Player, timeout: number): Promise<StepOutcome> {
  if (step.expect) return checkExpectation(step, player, timeout);
  if (step.remember) return remember(step.remember, step, player, timeout);
  if (step.mail) return openMail(step.mail, player, timeout);
  // A mail does not change, and its page would come back empty.
  if (step.reload && player.tab.page.url() === MAIL_URL) return Promise.resolve('passed');
  return isNavigation(step) ? navigate(step, player) : playAction(step, player, timeout);
}
