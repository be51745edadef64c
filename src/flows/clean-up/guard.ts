// A clean-up step that does not act on data that the flow created must be read-only: a search, a tab or a link.
import { classifyRequest } from '../../browser/gate/classify.ts';
import type { Sent } from '../../browser/gate/rules.ts';
import { HOW_TO_PICK } from '../files/clean-up-rules.ts';
import { describeStep } from '../files/describe.ts';
import type { Step } from '../files/steps.ts';
import type { Player } from '../replay/player.ts';
import type { StepError } from '../replay/step-outcome.ts';
import type { Surroundings } from './in-page/surroundings.ts';
import { isRemoveControl, type Ownership } from './ownership.ts';

export const REFUSALS = {
  otherRow: 'the element is in a row that does not have {unique}',
  otherSelection: 'rows that do not have {unique} are ticked or selected',
  notPicked:
    "{unique} is not in the element's row or dialog, nor in the heading or address of a record's own page. A table, a " +
    'search or a message that has {unique} does not count',
  address: 'the address looks like an action, and has no {unique}',
};

export function refusalOf(step: Step, reason: string): StepError {
  const message = `Did not ${describeStep(step)}, because that could change data that the flow did not create: ${reason}.`;
  return { kind: 'refused', message: `${message} ${HOW_TO_PICK}` };
}

/** The reason to refuse a clean-up step. Undefined if it is safe to play, at least with its writes blocked. */
export function whyRefused(
  step: Step,
  seen: Surroundings,
  ownership: Ownership,
  picksOwnDataLater: boolean,
): string | undefined {
  if (ownership.owner === 'own' || step.hover) return undefined;
  const { control, label, href = '' } = seen;
  const hasWords = /[\p{L}\d]{2}/u.test(label);
  if (ownership.owner === 'other') {
    // Opening another record is allowed, since the flow's data may be inside it, like a note inside a ticket.
    const opens = step.click && /^(link|view|plain)$/.test(control) && hasWords;
    if (opens && picksOwnDataLater && !isRemoveControl(seen)) return undefined;
    return ownership.by === 'row' ? REFUSALS.otherRow : REFUSALS.otherSelection;
  }
  // A write by a plain GET or over a WebSocket cannot be blocked. So a button, or a link with a record's id, is only
  // pressed if a later step picks the flow's own row: then it is probably navigation.
  const linksToRecord = control === 'link' && /[/=]\d/.test(href);
  if (linksToRecord && !hasWords) return REFUSALS.notPicked;
  const mayWrite = linksToRecord || control === 'button' || control === 'plain';
  const isRemoveKey = step.press && /Delete|Backspace/.test(`${step.value}`) && mayWrite;
  return isRemoveControl(seen) || isRemoveKey || (mayWrite && !picksOwnDataLater) ? REFUSALS.notPicked : undefined;
}

/** Whether a request that a read-only step sends has to be blocked. */
export function mustBlock(request: Sent, { control, row }: Surroundings, { writes, context, unique }: Player): boolean {
  if (writes.step === undefined) return false;
  if (classifyRequest(request, context.config) === 'action') return true;
  // Many apps use POST to read, as for a search or a tab's content. Such a POST is allowed outside list rows.
  const isSearch = control === 'search' || (control !== 'box' && `${request.body}`.includes(unique));
  return writes.isWrite(request) && !(row === 'none' && (isSearch || control === 'view'));
}
