// An action that has had no effect fails its step, unless that is what the flow tests.
import { filledIn } from '../../files/placeholders.ts';
import { isAction, isNavigation, type Step, targetOf } from '../../files/steps.ts';
import { differenceFrom } from '../expectations.ts';
import { locate } from '../locate.ts';
import type { Player } from '../player.ts';
import type { Effect } from './watch.ts';

const REMEDY = 'If the app is meant to refuse this, add refused: true to the step';

/** Waits for the action's effect. Returns what is wrong if it does not come. */
export async function confirm(
  step: Step,
  effect: Effect,
  player: Player,
  timeout: number,
): Promise<string | undefined> {
  const { watch, whatIsWrong, isFilter } = effect;
  const later = player.steps.includes(step) ? player.steps.slice(player.steps.indexOf(step) + 1) : [];
  const wrong = await player.waits.until(timeout, async () => {
    // Once the proof has dropped a write, the app may well undo an action. The expectations have to notice that.
    if (step.refused || player.interceptor?.faked.size) return undefined;
    const now = await watch.now();
    const problem = now && (await whatIsWrong(now));
    return now && problem && !(await expectsRefusal(step, later, watch.hasAnswered(now), player)) ? problem : undefined;
  });
  if (!wrong) return undefined;
  // A flow may type letters into a field for digits, and send the form to see its complaint.
  const sendsForm = later.some(({ click, submit, press }) => click ?? submit ?? press);
  return sendsForm && (await isFilter?.()) ? undefined : `${wrong}. ${REMEDY}`;
}

/** Whether the expectations right after the step hold although it has had no effect, and one of them is about that. */
async function expectsRefusal(step: Step, later: Step[], hasAnswered: boolean, player: Player): Promise<boolean> {
  const end = later.findIndex((one) => isAction(one) && !isNavigation(one));
  const expectations = later.slice(0, end < 0 ? undefined : end).filter(({ expect }) => expect);
  for (const expectation of expectations) {
    if (await differenceFrom(expectation, player.tab.page, player)) return false;
    if (hasAnswered || (await isAbout(step, expectation, player))) return true;
  }
  return false;
}

/** A text or an element somewhere else on the page, which the action has not changed, says nothing about the action. */
async function isAbout(step: Step, { expect, target }: Step, player: Player): Promise<boolean> {
  if (expect !== 'text' && expect !== 'visible') return expect !== 'url';
  if (!target) return false;
  const [element] = await locate(player.tab.page, filledIn(targetOf(step) ?? {}, player)).elementHandles();
  const isAround = (all: Element[], inner?: Node): boolean =>
    all.some((one) => !one.matches('body, main') && inner && (one.contains(inner) || inner.contains(one)));
  return locate(player.tab.page, filledIn(target, player)).evaluateAll(isAround, element);
}
