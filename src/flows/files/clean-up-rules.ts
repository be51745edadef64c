// Safety rules for a clean-up that need only its steps. `clean-up/ownership.ts` checks each step again on the page.
import { HAZARD, hazardOf, looksLikeAction } from '../../config/hazards.ts';
import type { Recording } from './flow.ts';
import { usesUnique } from './placeholders.ts';
import type { ElementQuery, Step } from './steps.ts';
import { expectsNothing, isAction, targetOf } from './steps.ts';

export const HOW_TO_PICK =
  'Pick the row by {unique}, as in: click: { role: button, name: Delete, in: { role: row, has: "{unique}" } }.';

/** Elements that hold many records. Finding `{unique}` somewhere in one does not identify a row. */
const LIST_ROLE = /^(table|grid|treegrid|rowgroup|list|listbox|tree|feed)$/;
const LIST_SELECTOR = /(^|[\s>])(table|tbody|ul|ol|body|html)([.#][\w-]+)*$/;
const POSITION_SELECTOR = /:(nth|first|last)\b|>>\s*nth=/;

/** Whether the step picks the record that this replay created. Hovering, or searching for `{unique}`, does not count. */
export function picksOwnData(step: Step): boolean {
  if (step.goto) return usesUnique(step.goto.replace(/\?.*/, ''));
  if (step.expect)
    return step.expect === 'value' && usesUnique(step.value) && !/search|filter/i.test(JSON.stringify(step.target));
  return isAction(step) && !step.hover && namesOwnData(targetOf(step));
}

/** Whether the step needs the flow's record to exist. If it finds nothing, the clean-up ends, even at an optional step. */
export function looksForOwnData(step: Step): boolean {
  return (
    picksOwnData(step) ||
    (!expectsNothing(step) && step.expect !== 'url' && usesUnique(step.expect ? step : targetOf(step)))
  );
}

/** Whether the step's label or URL suggests a deletion. Some apps delete by GET or locally, which cannot be blocked. */
export function looksDestructive(step: Step): boolean {
  const { name, text } = step.click ?? step.dblclick ?? {};
  return hazardOf(step.goto ?? '/', { text: name ?? text }) === HAZARD.destroys;
}

export function goesByPosition(target: ElementQuery | undefined): boolean {
  if (!target) return false;
  return target.nth !== undefined || POSITION_SELECTOR.test(target.css ?? '') || goesByPosition(target.in);
}

/**
 * Whether the clean-up only puts a setting back: it uses only the pages and elements of the flow's own steps, and no
 * action finds its element by `{unique}`. Such a clean-up reaches only what the flow does, so it is played unchecked.
 */
export function onlyUndoes({ steps, afterwards }: Pick<Recording, 'steps' | 'afterwards'>): boolean {
  const pageOrElementOf = (step: Step): unknown => step.goto ?? targetOf(step);
  const repeatsFlowStep = (step: Step): boolean =>
    !looksDestructive(step) &&
    !goesByPosition(targetOf(step)) &&
    steps.some((one) => isAction(one) && Bun.deepEquals(pageOrElementOf(one), pageOrElementOf(step)));
  const actions = afterwards.filter((step) => !step.expect && pageOrElementOf(step));
  return (
    ![...steps, ...afterwards].some((step) => isAction(step) && looksForOwnData(step)) && actions.every(repeatsFlowStep)
  );
}

/** Whether the step opens an address, such as `/orders/3/delete`, that may remove other data just by being opened. */
export function opensHarmfulAddress({ goto }: Step, picksOwnDataLater: boolean): boolean {
  if (!goto || usesUnique(goto) || !looksLikeAction(goto)) return false;
  // A page such as /trash is only a list, if the flow's own row is then picked from it.
  return /[/=]\d/.test(goto) || !picksOwnDataLater;
}

/** The first step of the clean-up that could remove data that the flow did not create. */
export function unsafeStepIn(
  recording: Pick<Recording, 'steps' | 'afterwards'>,
): { index: number; reason: string } | undefined {
  const { afterwards } = recording;
  if (onlyUndoes(recording)) return undefined;
  const picks = afterwards.some(picksOwnData);
  const reasonAgainst = (step: Step, index: number): string | undefined => {
    if (opensHarmfulAddress(step, afterwards.slice(index + 1).some(looksForOwnData)))
      return 'opens an address that looks like an action';
    if (picks || step.expect || step.hover || !targetOf(step)) return undefined;
    if (goesByPosition(targetOf(step))) return 'finds its element by position';
    return usesUnique(recording) ? undefined : 'acts on data that has no {unique} in its name';
  };
  const reasons = afterwards.map(reasonAgainst);
  const index = reasons.findIndex(Boolean);
  if (index < 0) return undefined;
  const risk = `Step ${index + 1} of the clean-up ${reasons[index]}, so it could remove data that the flow did not create.`;
  return { index, reason: `${risk} ${HOW_TO_PICK}` };
}

function namesOwnData(target: ElementQuery | undefined): boolean {
  if (!target) return false;
  const { in: outer, ...own } = target;
  const isList = LIST_ROLE.test(own.role ?? '') || LIST_SELECTOR.test(own.css ?? '');
  return (usesUnique(own) && !isList) || namesOwnData(outer);
}
