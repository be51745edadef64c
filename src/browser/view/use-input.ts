// Runs inside the page. Each function uses the input at `index` of `readInputs`. Events are sent from a timer, since a
// listener may open a dialog or leave the page.

import type { Dom } from './dom.ts';
import { findRowLists, scrollerOf } from './input-rows.ts';
import { findInputs, otherOptions } from './inputs.ts';

/** Scrolls the input into view, and returns its centre. A search field is focused, with its text selected. */
export function aimAtInput(dom: Dom, index: number): { x: number; y: number } | undefined {
  const { element, kind } = findInputs(dom)[index] ?? {};
  if (!element) return undefined;
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (kind === 'search' || kind === 'slider') (element as HTMLElement).focus();
  if (kind === 'search') (element as HTMLInputElement).select();
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}
aimAtInput.uses = [findInputs];

/** Clicks with no mouse, which would have to scroll first. A virtual list ignores the mouse then, and replaces its rows. */
export function clickInput(dom: Dom, index: number): void {
  const { element, target = element } = findInputs(dom)[index] ?? {};
  const common = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, pointerType: 'mouse' };
  setTimeout(() => {
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
      target?.dispatchEvent(new PointerEvent(type, common));
  });
}
clickInput.uses = [findInputs];

/** Sets a select to its option at the position `value`, or a native slider to `value`. False for a scripted slider. */
export function setInput(dom: Dom, index: number, value: number): boolean {
  const { element } = findInputs(dom)[index] ?? {};
  if (!element?.matches('select, input')) return false;
  setTimeout(() => {
    if (element instanceof HTMLSelectElement) Object.assign(otherOptions(element)[value] ?? {}, { selected: true });
    // React ignores a value that was set through the element's own property.
    else Reflect.set(HTMLInputElement.prototype, 'value', `${value}`, element);
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
  });
  return true;
}
setInput.uses = [findInputs, otherOptions];

/**
 * Scrolls until the list's end is in the middle of the view, to the very `bottom`, or `further` by half a view.
 * Returns the heights of the view and of a row, which decide how many rows are loaded and drawn.
 */
export async function scrollList(dom: Dom, index: number, to: 'end' | 'bottom' | 'further'): Promise<string> {
  const { element } = findInputs(dom)[index] ?? {};
  if (!element) return '';
  const scroller = scrollerOf(dom, element);
  const { scrollHeight, clientHeight, scrollTop } = scroller;
  const viewTop = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const toEnd = element.getBoundingClientRect().bottom - viewTop - clientHeight / 2;
  const tops = {
    end: scroller === element ? scrollHeight : scrollTop + toEnd,
    bottom: scrollHeight,
    further: scrollTop + clientHeight / 2,
  };
  const [row] = findRowLists(dom).find(({ parent }) => parent === element)?.rows ?? [];
  const heights = `${clientHeight} ${row?.element.clientHeight}`;
  scroller.scrollTo({ top: tops[to], behavior: 'instant' });
  // The page hears of it with the next frame, and its observers after that.
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  return heights;
}
scrollList.uses = [findInputs, findRowLists, scrollerOf];
