// Looks at the rows that a virtual list has not drawn, by scrolling through it as a person would.
import type { ElementHandle, JSHandle, Locator } from 'playwright-core';
import { BrowserError } from '../../browser/browser-error.ts';
import { isBug } from '../../system/errors.ts';
import type { ElementQuery } from '../files/steps.ts';
import { locate } from '../replay/locate.ts';
import type { Player } from '../replay/player.ts';
import { QUIET } from '../replay/waits.ts';
import { blanksIn, findVirtualLists, viewOf } from './in-page/find-virtual-lists.ts';
import { type Scroller, scrollerFor } from './in-page/scroll-list.ts';
import { withHelpers } from './with-helpers.ts';

type List = ElementHandle<Element>;

/** `unfinished`: the list is too long, or the page changed meanwhile. */
type Search = 'found' | 'not-found' | 'unfinished';

export const UNFINISHED =
  'the runner could not scroll through all of a list that draws only some rows. Filter it first';
export const MAX_SCREENS = 300;
/** What has one of these roles is not a part of a list's rows, or shows only while its row does. */
export const NOT_IN_ROWS = /^(dialog|alertdialog|alert|tooltip|menu|menuitem\w*|tab|tablist|banner)$/;

export const findInPage = withHelpers(findVirtualLists, [viewOf, blanksIn]);
export const scrollInPage = withHelpers(scrollerFor, [viewOf, blanksIn]);

/** Scrolls the lists that may hold `target` until `isThere`, and stays there. Otherwise it scrolls them back. */
export async function searchLists(
  target: ElementQuery,
  player: Player,
  isThere: () => Promise<boolean>,
): Promise<Search> {
  const search = async (): Promise<Search> => {
    let result: Search = 'not-found';
    for (const list of await listsFor(target, player)) {
      const scroller = await player.waits.answered(list.evaluateHandle(scrollInPage));
      const visit = (): Promise<boolean> => player.waits.answered(isThere());
      // A new row is most often the last one.
      await scroll(scroller, 'end', player);
      const own = (await visit()) ? 'found' : await scrollDown(scroller, player, visit);
      if (own === 'found') return own;
      if (own === 'unfinished') result = own;
    }
    return result;
  };
  return search().catch(asUnfinished);
}

/**
 * Reads every match of `target` from top to bottom, whether it is drawn or not. `read` gives one value for each drawn
 * match. Undefined if the matches are in no virtual list.
 */
export async function readThroughList<Value>(
  target: ElementQuery,
  player: Player,
  read: (elements: Locator) => Promise<Value[]>,
): Promise<Value[] | 'unfinished' | undefined> {
  const { waits } = player;
  const elements = locate(player.tab.page, target);
  const readList = async (list: List): Promise<Value[] | 'unfinished'> => {
    const values: Value[] = [];
    const scroller = await waits.answered(list.evaluateHandle(scrollInPage));
    const result = await scrollDown(scroller, player, async () => {
      const unseen = await waits.answered(elements.evaluateAll((all, one) => one.unseenAmong(all), scroller));
      const drawn = unseen.length > 0 ? await waits.answered(read(elements)) : [];
      values.push(...unseen.flatMap((index) => drawn.slice(index, index + 1)));
      return false;
    });
    return result === 'unfinished' ? result : values;
  };
  const readAll = async (): Promise<Value[] | 'unfinished' | undefined> => {
    const lists = await listsFor(target, player);
    const mayHold = (all: Element[], list: Element): boolean =>
      all.length === 0 || all.some((one) => list.contains(one));
    for (const list of lists) {
      const values = (await waits.answered(elements.evaluateAll(mayHold, list))) ? await readList(list) : [];
      if (values.length > 0) return values;
    }
    return undefined;
  };
  return readAll().catch(asUnfinished);
}

/** Whether a match of `target` is around a virtual list, so that its text has only some of the rows. */
export async function wrapsList(target: ElementQuery, player: Player): Promise<boolean> {
  // Reading fails if the page navigates.
  const lists = await listsFor(target, player).catch(() => []);
  const wraps = (all: Element[], inner: Element[]): boolean =>
    all.some((one) =>
      inner.some((list) => one.contains(list) || (one.scrollHeight > 2 * list.clientHeight && list.contains(one))),
    );
  const elements = locate(player.tab.page, target);
  return lists.length > 0 && player.waits.answered(elements.evaluateAll(wraps, lists).catch(() => false));
}

async function listsFor(target: ElementQuery, { tab, waits }: Player): Promise<List[]> {
  const chain: ElementQuery[] = [];
  for (let one: ElementQuery | undefined = target; one; one = one.in) chain.push(one);
  if (chain.some(({ role }) => NOT_IN_ROWS.test(role ?? ''))) return [];
  const frame = chain.findLast((one) => one.frame)?.frame;
  const [root] = frame
    ? await waits.answered(locate(tab.page, { css: ':root', frame }, { mayBeHidden: true }).elementHandles())
    : [];
  const found = await waits.answered(((await root?.ownerFrame()) ?? tab.page).evaluateHandle(findInPage));
  const lists = [...(await waits.answered(found.getProperties())).values()] as List[];
  const outermost = chain.length > 1 && chain.at(-1);
  if (!outermost || lists.length === 0) return lists;

  // A container that shows, and has nothing to do with a list, rules that list out.
  const touches = (all: Element[], each: Element[]): boolean[] =>
    each.map((list) => all.length === 0 || all.some((one) => one.contains(list) || list.contains(one)));
  const containers = locate(tab.page, { frame, ...outermost }, { mayBeHidden: true });
  const mayHold = await waits.answered(containers.evaluateAll(touches, lists));
  return lists.filter((_, index) => mayHold[index]);
}

async function scrollDown(
  scroller: JSHandle<Scroller>,
  player: Player,
  visit: () => Promise<boolean>,
): Promise<Search> {
  await scroll(scroller, 'start', player);
  let screens = 0;
  do {
    if (await visit()) return 'found';
  } while (++screens < MAX_SCREENS && (await scroll(scroller, 'on', player)));
  await scroll(scroller, 'back', player);
  return screens < MAX_SCREENS ? 'not-found' : 'unfinished';
}

async function scroll(
  scroller: JSHandle<Scroller>,
  to: Parameters<Scroller['scroll']>[0],
  player: Player,
): Promise<boolean> {
  const { tab, waits } = player;
  const requests = tab.requests.length;
  const hasMoved = await waits.answered(scroller.evaluate((one, place) => one.scroll(place), to));
  // A list may fetch the rows that come into view.
  if (tab.network.isBusy || tab.requests.length > requests) await waits.forPage(QUIET.afterAction);
  return hasMoved;
}

// Reading fails if the page navigates, or if a selector is invalid.
function asUnfinished(error: unknown): 'unfinished' {
  if (isBug(error) || error instanceof BrowserError) throw error;
  return 'unfinished';
}
