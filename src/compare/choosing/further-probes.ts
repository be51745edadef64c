// Chooses what follows an action: one further action in what it has opened, or the page that it has moved to.

import type { Control } from '../../browser/view/controls.ts';
import type { Input } from '../../browser/view/inputs.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { isError } from '../../results/failure.ts';
import type { BaseContent } from '../judge/base-content.ts';
import { differencesOf } from '../judge/differences.ts';
import { placed } from '../looking/find-element.ts';
import type { Seen } from '../looking/look.ts';
import { type Probe, probeOf, screenOf } from '../probe.ts';
import type { Side } from '../version.ts';
import { actionsOn } from './actions.ts';
import { safeRouteOf } from './links.ts';
import { seemsLost } from './lost-elements.ts';
import { firstThat, type Quota } from './quota.ts';

/** The most further actions in one menu, popover, tab or dialog, and in all those of a screen. */
const INSIDE = { one: 3, ofScreen: 8 };
/** How many pages of one screen are opened because actions led there. */
const PAGES_OF_A_SCREEN = 3;
/** How many of the pages that a route's actions lead to are used as a route is. */
const USED_PAGES_OF_A_ROUTE = 2;

/** Whether the probe's action may open something that holds further elements. */
export function mayOpen({ action, chosenOn }: Probe): boolean {
  return chosenOn !== undefined && (action?.kind === 'press' || action?.kind === 'click') && !action.opener;
}

/** Actions on the elements that the probe's action has brought into view. */
export function probesInside(probe: Probe, seen: Record<Side, Seen>, known: BaseContent, quota: Quota): Probe[] {
  const { action: opener, chosenOn: before } = probe;
  const [{ capture, usables }, head] = [seen.base, seen.head.capture];
  if (!mayOpen(probe) || !opener || opener.kind === 'sign-out' || !before || !usables || !capture?.page || !head)
    return [];
  // A tab may put its name into the address. Another page is opened by its address instead.
  const hasLeft = placeOf(capture.url) !== placeOf(before.page.url);
  if (hasLeft || capture.held.length + head.held.length > 0 || capture.asksToSignIn) return [];

  const keyOfInput = ({ kind, name, handle, row }: Input): string => `${kind} ${handle} ${row ? '' : name}`;
  const old = new Set([...before.controls.map(identityOf), ...before.inputs.map(keyOfInput)]);
  // Nothing would be done in a second menu.
  const isNew = (control: Control): boolean => control.kind !== 'menu' && !old.has(identityOf(control));
  const controls = placed(usables.controls).filter(isNew);
  const inputs = placed(usables.inputs).filter((input) => !old.has(keyOfInput(input)));
  const all = actionsOn({ ...before, page: capture.page, controls, inputs }, quota);
  // On a further screen, one action shows whether the same filter reaches that screen's list.
  const most = quota.take(`opener ${opener.kind === 'press' ? identityOf(opener.control) : opener.input.handle}`)
    ? INSIDE.one
    : 1;
  const chosen = firstThat(all, most, () => quota.take(`inside ${before.screen}`, INSIDE.ofScreen));
  const errors = chosen.length > 0 ? differencesOf(capture, head, known).filter(isError) : [];
  const hasOwnRows = probe.hasOwnRows && !errors.some(({ topic }) => topic === 'rows');
  return chosen.map((action) => ({
    ...probe,
    hasOwnRows,
    action: { ...action, opener, seemsLost: seemsLost(action, seen, errors) },
  }));
}

/**
 * The page that an action has moved to, by its address. It is opened if its data was held, or if it is the first of a
 * screen for which no route stands. That one is then used as a route is.
 */
export function probesOfMove(
  { job, section, action, isReached }: Probe,
  { base, head }: Record<Side, Seen>,
  screensOfRoutes: ReadonlySet<string>,
  quota: Quota,
): Probe[] {
  const [path, onHead] = [base, head].map(({ capture }) =>
    capture && capture.url !== capture.openedUrl
      ? safeRouteOf({ href: capture.url, text: '' }, capture.appUrl)
      : undefined,
  );
  const wasHeld = Boolean(base.capture?.held.length);
  if (!path || path !== onHead || !action || action.kind === 'sign-out' || quota.has(`open ${path}`)) return [];
  if (!wasHeld && action.kind !== 'click') return [];
  // What ends the address of a row's page is its record's id, whatever that looks like.
  const isRecord = action.kind === 'click' && action.input.kind === 'row' && !path.includes('?');
  const screen = isRecord ? screenOf(path).replace(/[^/]+$/, '*') : screenOf(path);
  const isUsed =
    !isReached &&
    !screensOfRoutes.has(screen) &&
    !screensOfRoutes.has(screenOf(path)) &&
    quota.take(`use ${screen}`) &&
    quota.take(`used from ${job.id}`, USED_PAGES_OF_A_ROUTE);
  if (!isUsed && !(wasHeld && quota.take(`moved ${screen}`, PAGES_OF_A_SCREEN))) return [];
  quota.take(`open ${path}`);
  return [{ ...probeOf(job, path, section), isReached: isUsed }];
}

function placeOf(url: string): string {
  return url.replace(/\?[^#]*|#(?!\/).*/g, '');
}
