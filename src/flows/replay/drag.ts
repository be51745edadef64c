import type { Locator } from 'playwright-core';
import { hasDevTools } from '../../browser/page/tab.ts';

/** In Firefox the mouse that Playwright moves starts no HTML drag and drop, so its events are sent in its place. */
export async function drag(element: Locator, target: Locator, timeout: number): Promise<void> {
  const isNative =
    !hasDevTools(element.page()) &&
    (await element.evaluate((one) => one.closest('[draggable=true]') !== null, undefined, { timeout }));
  if (!isNative) return element.dragTo(target, { timeout, steps: 5 });
  // As a drag would, these wait until nothing lies over either.
  await element.hover({ timeout });
  await target.hover({ timeout });
  await target.evaluate(dropFrom, await element.elementHandle({ timeout }), { timeout });
}

// Runs inside the page.
async function dropFrom(target: Element, grabbed: Element | null): Promise<void> {
  const source = grabbed?.closest('[draggable=true]') ?? target;
  const dataTransfer = new DataTransfer();
  const isPrevented = async (element: Element, type: string): Promise<boolean> => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const place = { clientX: x + width / 2, clientY: y + height / 2 };
    const event = new DragEvent(type, { ...place, bubbles: true, cancelable: true, composed: true });
    // Firefox would hand each event a copy that cannot be written to.
    element.dispatchEvent(Object.defineProperty(event, 'dataTransfer', { value: dataTransfer }));
    await new Promise((resolve) => setTimeout(resolve, 20));
    return event.defaultPrevented;
  };
  if (await isPrevented(source, 'dragstart')) return;
  await isPrevented(target, 'dragenter');
  // A target accepts a drop by preventing this.
  await isPrevented(target, (await isPrevented(target, 'dragover')) ? 'drop' : 'dragleave');
  await isPrevented(source, 'dragend');
}
