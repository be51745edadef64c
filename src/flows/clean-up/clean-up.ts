import { looksDestructive, looksForOwnData, onlyUndoes } from '../files/clean-up-rules.ts';
import type { Recording } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';
import { expectsNothing } from '../files/steps.ts';
import type { FlowLog } from '../replay/flow-log.ts';
import { type PlayedStep, playStep } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { QUIET, STEP_TIMEOUT } from '../replay/waits.ts';
import { Cleaner } from './cleaner.ts';
import type { WaitLimits } from './own-data.ts';
import { verifyRemoval } from './verify-removal.ts';

export interface CleanUp {
  /**
   * `nothing`: a record was not there to remove. `not-found`: the flow created data, and the clean-up found none.
   * `left`: its steps worked, and the flow's data is still there. `unconfirmed`: the list failed to load afterwards.
   */
  status: 'done' | 'nothing' | 'not-found' | 'left' | 'unconfirmed' | 'failed';
  steps: PlayedStep[];
  /** Rows of other data that disappeared along with the flow's own row. */
  lostRows?: string[];
  /** The page log of the clean-up. Undefined if its errors only mean that the data was already gone, as a 404 does. */
  log?: FlowLog;
}

export interface CleanUpOptions {
  /** The steps that this replay has just played. Missing when cleaning up after an earlier replay. */
  played?: PlayedStep[];
  hasPassed?: boolean;
  onPlayed?(played: PlayedStep): Promise<void>;
}

/** How long to wait for the flow's row on a settled page, when the row probably does not exist. */
const SHORT_WAIT = 1000;

/** Plays the flow's clean-up steps (`afterwards`). Unless the flow just passed, it first repeats its last `goto`. */
export async function cleanUp(
  player: Player,
  recording: Pick<Recording, 'steps' | 'afterwards' | 'answerOnly'>,
  options: CleanUpOptions = {},
): Promise<CleanUp> {
  const { steps, afterwards, answerOnly } = recording;
  const { hasPassed, onPlayed } = options;
  const likelihood = likelihoodOfData(player, options);
  // The write that sent `{unique}` may be the one that the app has refused.
  const data = answerOnly && likelihood === 'certain' ? 'possible' : likelihood;
  player.beginCleanUp();
  const { log } = player;
  const lastGoto = steps.findLast(({ goto }) => goto);
  const start = { goto: hasPassed ? player.address : lastGoto?.goto, as: lastGoto?.as };
  const all = hasPassed || afterwards[0]?.goto || !lastGoto ? afterwards : [start, ...afterwards];
  const isUndo = onlyUndoes(recording);

  await using cleaner = new Cleaner(player, steps, waitLimitsFor(data, player, options.played));
  const played: PlayedStep[] = [];
  let isSkipping = false;
  let hasSkipped = false;
  for (const [index, step] of all.entries()) {
    // Each record is removed on its own, since a replay that fails may have made only some of them.
    if (isSkipping && !beginsRemoval(all.slice(index))) continue;
    const tried = await (isUndo ? playStep(step, player) : cleaner.play(step, all.slice(index + 1)));
    // A step refused for aiming at another row is no failure if the flow's row may not exist: there is nothing to
    // remove.
    const hasMissed = tried.error?.kind === 'refused' && data !== 'certain' && !cleaner.sawOwnData;
    const one: PlayedStep = hasMissed ? { ...tried, status: 'skipped', error: undefined } : tried;
    played.push(one);
    await onPlayed?.(one);
    isSkipping = one.status === 'failed' || (one.status === 'skipped' && (hasMissed || looksForOwnData(step)));
    hasSkipped ||= isSkipping;
    if (isSkipping) await player.interruptIfSignedOut(played.findLast(({ step }) => step.goto)?.step ?? {});
  }
  if (played.some(({ status }) => status === 'failed')) return { status: 'failed', steps: played, log };
  const ownLog = hasSkipped && log.expectedErrors.length > 0 ? undefined : log;
  if (hasSkipped && cleaner.ownSteps.length === 0)
    return { status: data === 'certain' ? 'not-found' : 'nothing', steps: played, log: ownLog };

  await player.waits.forAllRequests(QUIET.beforeLeaving);
  await cleaner.liftGate();
  const { isLeft, lostRows } = await verifyRemoval(
    player,
    steps,
    all[0]?.goto ? all : [start, ...all],
    cleaner.ownSteps,
  );
  // An error page has no rows, so it cannot confirm the removal. Only the deleted record's own URL may fail.
  const { traffic, requestErrors } = player.log;
  const failed = traffic.failed.filter(({ endpoint }) => !endpoint.includes(player.unique));
  const hasFailed = requestErrors.length > 0 && failed.some(({ status }) => status === 0 || status >= 500);
  if (hasFailed && !isLeft) return { status: 'unconfirmed', steps: played, log: ownLog };
  return { status: isLeft ? 'left' : hasSkipped ? 'nothing' : 'done', steps: played, lostRows, log: ownLog };
}

/** Whether the first step opens a page, and the flow's data is looked for before the next page is opened. */
export function beginsRemoval(steps: Step[]): boolean {
  const next = steps.findIndex(({ goto }, index) => goto && index > 0);
  return steps[0]?.goto !== undefined && steps.slice(0, next < 0 ? undefined : next).some(looksForOwnData);
}

/** Whether the flow's data is certainly gone. Finding no row does not count if a page failed to load. */
export function isClean({ status, log }: CleanUp): boolean {
  return status === 'done' || (status === 'nothing' && !log?.traffic.failed.length);
}

type Likelihood = 'certain' | 'possible' | 'unlikely';

/** How likely it is that the app has data with this replay's `{unique}`. */
function likelihoodOfData({ writes, interceptor, log }: Player, { played, hasPassed }: CleanUpOptions): Likelihood {
  if (!played) return 'possible';
  const wasSent = (step: Step): boolean => !interceptor?.faked.has(step);
  const lastSent = played.findLastIndex(
    ({ step }) => (writes.withUnique.has(step) || writes.overSockets.has(step)) && wasSent(step),
  );
  if (lastSent < 0) return 'unlikely';
  const removes = ({ step }: PlayedStep): boolean => expectsNothing(step) || looksDestructive(step);
  // Validation may have rejected the write, so the data may not exist.
  if (!hasPassed || log.expectedErrors.length > 0) return 'possible';
  return played.some(removes) ? 'unlikely' : 'certain';
}

export function waitLimitsFor(data: Likelihood, { context }: Player, played: PlayedStep[] = []): WaitLimits {
  // A list that was slow for the flow will be slow for its clean-up.
  const slowest = Math.max(0, ...played.flatMap(({ error, durationMs }) => (error ? [] : durationMs)));
  const short = Math.max(SHORT_WAIT, context.config.settle, Math.min(1.5 * slowest, STEP_TIMEOUT));
  const long = Math.max(STEP_TIMEOUT, short);
  return { atLeast: data === 'certain' ? long : short, atMost: data === 'unlikely' ? short : long };
}
