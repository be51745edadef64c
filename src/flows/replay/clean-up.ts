import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { filledIn, usesUnique } from '../files/placeholders.ts';
import type { Step, Target } from '../files/steps.ts';
import { expectsNothing, targetOf } from '../files/steps.ts';
import type { FlowLog } from './flow-log.ts';
import { locate } from './locate.ts';
import { QUIET } from './play-step.ts';
import type { Played, Player } from './player.ts';

export interface CleanUp {
  /** `nothing`: the step that picks what to remove found nothing. */
  status: 'done' | 'nothing' | 'failed';
  steps: Played[];
  /** Undefined if its errors only say that there was nothing to remove. */
  log?: FlowLog;
}

/** For a page that has settled to show what the clean-up looks for. */
const PICK_TIMEOUT = 1000;

/** Whether the step chooses what this replay has made. To point at it, or to search for `{unique}`, chooses nothing. */
export function picksOwnData(step: Step): boolean {
  if (step.goto) return usesUnique(step.goto.replace(/\?.*/, ''));
  if (step.expect)
    return step.expect === 'value' && usesUnique(step.value) && !/search|filter/i.test(JSON.stringify(step.target));
  return !step.hover && usesUnique(targetOf(step));
}

/** Whether finding nothing at this step ends the clean-up, even if it is optional. */
export function looksForOwnData(step: Step): boolean {
  return (
    picksOwnData(step) ||
    (!expectsNothing(step) && step.expect !== 'url' && usesUnique(step.expect ? step : targetOf(step)))
  );
}

/** Plays `afterwards`. Unless the flow has just passed, it starts from the last page that the flow goes to. */
export async function cleanUp(
  player: Player,
  { steps, afterwards }: Pick<Recording, 'steps' | 'afterwards'>,
  { hasPassed, onPlayed }: { hasPassed: boolean; onPlayed?(played: Played): Promise<void> },
): Promise<CleanUp> {
  player.beginCleanUp();
  const start = hasPassed || afterwards[0]?.goto ? undefined : steps.findLast(({ goto }) => goto);
  const played: Played[] = [];
  for (const step of start ? [{ goto: start.goto, as: start.as }, ...afterwards] : afterwards) {
    const one = await playCleanUpStep(player, step, played);
    played.push(one);
    await onPlayed?.(one);
    if (one.status === 'passed' || (one.status === 'skipped' && !looksForOwnData(step))) continue;
    await player.refuseIfSignedOut(played.findLast(({ step }) => step.goto)?.step ?? {});
    const log = one.status === 'skipped' && player.log.excused.length > 0 ? undefined : player.log;
    return { status: one.status === 'failed' ? 'failed' : 'nothing', steps: played, log };
  }
  await player.waits.forAllRequests(QUIET.beforeLeaving);
  return { status: 'done', steps: played, log: player.log };
}

/** A step that finds nothing of the flow's own comes back as `skipped`. */
export async function playCleanUpStep(player: Player, step: Step, earlier: Played[]): Promise<Played> {
  // Once something has been picked, the steps that remove it have to work.
  const sinceWrite = earlier.slice(earlier.findLastIndex(({ writes }) => writes.length > 0) + 1);
  const hasPicked = sinceWrite.some((one) => one.status === 'passed' && !one.step.goto && picksOwnData(one.step));
  if (!looksForOwnData(step) || hasPicked) return player.play(step);

  const nothing: Played = {
    step,
    status: 'skipped',
    writes: [],
    effects: {},
    address: player.address,
    hasLoaded: false,
    durationMs: 0,
  };
  const own = ownPartOf(targetOf(step));
  if (own && !(await isThere(own, step, player))) return nothing;
  const excused = player.log.excused.length;
  const played = await player.play(step, step.expect ? pickTimeout(player.context) : undefined);
  const isGone = step.goto ? player.log.excused.length > excused : step.expect && played.error;
  return isGone ? nothing : played;
}

/** Whether nothing of the flow can be left in the app. A page that failed to load shows nothing either. */
export function isClean({ status, log }: CleanUp): boolean {
  return status === 'done' || (status === 'nothing' && !log?.traffic.failed.length);
}

/** Of "the Delete button in the row with {unique}", the row. If only the button is missing, the clean-up is broken. */
function ownPartOf(target: Target | undefined): Target | undefined {
  if (!target || !usesUnique(target)) return undefined;
  return usesUnique(target.in) ? ownPartOf({ frame: target.frame, ...target.in }) : target;
}

async function isThere(target: Target, { timeout }: Step, { waits, unique, context }: Player): Promise<boolean> {
  const missing = await waits.until(timeout ?? pickTimeout(context), async ({ page }) =>
    (await locate(page, filledIn(target, unique)).count()) > 0 ? undefined : 'missing',
  );
  return !missing;
}

function pickTimeout({ config }: FlowContext): number {
  return Math.max(PICK_TIMEOUT, config.settle);
}
