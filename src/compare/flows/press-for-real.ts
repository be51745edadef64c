import { type Control, readControls } from '../../browser/view/controls.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { says, wordsOf } from '../../config/action-words.ts';
import { routeUrl } from '../../config/routes.ts';
import type { Step } from '../../flows/files/steps.ts';
import { type PlayedStep, QUIET, unplayed } from '../../flows/replay/play-step.ts';
import type { Player } from '../../flows/replay/player.ts';
import { positionOf } from '../looking/act.ts';
import type { Placed } from '../probe.ts';

/** A control of the base's page, or the route of a link. */
export type Pressable = { control: Placed<Control> } | { link: string };

const APPEARING = { quiet: 500, atMost: 3000 };
const AGREES = /^(yes|ok|confirm|ja|oui|si|sim)\b/;

/** Presses with nothing held back, and agrees to a confirmation. The step is skipped if the page has no such element. */
export async function pressForReal(pressable: Pressable, step: Step, player: Player): Promise<PlayedStep> {
  const { visit, writes, waits, tabs } = player;
  const controls = async (): Promise<Control[]> => (await readPage(player.tab, { controls: readControls })).controls;
  const act = async (click: () => Promise<boolean>): Promise<boolean> => {
    writes.step = step;
    const wasFound = await click();
    await waits.forPage(QUIET.beforeAbsence);
    return wasFound;
  };
  const before = await controls();
  player.beginAction(step);
  if (!(await act(() => press(pressable, player)))) return unplayed(step, player);

  // A press that has written nothing may have opened a dialog, or a page, that asks first.
  const confirmation = async (): Promise<{ index: number } | undefined> => confirmationAmong(await controls(), before);
  const found = writes.sent.get(step)?.length ? undefined : await visit.until(confirmation, APPEARING);
  if (found) await act(() => clickControl(found.index, player));
  return {
    ...unplayed(step, player),
    status: 'passed',
    writes: writes.sent.getOrInsert(step, []),
    effects: tabs.effects,
  };
}

async function press(pressable: Pressable, player: Player): Promise<boolean> {
  const { visit, waits, context } = player;
  if ('link' in pressable)
    return waits.answered(visit.page.evaluate(clickLink, routeUrl(context.config.appUrl, pressable.link)));
  const found = await visit.until(() => positionOf({ kind: 'press', ...pressable }, visit), APPEARING);
  return found !== undefined && clickControl(found.index, player);
}

async function clickControl(index: number, { tab }: Player): Promise<boolean> {
  const { point } = (await readPage(tab, { controls: readControls }, index)).controls[index] ?? {};
  if (point) await tab.page.mouse.click(point.x, point.y);
  else await readPage(tab, { controls: readControls }, index, true);
  return true;
}

/** The last control that has just appeared, and that agrees or deletes. Dialogs come last in a page. */
function confirmationAmong(controls: Control[], before: Control[]): { index: number } | undefined {
  const known = new Set(before.map((control) => identityOf(control) + control.hints));
  const index = controls.findLastIndex((control) => {
    const words = wordsOf(control.name);
    const deletes = says.destroy(words) && !/^(cancel|close)\b/.test(words);
    return !known.has(identityOf(control) + control.hints) && (AGREES.test(words) || deletes);
  });
  return index < 0 ? undefined : { index };
}

// Runs inside the page. The link may be hidden in a closed menu.
function clickLink(href: string): boolean {
  const links = [...document.links].filter((link) => link.href === href);
  const link = links.find((one) => one.matches('[data-method], [data-turbo-method], [hx-delete]')) ?? links[0];
  setTimeout(() => link?.click());
  return link !== undefined;
}
