// Carries out a probe's action on an open page, with the write guard on.

import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import { type Control, readControls } from '../../browser/view/controls.ts';
import { type Input, readInputs } from '../../browser/view/inputs.ts';
import { readPage } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { click, waitForReaction } from '../../checks/controls/click.ts';
import { identityOf } from '../../checks/controls/press.ts';
import { pagesOrSorts } from '../../config/address-parts.ts';
import type { Config } from '../../config/resolve.ts';
import { sleep } from '../../system/waiting.ts';
import { urlWith } from '../choosing/actions.ts';
import { safeRouteOf } from '../choosing/links.ts';
import type { Action, Placed } from '../probe.ts';

export type GuardedAction = Exclude<Action, { kind: 'sign-out' }>;

/** How long a page may wait on purpose before it searches for typed text, or shows a tooltip. */
const DELAY = 1000;
const APPEARING = { quiet: 500, atMost: 3000 };

/** Returns false if the page has no such element. `load` holds the requests of the page's first load. */
export async function act(action: GuardedAction, visit: Visit, load: PageLoad, config: Config): Promise<boolean> {
  const { tab, page } = visit;
  const guard = visit.guard as WriteGuard;
  const found = await visit.until(() => positionOf(action, visit), APPEARING);
  if (!found) return false;
  if (action.kind === 'press') {
    await click(found.index, guard, load, { tab, config });
    await waitForReaction(visit);
    return true;
  }

  // This version's own element, since its form has this version's address.
  const input = (await readPage(tab, { inputs: readInputs })).inputs[found.index] ?? action.input;
  const onlyShows = input.kind === 'search' || input.kind === 'tooltip' || isFilter(input, config);
  await guard.beforePress({ onlyShows, loadedUrls: load.urls });
  // A form that is sent before any key or click counts as sending itself, and is blocked.
  if (action.kind === 'choose') await page.keyboard.press('Shift');
  const option = action.kind === 'choose' ? optionOf(action.text, action.input, input) : 0;
  const { inputs } = await readPage(tab, { inputs: readInputs }, found.index, option);
  const { x = 0, y = 0 } = inputs[found.index]?.point ?? {};
  if (action.kind === 'tick' || action.kind === 'click') await page.mouse.click(x, y);
  if (action.kind === 'hover') await page.mouse.move(x, y);
  if (action.kind === 'search' || action.kind === 'type') {
    // Only the last character is typed as a key, which is enough for a page that listens to keys.
    const characters = [...action.text];
    await page.keyboard.insertText(characters.slice(0, -1).join(''));
    await page.keyboard.type(characters.slice(-1).join(''));
  }
  if (action.kind === 'search') await page.keyboard.press('Enter');
  await waitForReaction(visit);
  await waitForDelayed(visit);
  return true;
}

/** The position in this version's select of the option that is called `text` on the base. It may have moved, or be reworded. */
function optionOf(text: string, onBase: Input, own: Input): number {
  const position = onBase.options?.indexOf(text) ?? 0;
  const matches = [own.options?.indexOf(text), own.values?.indexOf(onBase.values?.[position] ?? '')];
  return matches.find((index = -1) => index >= 0) ?? position;
}

/** Whether a select or a checkbox only narrows or sorts a list. Another may store a language, or a record's state. */
function isFilter(input: Input, { appUrl }: Config): boolean {
  const href = urlWith(input, input.values?.[0] ?? '1');
  return href ? safeRouteOf({ href, text: input.name }, appUrl) !== undefined : pagesOrSorts(input.parameter ?? '');
}

/** Waits in real time for a timer that the action may have set, since a look-ahead would hold what it sends. */
async function waitForDelayed(visit: Visit): Promise<void> {
  const dueIn = visit.tab.lastSettled.nextTimerAt - Date.now();
  if (dueIn > DELAY || visit.guard?.blocked.size) return;
  await sleep(Math.max(dueIn, 0), visit.signal);
  await waitForReaction(visit);
}

export async function positionOf(action: GuardedAction, { tab }: Visit): Promise<{ index: number } | undefined> {
  if (action.kind === 'press') {
    const { controls } = await readPage(tab, { controls: readControls });
    return match<Control>(action.control, controls, [identityOf, ({ kind, hints }) => hints && kind + hints]);
  }
  const { inputs } = await readPage(tab, { inputs: readInputs });
  return match<Input>(action.input, inputs, [({ handle, name }) => handle + name, ({ kind, handle }) => kind + handle]);
}

/** Finds the element by the first key that some element shares. Later keys do not depend on wording. */
function match<Element>(
  wanted: Placed<Element>,
  all: Element[],
  keys: ((element: Element) => string)[],
): { index: number } | undefined {
  for (const [rank, keyOf] of keys.entries()) {
    const key = keyOf(wanted);
    const indices = all.flatMap((one, index) => (key && keyOf(one) === key ? index : []));
    if (all.length === wanted.count && indices.includes(wanted.index)) return { index: wanted.index };
    // A guess among several could press another button, whose effect would then look like a difference.
    if (indices[0] !== undefined && (rank === 0 || indices.length === 1)) return { index: indices[0] };
  }
  return undefined;
}
