import { hasTimersAhead } from '../../browser/page/look-ahead.ts';
import { errorScreenIn } from '../../checks/late-error-screen.ts';
import { routeOf } from '../../config/routes.ts';
import type { Failure } from '../../results/failure.ts';
import { type CleanUp, cleanUp, isClean } from '../clean-up/clean-up.ts';
import type { FlowContext } from '../context.ts';
import { Interruption } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { filledIn, newUnique, usesUnique } from '../files/placeholders.ts';
import { addressOf } from '../files/step-rules.ts';
import type { Step } from '../files/steps.ts';
import type { FlowLog } from './flow-log.ts';
import type { Interceptor, InterceptorOptions } from './interceptor.ts';
import { type PlayedStep, playStep } from './play-step.ts';
import { Player, type PlayerOptions, SIGNED_OUT_BY_OTHERS } from './player.ts';
import { QUIET } from './waits.ts';
import type { Writes } from './writes.ts';

/** One run through a recording, from a clean session and with a new `{unique}`. */
export interface Replay {
  unique: string;
  /** The steps that were played, up to where the replay stopped. */
  steps: PlayedStep[];
  log: FlowLog;
  /** An error screen that appeared when the page's timers were fast-forwarded after the last step. */
  lateError?: Failure;
  cleanUp?: CleanUp;
  writes: Writes;
  interceptor?: Interceptor;
}

export interface ReplayOptions extends PlayerOptions {
  /** The value of `{unique}`. By default each replay gets a new one. */
  unique?: string;
  /** Steps to play instead of the recording's own. */
  steps?: Step[];
  /** Replaces `playStep` for playing each of the flow's steps. */
  play?(step: Step, player: Player): Promise<PlayedStep>;
  /** Whether to play the next step. Without it, a replay ends at the first step that fails. */
  goesOn?(played: PlayedStep[], next: Step): boolean;
  /** How long to wait for late requests after the last step, if an action was played on the last page. */
  linger?: number;
  observer?: ReplayObserver;
}

/** Hooks for collecting screenshots, traces or links while the replay's browser is still open. */
export interface ReplayObserver {
  onStart?(player: Player): Promise<void>;
  onPlayed?(played: PlayedStep, player: Player): Promise<void>;
  onEnd?(replay: Replay, player: Player): Promise<void>;
}

/** Stop removing old replays' data after this many failures, since a broken clean-up times out for each replay. */
const MAX_FAILED_CLEAN_UPS = 2;

export async function replay(context: FlowContext, recording: Recording, options: ReplayOptions = {}): Promise<Replay> {
  const { steps = recording.steps, goesOn = (played) => !failedStep(played), play, observer } = options;
  const { store, config } = context;
  const unique = options.unique ?? newUnique();
  // A function can do anything to its browser context, so that context is never shared.
  const needsOwnContext = options.needsOwnContext || [...steps, ...recording.afterwards].some(({ run }) => run);
  await using player = await Player.open(context, unique, startUrlOf(steps, context), { ...options, needsOwnContext });
  player.steps = steps;
  await observer?.onStart?.(player);
  const needsCleanUp = recording.afterwards.length > 0;
  if (dependsOnUnique(recording.afterwards)) store.addLeftover(unique, config.appUrl);

  const done: Replay = { unique, steps: [], log: player.log, writes: player.writes, interceptor: player.interceptor };
  for (const step of steps) {
    if (!goesOn(done.steps, step)) break;
    const played = await (play?.(step, player) ?? playStep(step, player));
    done.steps.push(played);
    await observer?.onPlayed?.(played, player);
    if (played.error && !context.hasFreshSession)
      await player.interruptIfSignedOut(done.steps.findLast(({ step }) => step.goto)?.step ?? {});
  }
  await player.waits.forAllRequests((player.writes.step && options.linger) || QUIET.beforeLeaving);
  const hasPassed = !options.steps && !failedStep(done.steps) && done.steps.length === steps.length;
  // Look for late errors only if no write was faked, since a faked response could cause them.
  if (hasPassed && !options.intercept?.fakeFor) done.lateError = await lookAhead(player);

  if (needsCleanUp) {
    const onPlayed = async (played: PlayedStep): Promise<void> => observer?.onPlayed?.(played, player);
    done.cleanUp = await cleanUp(player, recording, { played: done.steps, hasPassed, onPlayed });
    if (isClean(done.cleanUp)) store.removeLeftover(unique);
  }
  const isSessionIntact = await player.returnSession();
  if (!isSessionIntact) throw new Interruption(SIGNED_OUT_BY_OTHERS);
  await observer?.onEnd?.(done, player);
  // An action that failed halfway may have left a key or a mouse button down.
  const played = [...done.steps, ...(done.cleanUp?.steps ?? [])];
  if (!played.some(({ error }) => error?.kind === 'action')) await player.visit.leavePage();
  return done;
}

