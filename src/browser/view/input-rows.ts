// Runs inside the page. Finds the rows that a script may open on a click, in any framework.

import type { Dom, Piece } from './dom.ts';
import { findLists } from './lists.ts';

/** Part of the DevTools console's API. */
declare const getEventListeners: ((element: Element) => Record<string, unknown>) | undefined;

export interface Row {
  element: Element;
  /** The row's texts. */
  pieces: Piece[];
  /** Where to click: on a text of the row itself, and not on a button or a link in it. Missing if nothing there reacts. */
  target?: Element;
}

/** The page's lists, and the runs of similar elements that react to a click. */
export function findRowLists(dom: Dom): { parent: Element; rows: Row[] }[] {
  const CONTROL = 'a[href], button, label, summary, select, [role=button], [role=tab], [role=checkbox], [role=switch]';
  const MAX_ROWS = 60;
  /** An element with more texts is a part of the page, which listens for clicks to close its menus. */
  const MAX_PIECES = 40;
  const { lines, piecesIn } = dom.text();
  const hasPointer = (element?: Element): boolean => !!element && getComputedStyle(element).cursor === 'pointer';
  // React sets `onclick` too. Frameworks that listen on the document keep the handler in a property, such as `__click`.
  const hasHandler = (element: Element): boolean =>
    Boolean((element as HTMLElement).onclick) ||
    Object.keys(element).some((name) => /^\W*_*click$/.test(name)) ||
    (typeof getEventListeners === 'function' && 'click' in getEventListeners(element));
  const known = new Map<Element, Element | undefined>();
  const clickableAround = (element?: Element): Element | undefined => {
    if (!element || element === document.body) return undefined;
    if (!known.has(element)) {
      const parent = dom.parentOf(element);
      const reacts = element.matches(CONTROL) || hasHandler(element) || (hasPointer(element) && !hasPointer(parent));
      known.set(element, reacts ? element : clickableAround(parent));
    }
    return known.get(element);
  };

  const rowOf = (element: Element): Row => {
    const pieces = piecesIn(element);
    // A control counts only if it is the whole row, and holds more than its own label.
    const isWholeRow = (control: Element): boolean =>
      !control.matches('a[href], label, summary') &&
      piecesIn(control).length === pieces.length &&
      pieces[0]?.line !== pieces.at(-1)?.line;
    const opensRow = ({ holder }: Piece): boolean => {
      const [clickable, control] = [clickableAround(holder), holder.closest(CONTROL)];
      // A script may listen on the list, for all of its rows.
      const isOwn = !!clickable && (element.contains(clickable) || clickable === element.parentElement);
      return isOwn && (!control || isWholeRow(control));
    };
    // A part with a handler of its own, such as a "Like", is used only if it is the row's title.
    const isOfRow = ({ holder }: Piece): boolean =>
      piecesIn(clickableAround(holder) ?? holder).length > pieces.length / 2;
    const title = pieces.find(({ text }) => /\p{L}/u.test(text));
    const piece = pieces.find((one) => isOfRow(one) && opensRow(one)) ?? (title && opensRow(title) ? title : undefined);
    return { element, pieces, target: piece?.holder };
  };

  const { lists, regionsOf } = findLists(dom);
  // A virtual list wraps each row in an element that positions it.
  const withWrappers = (element: Element): Element => {
    const parent = element.parentElement;
    return parent && piecesIn(parent).length === piecesIn(element).length ? withWrappers(parent) : element;
  };
  const outside = lines.flatMap(({ pieces: [piece] }) =>
    piece && !regionsOf(piece.holder).includes('row') ? (clickableAround(piece.holder) ?? []) : [],
  );
  const others = [...new Set(outside.filter((one) => !one.matches('a[href], label, summary')).map(withWrappers))];
  const runs = [...Map.groupBy(others, ({ parentElement }) => parentElement)].flatMap(([parent, all]) => {
    const rows = all.filter(({ localName }) => localName === all.at(-1)?.localName);
    const isRow = (row: Element): boolean => piecesIn(row).length <= MAX_PIECES && !!rowOf(row).target;
    return parent && rows.length > 1 && rows.slice(0, 2).every(isRow) ? { parent, rows } : [];
  });
  return [...lists, ...runs].map(({ parent, rows }) => ({ parent, rows: rows.slice(0, MAX_ROWS).map(rowOf) }));
}
findRowLists.uses = [findLists];

/** The nearest element around a list that scrolls, which may be the list itself or the whole page. */
export function scrollerOf(dom: Dom, element?: Element): Element {
  if (!element) return document.scrollingElement ?? document.documentElement;
  const scrolls =
    element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  return scrolls && element !== document.documentElement ? element : scrollerOf(dom, dom.parentOf(element));
}
