// Tests whether a flow would notice if the app said "Saved" but stored nothing, by replaying it with writes dropped.

import { shortList } from '../../system/text.ts';
import type { Step } from '../files/steps.ts';
import { isAction, isNavigation } from '../files/steps.ts';
import type { PlayedStep } from '../replay/play-step.ts';
import { actionGroupsOf, nameOf, type Reason, reasonOf } from './claims.ts';
import { failedAction, failedExpectations, type Trials } from './trials.ts';

/** The result of a replay in which the runner dropped a write request. */
type Loss =
  /** An expectation failed, as it should. */
  | { kind: 'noticed' }
  /** An action failed first, or was too risky to play. */
  | { kind: 'broke'; action: Step }
  /** The flow did not notice. Only `messages` failed, which check a one-time message such as "Saved". */
  | { kind: 'unnoticed'; messages: Step[] };

const READ_BACK = 'Add an expectation that reads the change back from the app, after a reload or a goto.';

/** Gives one reason for each write that could be lost while the flow still passes. */
export async function unnoticedWrites(trials: Trials): Promise<Reason[]> {
  const { steps } = trials.recording;
  const groups = writeGroupsOf(trials);
  const reasons: Reason[] = [];

  for (const group of groups) {
    // One such write shows that `answerOnly` is needed. Only the check of a clean-up has to know them all.
    if (reasons.length > 0 && trials.recording.answerOnly && !trials.clean.cleanUp) break;
    const last = group.at(-1) as Step;
    let loss = await replayWithLostWrites([last], trials);
    // An item's last write may be unimportant, such as a preview. So all its writes are also dropped together.
    if (loss.kind === 'unnoticed' && group.length > 1 && (await replayWithLostWrites(group, trials)).kind === 'noticed')
      loss = { kind: 'noticed' };

    const lost = `${nameOf(last, steps)} sends ${shortList(trials.inCleanReplay(last)?.writes ?? [])}.`;
    // Report a broken action only for the last write. For an earlier write, it counts as the flow noticing the loss.
    if (loss.kind === 'broke' && group === groups.at(-1)) {
      const remedy = 'Add an expectation before that step, for the data that it needs.';
      reasons.push(
        reasonOf(
          'lost-write',
          `${lost} When this request is dropped, ${nameOf(loss.action, steps)} cannot be played, and no expectation has failed by then. ${remedy}`,
          last,
        ),
      );
    }
    if (loss.kind === 'unnoticed') {
      const problem =
        'The flow still passes when this request is dropped, so it does not check that the data was saved.';
      const messages = loss.messages.map(
        (step) => `${nameOf(step, steps)} does not count: it checks a message that shows only once.`,
      );
      reasons.push(reasonOf('lost-write', [lost, problem, ...messages, READ_BACK].join(' '), last));
    }
  }
  return [...reasons, ...(await unreadSocketWrites(trials))];
}

/** The steps that send a write, grouped by their item. */
export function writeGroupsOf(trials: Trials): Step[][] {
  return actionGroupsOf(trials.context.flow, trials.recording.steps)
    .map((group) => group.filter((step) => trials.writes(step)))
    .filter(({ length }) => length > 0);
}

async function replayWithLostWrites(faked: Step[], trials: Trials, messages: Step[] = []): Promise<Loss> {
  const { steps } = trials.recording;
  const unexplainedFailures = (played: PlayedStep[]): Step[] =>
    failedExpectations(played).filter((step) => !messages.includes(step));
  const goesOn = (played: PlayedStep[], next: Step): boolean => {
    const sinceLoss = played.slice(steps.indexOf(faked[0] as Step) + 1).map(({ step }) => step);
    const isAfterLoss = played.some(({ step }) => step === faked[0]) && !faked.includes(next);
    // The expectation that failed may be there to keep the next action from hitting other data, so the trial stops.
    const isGuarded = unexplainedFailures(played).length > 0 && isAction(next) && !isNavigation(next);
    return !failedAction(played) && !isGuarded && !(isAfterLoss && trials.mayHarmOtherData(next, sinceLoss));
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
 * Which of the `failed` expectations only check a flash message. A server shows "Saved" on the next page that it sends.
 * That message is missing when the write is dropped, but it says nothing about the data. Unlike data, it is gone after
 * a reload.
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

/** Checks that data sent by WebSocket is read back. Such a write cannot be faked, so its step is left out instead. */
async function unreadSocketWrites(trials: Trials): Promise<Reason[]> {
  const { steps } = trials.recording;
  const write = steps.findLast((step) => trials.clean.writes.overSockets.has(step) && !step.fill);
  if (!write) return [];
  const later = steps.slice(steps.indexOf(write) + 1);
  const afterReload = later.some(isNavigation) ? later.slice(later.findIndex(isNavigation)) : [];
  const goesOn = (played: PlayedStep[]): boolean => !failedAction(played);
  const trial =
    afterReload.length > 0
      ? await trials.run({ steps: steps.filter((step) => step !== write), goesOn }, later)
      : undefined;
  const isRead = failedExpectations(trial?.steps ?? []).some((step) => afterReload.includes(step));
  return isRead
    ? []
    : [
        reasonOf(
          'lost-write',
          `${nameOf(write, steps)} sends {unique} over a WebSocket, and nothing reads it back. ${READ_BACK}`,
          write,
        ),
      ];
}
