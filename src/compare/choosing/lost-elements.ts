import type { Item } from '../../browser/view/content-model.ts';
import { identityOf } from '../../checks/controls/press.ts';
import type { Difference } from '../difference.ts';
import { matchControl, matchInput } from '../looking/find-element.ts';
import type { Seen, Usables } from '../looking/look.ts';
import type { ElementAction } from '../probe.ts';
import type { Side } from '../version.ts';

/** A tooltip is only a hint. Rows and lists are data, which the page's own comparison judges. */
const NO_CONTROL = /^(tooltip|row|list)$/;

/**
 * Whether the head lacks the action's element with nothing in its place, and none of the page's `errors` says so. That
 * happens if a control is hidden, or if its text stays and its handler is gone.
 */
export function seemsLost(action: ElementAction, { base, head }: Record<Side, Seen>, errors: Difference[]): boolean {
  const { kind, name, isInLayout } = action.kind === 'press' ? action.control : action.input;
  if (!base.usables || !head.usables || NO_CONTROL.test(kind)) return false;
  const { controls, inputs } = head.usables;
  if (action.kind === 'press' ? matchControl(action.control, controls) : matchInput(action.input, inputs)) return false;

  const [before = [], after = []] = [base, head].map(({ capture }) =>
    (capture?.page?.content.items ?? []).filter(({ text }) => text === name),
  );
  const isReported = errors.some(
    ({ topic }) => /^(access|fault|rows)$/.test(topic) || after.length < before.length || isDisabled(after),
  );
  // It may have become a link, or have moved into a menu.
  const placeOf = (item: Item): string => `${item.kind} ${item.isHidden ? item.slot : ''}`;
  const places = new Set(before.flatMap((item) => [placeOf(item), placeOf({ ...item, isHidden: true })]));
  const hasMoved = after.some((item) => item.kind !== 'text' && !places.has(placeOf(item)));
  const isStillField = kind !== 'button' && after.some((item) => item.kind === 'field' && !item.isHidden);
  const known = new Set(keysOf(base.usables, isInLayout));
  const mayBeReworded = keysOf(head.usables, isInLayout).some((key) => !known.has(key));
  return !isReported && !hasMoved && !isStillField && !mayBeReworded;
}

function isDisabled(items: Item[]): boolean {
  return items.some(({ state }) => state?.disabled);
}

function keysOf({ controls, inputs }: Usables, isInLayout: boolean): string[] {
  return [
    ...controls.filter((one) => one.isInLayout === isInLayout).map(identityOf),
    ...inputs
      .filter((one) => one.isInLayout === isInLayout && !NO_CONTROL.test(one.kind))
      .map(({ kind, name, handle }) => `${kind} ${name} ${handle}`),
  ];
}
