// Would the flow notice if the app said "Saved", and stored nothing?
import { some } from '../../system/text.ts';
import type { Step } from '../files/steps.ts';
import { isNavigation } from '../files/steps.ts';
import type { Played } from '../replay/player.ts';
import { actionGroupsOf, nameOf } from './claims.ts';
import { mayHarm } from './harm.ts';
import { failedAction, failedExpectations, type Trials } from './trials.ts';

/** What came of losing a write: an expectation failed, an action failed first or was too risky to play, or only one-time messages did. */
type Loss = { kind: 'noticed' } | { kind: 'broke'; action: Step } | { kind: 'unnoticed'; messages: Step[] };

const READ_BACK = 'Add an expectation that reads the change back from the app, after a reload or a goto.';

/** Gives one reason for each write that could be lost while the flow still passes. */
export async function unnoticedWrites(trials: Trials): Promise<string[]> {
  const { steps } = trials.recording;
  const groups = actionGroupsOf(trials.context.flow, steps)
    .map((group) => group.filter((step) => trials.writes(step)))
    .filter(({ length }) => length > 0);
  const reasons: string[] = [];

  for (const group of groups) {
    const last = group.at(-1) as Step;
    let loss = await replayWithLostWrites([last], trials);
    // An item's last write may be a side issue, such as a preview.
    if (loss.kind === 'unnoticed' && group.length > 1 && (await replayWithLostWrites(group, trials)).kind === 'noticed')
      loss = { kind: 'noticed' };

    const lost = `${nameOf(last, steps)} sends ${some(trials.inCleanReplay(last)?.writes ?? [])}. With that never sent, and answered as before,`;
    // Only for the last write. If losing an earlier one breaks a later action, that loss is noticed.
    if (loss.kind === 'broke' && group === groups.at(-1)) {
      const remedy = 'Before that step, expect what it relies on.';
      reasons.push(
        `${lost} ${nameOf(loss.action, steps)} could not be played before any expectation had failed, which proves nothing. ${remedy}`,
      );
    }
    if (loss.kind === 'unnoticed') {
      const apart = loss.messages.map((step) => `, apart from ${nameOf(step, steps)}, which shows only once`).join('');
      reasons.push(`${lost} every expectation still held${apart}. ${READ_BACK}`);
    }
  }
  return [...reasons, ...(await unreadSocketWrites(trials))];
}

async function replayWithLostWrites(faked: Step[], trials: Trials, messages: Step[] = []): Promise<Loss> {
  const { steps } = trials.recording;
  const unexplainedFailures = (played: Played[]): Step[] =>
    failedExpectations(played).filter((step) => !messages.includes(step));
  const goesOn = (played: Played[], next: Step): boolean => {
    const sinceLoss = played.slice(steps.indexOf(faked[0] as Step) + 1).map(({ step }) => step);
    const isAfterLoss = played.some(({ step }) => step === faked[0]) && !faked.includes(next);
    // An expectation may be there to keep the action after it from hitting other data.
    const isGuarded = unexplainedFailures(played).length > 0 && !next.expect && !isNavigation(next);
    return !failedAction(played) && !isGuarded && !(isAfterLoss && mayHarm(next, sinceLoss, trials));
  };
  const trial = await trials.run({ goesOn }, faked);

  const first = steps.findIndex((step) => trial.interceptor?.faked.has(step));
  const afterLoss = first < 0 ? [] : trial.steps.slice(first);
  for (const step of failedExpectations(afterLoss)) trials.seenToFail.add(step);
  const failed = unexplainedFailures(afterLoss);
  const oneTime = await oneTimeMessages(failed, first, trials);
  if (failed.length > oneTime.length) return { kind: 'noticed' };

  const all = [...messages, ...oneTime];
  const isCutShort = trial.steps.length < steps.length;
  if (isCutShort && oneTime.length > 0 && !failedAction(afterLoss)) return replayWithLostWrites(faked, trials, all);
  const action = failedAction(afterLoss) ?? (first < 0 ? undefined : steps[trial.steps.length]);
  return action ? { kind: 'broke', action } : { kind: 'unnoticed', messages: all };
}

/**
 * A server may put its "Saved" on the next page that it draws. That is missing too when the write is never sent, yet it
 * says nothing about the data. It is told from data by being gone once that page is loaded again.
 */
async function oneTimeMessages(failed: Step[], writeIndex: number, trials: Trials): Promise<Step[]> {
  const { steps } = trials.recording;
  const [load, nextLoad] = steps.slice(writeIndex).filter((step) => trials.inCleanReplay(step)?.hasLoaded);
  const [from, to] = [load, nextLoad].map((step) => (step ? steps.indexOf(step) : steps.length)) as [number, number];
  const onFirstPage = failed.filter((step) => steps.indexOf(step) > from && steps.indexOf(step) < to);
  const last = onFirstPage.at(-1);
  if (!last || onFirstPage.length < failed.length) return [];

  const reloaded = steps.slice(0, steps.indexOf(last) + 1).toSpliced(from + 1, 0, { reload: true });
  const trial = await trials.run({ steps: reloaded, goesOn: (played) => !failedAction(played) });
  return onFirstPage.filter((step) => !trial.steps.some((played) => played.step === step && !played.error));
}

/** A message on a WebSocket cannot be faked. So the step is left out, and something after a reload has to miss it. */
async function unreadSocketWrites(trials: Trials): Promise<string[]> {
  const { steps } = trials.recording;
  const write = steps.findLast((step) => trials.clean.writes.overSockets.has(step) && !step.fill);
  if (!write) return [];
  const later = steps.slice(steps.indexOf(write) + 1);
  const afterReload = later.some(isNavigation) ? later.slice(later.findIndex(isNavigation)) : [];
  const goesOn = (played: Played[]): boolean => !failedAction(played);
  const trial =
    afterReload.length > 0
      ? await trials.run({ steps: steps.filter((step) => step !== write), goesOn }, later)
      : undefined;
  const isRead = failedExpectations(trial?.steps ?? []).some((step) => afterReload.includes(step));
  return isRead
    ? []
    : [`${nameOf(write, steps)} sends {unique} over a WebSocket, and nothing reads it back. ${READ_BACK}`];
}
