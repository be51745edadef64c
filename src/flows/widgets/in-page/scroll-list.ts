// Runs inside the page. Scrolls one virtual list, so that each of its rows is drawn once.
import { blanksIn, viewOf } from './find-virtual-lists.ts';

export interface Scroller {
  /** Scrolls, and waits for the rows. False if the list was there already. */
  scroll(to: 'start' | 'end' | 'on' | 'back'): Promise<boolean>;
  /** The indexes of the elements that earlier calls have not seen, from top to bottom. Call it on the way down. */
  unseenAmong(elements: Element[]): number[];
}

export function scrollerFor(list: Element): Scroller {
  /** How long a list may take to draw its rows, in milliseconds. */
  const MAX_DRAW = 1000;
  const startedAt = list.scrollTop;
  let seenUpTo: number | undefined;

  const nextFrame = (): Promise<unknown> =>
    new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      // A tab in the background draws no frames.
      setTimeout(resolve, 50);
    });
  /** Whether the view has a blank stretch that is much larger than the space between two rows. */
  const hasHole = (): boolean => {
    const { top, bottom } = viewOf(list);
    return blanksIn(list).some(([from, to]) => Math.min(to, bottom) - Math.max(from, top) > list.clientHeight / 2);
  };
  const isPinned = (element: Element): boolean => {
    for (let one: Element | null = element; one && one !== list; one = one.parentElement)
      if (/sticky|fixed/.test(getComputedStyle(one).position) && one.clientHeight < list.clientHeight / 2) return true;
    return false;
  };

  return {
    async scroll(to) {
      const [from, text] = [list.scrollTop, list.textContent];
      // The overlap covers a header that sticks to the top.
      const top = { start: 0, end: list.scrollHeight, on: from + 0.9 * list.clientHeight, back: startedAt }[to];
      list.scrollTo({ top, behavior: 'instant' });
      if (Math.abs(list.scrollTop - from) < 1) return false;
      await nextFrame();
      if (list.textContent === text) await nextFrame();
      for (const start = performance.now(); hasHole() && performance.now() - start < MAX_DRAW; ) await nextFrame();
      return true;
    },
    unseenAmong(elements) {
      const origin = viewOf(list).top - list.scrollTop;
      const all = elements.map((element, index) => ({
        index,
        top: element.getBoundingClientRect().top - origin,
        moves: list.contains(element) && !isPinned(element),
      }));
      const limit = seenUpTo;
      const unseen = all.filter(({ top, moves }) => limit === undefined || (moves && top > limit + 2));
      seenUpTo = Math.max(limit ?? -Infinity, ...all.flatMap(({ top, moves }) => (moves ? top : [])));
      return unseen.sort((one, other) => one.top - other.top).map(({ index }) => index);
    },
  };
}
