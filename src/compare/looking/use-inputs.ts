// Types into, changes, clicks, moves or scrolls an input, and waits for the page's reaction.

import type { Dom } from '../../browser/view/dom.ts';
import type { Input } from '../../browser/view/inputs.ts';
import { findLists } from '../../browser/view/lists.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { aimAtInput, clickInput, scrollList, setInput } from '../../browser/view/use-input.ts';
import type { Visit } from '../../browser/visit.ts';
import { waitForReaction } from '../../checks/controls/click.ts';
import { sleep } from '../../system/waiting.ts';
import type { Acted } from '../action-differences.ts';
import type { ElementAction, Placed } from '../probe.ts';
import { findInput, withConsoleApi } from './find-element.ts';

type InputAction = Exclude<ElementAction, { kind: 'press' }>;

/** How long a page may wait on purpose before it searches for typed text, or shows a tooltip. */
const DELAY = 1000;
const MAX_SLIDER_KEYS = 5;

/** `input` is this version's own element. */
export async function useInput(action: InputAction, input: Placed<Input>, visit: Visit): Promise<Acted> {
  const { keyboard, mouse } = visit.page;
  // A form that is sent before any key or click counts as sending itself, and is blocked.
  await keyboard.press('Shift');
  switch (action.kind) {
    case 'scroll':
      return { heights: await scroll(input, visit) };
    case 'search':
    case 'type':
      if (await type(action.text, input, visit, action.kind === 'search')) return {};
      break;
    case 'choose':
      await run(setInput, input, visit, optionOf(action.text, action.input, input));
      break;
    case 'slide':
      if (!(await run(setInput, input, visit, Number(action.text))))
        await slideByKeys(Number(action.text), input, visit);
      break;
    case 'hover': {
      const { x = 0, y = 0 } = (await run(aimAtInput, input, visit)) ?? {};
      await mouse.move(x, y);
      break;
    }
    default:
      await run(clickInput, input, visit);
  }
  await waitForEffect(visit);
  return {};
}

/** Returns true if typing alone has searched, and the page has shown the result. */
async function type(text: string, input: Placed<Input>, visit: Visit, mustSearch: boolean): Promise<boolean> {
  const { keyboard } = visit.page;
  // Enter would send a form that only wraps a live filter, and so load the whole list again.
  const before = mustSearch && !input.formUrl ? await listsOn(visit) : undefined;
  await run(aimAtInput, input, visit);
  // Only the last character is typed as a key, which is enough for a page that listens to keys.
  const characters = [...text];
  await keyboard.insertText(characters.slice(0, -1).join(''));
  // Otherwise the answer for the shorter text could arrive last.
  if (!input.formUrl) await waitForReaction(visit);
  await keyboard.type(characters.slice(-1).join(''));
  if (before) await waitForEffect(visit);
  if (before && (await hasChanged(before, visit))) return true;
  if (mustSearch) await keyboard.press('Enter');
  return false;
}

/** The position in this version's select of the option that is called `text` on the base. It may have moved, or be reworded. */
function optionOf(text: string, onBase: Input, own: Input): number {
  const position = onBase.options?.indexOf(text) ?? 0;
  const matches = [own.options?.indexOf(text), own.values?.indexOf(onBase.values?.[position] ?? '')];
  return matches.find((index = -1) => index >= 0) ?? position;
}

/** Moves a scripted slider towards `goal`. Keys give the same value at any width of the slider, and the mouse would not. */
async function slideByKeys(goal: number, input: Placed<Input>, visit: Visit): Promise<void> {
  const direction = Math.sign(goal - (input.range?.now ?? 0));
  const keys = direction > 0 ? ['PageUp', 'ArrowUp'] : ['PageDown', 'ArrowDown'];
  let slider: Placed<Input> | undefined = input;
  for (let count = 0; count < MAX_SLIDER_KEYS; count++) {
    const [key] = keys;
    const now: number | undefined = slider?.range?.now;
    if (!slider || !key || now === undefined || Math.sign(goal - now) !== direction || visit.guard?.blocked.size)
      return;
    await run(aimAtInput, slider, visit);
    await visit.page.keyboard.press(key);
    // Each step may send a request, and their answers must not overtake each other.
    await waitForReaction(visit);
    slider = await findInput(input, visit);
    if (slider?.range?.now === now) keys.shift();
  }
}

/** Makes a list load its next rows, and brings the first of them into view. */
async function scroll(list: Placed<Input>, visit: Visit): Promise<string> {
  const before = await listsOn(visit);
  const heights = await run(scrollList, list, visit, 'end');
  await waitForEffect(visit);
  const after = await listsOn(visit);
  // A virtual list drops its first rows, and draws the new ones only when they are in view.
  const isVirtual = before.some((text) => !after.some((other) => other.startsWith(text)));
  // Some pages load more only at their very bottom, below the footer.
  if (!isVirtual && `${after}` !== `${before}`) return heights;
  const again = await findInput(list, visit);
  if (again) await run(scrollList, again, visit, isVirtual ? 'further' : 'bottom');
  await waitForEffect(visit);
  return heights;
}

async function run<Args extends unknown[], Value>(
  inPage: (dom: Dom, index: number, ...args: Args) => Value,
  { index }: Placed<Input>,
  { tab }: Visit,
  ...args: Args
): Promise<Awaited<Value>> {
  const reader = inPage as unknown as (dom: Dom) => Value;
  return (await readPage(withConsoleApi(tab), { value: reader }, index, ...args)).value;
}

/** Also waits in real time for a timer that the action may have set, since a look-ahead would hold what it sends. */
async function waitForEffect(visit: Visit): Promise<void> {
  await waitForReaction(visit);
  const dueIn = visit.tab.lastSettled.nextTimerAt - Date.now();
  if (dueIn > DELAY || visit.guard?.blocked.size) return;
  await sleep(Math.max(dueIn, 0), visit.signal);
  await waitForReaction(visit);
}

/** Whether one of these lists is no longer as it was. A new list, such as one of suggestions, does not count. */
async function hasChanged(lists: string[], visit: Visit): Promise<boolean> {
  const now = await listsOn(visit);
  return lists.some((text) => !now.includes(text));
}

/** The text of each list. */
async function listsOn({ tab }: Visit): Promise<string[]> {
  return (await readPage(tab, { lists: readListTexts })).lists;
}

// Runs inside the page.
function readListTexts(dom: Dom): string[] {
  return findLists(dom).lists.map(({ rows }) => rows.map((row) => dom.textOf(row)).join('\n'));
}
readListTexts.uses = [findLists];
