import { type Control, readControls } from '../../browser/view/controls.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { says, wordsOf } from '../../config/action-words.ts';
import { routeUrl } from '../../config/routes.ts';
import { Interruption } from '../../flows/context.ts';
import type { Step } from '../../flows/files/steps.ts';
import { type PlayedStep, unplayed } from '../../flows/replay/play-step.ts';
import type { Player } from '../../flows/replay/player.ts';
import { QUIET } from '../../flows/replay/waits.ts';
import { skipped } from '../../results/outcome.ts';
import { findControl } from '../looking/find-element.ts';
import type { Placed } from '../probe.ts';
import { BEYOND_RESET } from './beyond-reset.ts';

/** A control of the base's page, or the route of a link. */
export type Pressable = { control: Placed<Control> } | { link: string };

const APPEARING = { quiet: 500, atMost: 3000 };
const AGREES = /^(yes|ok|confirm|ja|oui|si|sim)\b/;

/**
 * Presses with nothing held back. With `mayAsk`, it also agrees to a confirmation. If either is not found, as after a
 * rewording, the replay is skipped, since the versions would otherwise differ in their data for no fault of the app.
 */
export async function pressForReal(
  pressable: Pressable,
  mayAsk: boolean,
  step: Step,
  player: Player,
): Promise<PlayedStep> {
  const { visit, writes, waits, tabs } = player;
  const sent = writes.sent.getOrInsert(step, []);
  const controls = async (): Promise<Control[]> => (await readPage(player.tab, { controls: readControls })).controls;
  const known = new Set((await controls()).map(keyOf));
  const isNew = (control: Control): boolean => !control.isInLayout && !known.has(keyOf(control));
  const confirmation = async (): Promise<{ index: number } | undefined> => {
    // Dialogs come last in a page.
    const index = (await controls()).findLastIndex((control) => isNew(control) && confirms(control));
    return index < 0 ? undefined : { index };
  };

  player.beginAction(step);
  writes.step = step;
  if (!(await press(pressable, player))) throw new Interruption(skipped('unverified', 'the element was not found'));
  await waits.forPage(QUIET.beforeAbsence);
  // A press that has written nothing may have opened a dialog, or a page, that asks first.
  if (mayAsk && sent.length === 0) {
    const found = await visit.until(confirmation, APPEARING);
    if (!found && sent.length === 0 && (await controls()).some(isNew))
      throw new Interruption(skipped('unverified', 'its confirmation was not found'));
    writes.step = step;
    if (found) await clickControl(found.index, player);
    await waits.forPage(QUIET.beforeAbsence);
  }
  return { ...unplayed(step, player), status: 'passed', writes: sent, effects: tabs.effects };
}

async function press(pressable: Pressable, player: Player): Promise<boolean> {
  const { visit, waits, context } = player;
  if ('link' in pressable)
    return waits.answered(visit.page.evaluate(clickLink, routeUrl(context.config.appUrl, pressable.link)));
  const found = await findControl(pressable.control, visit);
  if (found) await clickControl(found.index, player);
  return found !== undefined;
}

async function clickControl(index: number, { tab }: Player): Promise<void> {
  const { point } = (await readPage(tab, { controls: readControls }, index)).controls[index] ?? {};
  if (point) await tab.page.mouse.click(point.x, point.y);
  else await readPage(tab, { controls: readControls }, index, true);
}

/** The page that a press opens may also offer more than the press asked for, such as "Delete account". */
export function confirms({ name }: Pick<Control, 'name'>): boolean {
  const words = wordsOf(name);
  if (BEYOND_RESET.test(words) || says.signOut(words)) return false;
  return AGREES.test(words) || (says.destroy(words) && !/^(cancel|close)\b/.test(words));
}

function keyOf(control: Control): string {
  return `${identityOf(control)} ${control.hints}`;
}

// Runs inside the page. The link may be hidden in a closed menu.
function clickLink(href: string): boolean {
  const links = [...document.links].filter((link) => link.href === href);
  const link = links.find((one) => one.matches('[data-method], [data-turbo-method], [hx-delete]')) ?? links[0];
  setTimeout(() => link?.click());
  return link !== undefined;
}
