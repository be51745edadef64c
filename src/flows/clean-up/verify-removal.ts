// After a clean-up, opens its pages again to see that the flow's own row has gone and that the others have stayed.
import { oneLine } from '../../system/text.ts';
import { sleep } from '../../system/waiting.ts';
import { looksForOwnData } from '../files/clean-up-rules.ts';
import { mayHoldAnyUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import type { Player } from '../replay/player.ts';
import { Cleaner, type OwnStep } from './cleaner.ts';
import { rowsOf } from './inspect.ts';
import { isRemoveControl } from './ownership.ts';

export interface Removal {
  isLeft: boolean;
  lostRows: string[];
}

/** Milliseconds to wait before each check, since an app may delete a record shortly after it has responded. */
const RETRY_DELAYS = [0, 500, 1500];
/** Extra milliseconds to wait for the list, on top of the time that it took to appear during the clean-up. */
const WAIT_MARGIN = 100;

/** Checks what the clean-up removed. `steps` are the flow's steps; `played` are the clean-up's, from a `goto` on. */
export async function verifyRemoval(player: Player, steps: Step[], played: Step[], own: OwnStep[]): Promise<Removal> {
  const startOf = ({ step }: OwnStep): number =>
    played.slice(0, played.indexOf(step)).findLastIndex(({ goto }) => goto);
  const total: Removal = { isLeft: false, lostRows: [] };
  // Start a new log: a 404 from the deleted record's page must not count as an error of the app.
  player.beginCleanUp();

  for (const [start, stepsOnPage] of Map.groupBy(own, startOf)) {
    // A link only opens the record, so it is safe to play again. The first other step is taken to be the removal.
    const removingStep =
      stepsOnPage.find(({ seen }) => seen.control !== 'link' || isRemoveControl(seen)) ?? stepsOnPage.at(-1);
    const stepsBefore = removingStep && played.slice(start, played.indexOf(removingStep.step));
    if (!stepsBefore || stepsBefore.some(({ run }) => run) || isEdit(removingStep)) continue;
    let result = total;
    for (const delay of RETRY_DELAYS) {
      await sleep(delay, player.context.signal);
      result = await retraceSteps(stepsBefore, removingStep, stepsOnPage, { player, steps });
      if (!result.isLeft) break;
    }
    total.isLeft ||= result.isLeft;
    total.lostRows.push(...result.lostRows);
  }
  return total;
}

/** Whether the step edits a field, as when a clean-up restores a record's old name. Such a step removes nothing. */
function isEdit({ seen }: OwnStep): boolean {
  return seen.control === 'field' && seen.row !== 'own';
}

/** Plays the steps before the removal again. If the removing step's element is still there, so is the record. */
async function retraceSteps(
  stepsBefore: Step[],
  removingStep: OwnStep,
  own: OwnStep[],
  { player, steps }: { player: Player; steps: Step[] },
): Promise<Removal> {
  const [pick = removingStep] = own;
  const wait = 1.5 * Math.max(...own.map(({ waitedMs }) => waitedMs)) + WAIT_MARGIN;
  await using cleaner = new Cleaner(player, steps, { atLeast: wait, atMost: wait });
  let lostRows: string[] = [];
  for (const step of [...stepsBefore, removingStep.step]) {
    const isThere = step === pick.step || step === removingStep.step ? await cleaner.findsOwn(step) : true;
    if (step === pick.step) {
      const rows = await player.waits.answered(rowsOf(pick.seen.list, step, player).catch(() => []));
      lostRows = missingFrom(rows, pick, player);
    }
    if (!isThere || step === removingStep.step) return { isLeft: isThere, lostRows };
    const { status } = await cleaner.play({ ...step, timeout: looksForOwnData(step) ? wait : step.timeout }, [
      pick.step,
    ]);
    if (status === 'failed' || (status === 'skipped' && looksForOwnData(step))) break;
  }
  return { isLeft: false, lostRows };
}

/** Other people's rows that have disappeared. Ignores other flows' rows, and changes in numbers such as times. */
function missingFrom(now: string[], { rows: before }: OwnStep, player: Player): string[] {
  const otherRows = (rows: string[]): string[] => rows.filter((row) => !mayHoldAnyUnique(row)).map(oneLine);
  const wordsOf = (row: string): string => row.replace(/\d+/g, '');
  // A new row may have pushed another onto the next page.
  const newcomers = now.filter((row) => mayHoldAnyUnique(row) && !before.includes(row));
  if (otherRows(now).length + newcomers.length >= otherRows(before).length) return [];
  // Rows that differ only by a number, such as "Order 1" and "Order 2", are told apart by how many there are.
  const gone = without(otherRows(before), otherRows(now));
  const changed = without(otherRows(now), otherRows(before));
  return without(gone, changed, wordsOf).map((row) => player.masked(row));
}

/** Multiset difference: removes one of `rows` for each of `others` that has the same key. */
function without(rows: string[], others: string[], keyOf = (row: string): string => row): string[] {
  const unmatched = Map.groupBy(others, keyOf);
  return rows.filter((row) => unmatched.get(keyOf(row))?.pop() === undefined);
}
