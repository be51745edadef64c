// Works a select that a script draws: opens it, finds each option, clicks it, and closes the list.
import type { JSHandle } from 'playwright-core';
import { plainText } from '../../../system/plain-text.ts';
import { followOptions, type Options } from '../../widgets/in-page/options.ts';
import type { Snapshot } from '../../widgets/in-page/snapshot-of.ts';
import { hasValue } from '../../widgets/read-widget.ts';
import { MAX_SCREENS } from '../../widgets/virtual-lists.ts';
import { withHelpers } from '../../widgets/with-helpers.ts';
import { QUIET } from '../waits.ts';
import type { Action } from './action.ts';
import { clear, type } from './keys.ts';
import { clickControl, type Handle } from './watch.ts';

const followInPage = withHelpers(followOptions, [plainText]);
/** How long a list gets to open or close. It may be animated. */
const ANIMATION = 500;

/** Returns the labels of the other options that it has seen. */
export async function chooseOptions(
  control: Handle,
  before: Snapshot,
  labels: string[],
  action: Action,
): Promise<string[]> {
  const { element, player, timeout } = action;
  const options = await control.evaluateHandle(followInPage);
  const isOpen = (): Promise<boolean> => options.evaluate((list) => list.isOpen()).catch(() => false);
  const becomes = async (wanted: boolean): Promise<boolean> =>
    !(await player.waits.until(ANIMATION, async () => ((await isOpen()) === wanted ? undefined : 'not yet')));

  const seen: string[] = [];
  // A second click on a chosen option may take it away again. But the text of an open select may be only a search.
  const isSearching = await options.evaluate((list) => list.isExpanded());
  for (const label of labels.filter((one) => isSearching || !hasValue(before, one))) {
    if (!(await isOpen())) {
      await clickControl(control, timeout);
      await becomes(true);
    }
    const option = await findOption(options, label, action);
    seen.push(...(await options.evaluate((list, one) => list.labelsBeside(one), option)));
    const isChosen = before.text.includes(label) && (await options.evaluate((list, one) => list.isTicked(one), option));
    if (!isChosen) await clickControl(option, timeout);
    await player.waits.forPage(QUIET.afterAction);
  }
  // Escape in a closed select would close the dialog around it.
  if (await options.evaluate((list) => list.isExpanded()).catch(() => false))
    await element.page().keyboard.press('Escape');
  if (await options.evaluate((list) => list.isPopup).catch(() => false)) await becomes(false);
  return seen;
}

/** Looks among the drawn options, then searches if the select has a field for that, and otherwise scrolls the list. */
async function findOption(options: JSHandle<Options>, label: string, { player, timeout }: Action): Promise<Handle> {
  let option: Handle | null = null;
  const look = async (): Promise<string | undefined> => {
    option = (await options.evaluateHandle((list, wanted) => list.find(wanted), label)).asElement() as Handle | null;
    return option ? undefined : 'it has no such option';
  };
  const search = (await look()) && (await options.evaluateHandle((list) => list.searchField())).asElement();
  if (search && (await search.inputValue())) await clear(search as Handle);
  if (search) await type(search as Handle, label);
  const scroll = async (): Promise<boolean> => {
    const scrollOn = (): Promise<boolean> => player.waits.answered(options.evaluate((list) => list.scrollOn()));
    // A list that loads more options at its end may never end.
    for (let screens = 1; (await look()) && (await scrollOn()); screens++)
      if (screens >= MAX_SCREENS) throw new Error(`it has no such option in its first ${MAX_SCREENS} screens`);
    return option !== null;
  };
  const wrong = option ? undefined : await player.waits.until(timeout, look, scroll);
  if (!option) throw new Error(wrong);
  return option;
}