/** Fast-forwards the page's timers. Logs exceptions and failed requests, and returns any new error screen. */
async function lookAhead(player: Player): Promise<Failure | undefined> {
  const { tab, visit, waits, log, context } = player;
  const { config, hasFreshSession } = context;
  if (!hasTimersAhead(tab.lastSettled)) return undefined;
  const readError = (): Promise<Failure | undefined> =>
    waits.answered(errorScreenIn(tab, { config, settings: config.pageChecks, log }, context.redact));
  // Note what the page shows before the timers run: a flow may end on an error or the sign-in page on purpose.
  const errorBefore = await readError();
  const expectsSession =
    visit.role.account.role !== '' && !hasFreshSession && !(await waits.answered(player.looksSignedOut()));
  // A request that a timer sends from now on does not count as a write of the last step.
  player.writes.step = undefined;
  const { signInUrl, hasLeft } = (await visit.lookAhead(tab)) ?? {};
  if (signInUrl && expectsSession) player.interruptAsSignedOut(routeOf(config.appUrl, signInUrl) ?? signInUrl);
  const error = errorBefore || hasLeft ? undefined : await readError();
  await visit.allowWrites();
  return error;
}

/** Cleans up after replays and recordings that were cut short. Returns the `{unique}` values that are still left. */
export async function cleanUpLeftovers(
  context: FlowContext,
  recording: Pick<Recording, 'steps' | 'afterwards'>,
): Promise<string[]> {
  const { store, config } = context;
  if (!dependsOnUnique(recording.afterwards)) return [];
  let failures = 0;
  for (const unique of store.leftoversIn(config.appUrl).reverse()) {
    await using player = await openPlayer(context, recording.steps, unique);
    const result = await cleanUp(player, recording);
    await player.returnSession();
    if (isClean(result)) store.removeLeftover(unique);
    else if (++failures === MAX_FAILED_CLEAN_UPS) break;
  }
  return store.leftoversIn(config.appUrl);
}

/** Whether the clean-up depends on the replay's `{unique}`. A `run` step may, since its function gets that value. */
function dependsOnUnique(afterwards: Step[]): boolean {
  return usesUnique(afterwards) || afterwards.some(({ run }) => run);
}

/** Opens a player in a browser context of its own. */
export function openPlayer(
  context: FlowContext,
  steps: Step[],
  unique: string,
  intercept?: InterceptorOptions,
): Promise<Player> {
  return Player.open(context, unique, startUrlOf(steps, context), { intercept, needsOwnContext: true });
}

/** The URL of the flow's first page, which is used to check the role's login. */
export function startUrlOf([first]: Step[], { config }: Pick<FlowContext, 'config'>): string {
  return addressOf(filledIn(first?.goto ?? '/', { unique: '' }, encodeURIComponent), config) ?? config.appUrl;
}

export function failedStep(played: PlayedStep[] = []): PlayedStep | undefined {
  return played.find(({ error }) => error);
}
