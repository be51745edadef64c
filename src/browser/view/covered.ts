// Runs inside the page. Detects an overlay that covers the whole page.

import type { Dom } from './dom.ts';

/** Whether an empty overlay covers the whole page. The backdrop of a usable dialog does not count. */
export function isCoveredByEmptyLayer(dom: Dom): boolean {
  // A cross-origin frame cannot be read, so assume that it has content.
  const isFilled = (one: Element): boolean =>
    !(one instanceof HTMLIFrameElement) || one.contentDocument?.body?.innerHTML.trim() !== '';
  const things = [
    ...dom.text().lines.flatMap(({ pieces }) => pieces.map(({ holder }) => holder)),
    ...dom.shown('button, input, iframe').filter(isFilled),
  ];
  const [modal] = dom.shown('dialog:modal');
  if (modal) return ![...things, ...dom.shown('img, video, canvas, svg')].some((thing) => dom.around(thing, 'dialog'));

  const coversAll = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return (
      /fixed|absolute/.test(getComputedStyle(element).position) &&
      width >= innerWidth * 0.95 &&
      height >= innerHeight * 0.9
    );
  };
  // `layers` holds the full-page overlay and everything above it, such as an empty dialog on its backdrop.
  const atCentre = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const layers = atCentre.slice(0, atCentre.findIndex(coversAll) + 1);
  const cover = layers.at(-1);
  const showsMedia = (one: Element): boolean =>
    [one, ...one.querySelectorAll('canvas, video, iframe')].some(
      (part) => part.matches('canvas, video, iframe, img') && isFilled(part),
    );
  if (!cover || layers.some(showsMedia)) return false;

  const hits = things.slice(0, 2000).flatMap((thing) => {
    const { left, top, width, height } = thing.getBoundingClientRect();
    const hit = width > 2 && height > 2 && document.elementFromPoint(left + width / 2, top + height / 2);
    return hit
      ? [{ thing, isCovered: layers.some((one) => one.contains(hit) && !one.contains(thing) && !thing.contains(one)) }]
      : [];
  });
  const isReachable = ({ thing, isCovered }: (typeof hits)[number]): boolean =>
    !isCovered && !thing.contains(cover) && (cover.contains(thing) || !dom.isIn(thing, 'layout'));
  const isOnCover = things.some((thing) => layers.some((one) => one.contains(thing)) || dom.isIn(thing, 'dialog'));
  return !isOnCover && hits.some(({ isCovered }) => isCovered) && !hits.some(isReachable);
}

/** Whether a menu lies over all of the main content that is in view. */
export function isCoveredByMenu(dom: Dom): boolean {
  const menuAt = (x: number, y: number): Element | undefined => {
    const hit = document.elementFromPoint(x, y);
    const menu = hit ? dom.around(hit, 'nav, [role=navigation]') : undefined;
    return menu?.querySelector('main, [role=main]') ? undefined : menu;
  };
  if (!menuAt(innerWidth / 2, innerHeight / 2)) return false;
  const inView = dom
    .text()
    .lines.filter(({ block }) => !dom.isIn(block, 'layout'))
    .map(({ block }) => block.getBoundingClientRect())
    .map(({ left, top, width, height }) => ({ x: left + width / 2, y: top + height / 2 }))
    .filter(({ x, y }) => x > 0 && y > 0 && x < innerWidth && y < innerHeight);
  return inView.length >= 3 && inView.every(({ x, y }) => menuAt(x, y));
}
