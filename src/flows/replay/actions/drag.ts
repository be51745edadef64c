import type { Locator } from 'playwright-core';
import { ACTIVITY } from '../../../browser/page/activity.ts';
import { hasDevTools } from '../../../browser/page/tab.ts';
import { dropFrom } from '../../widgets/in-page/drop-from.ts';
import type { Snapshot } from '../../widgets/in-page/snapshot-of.ts';
import type { Action } from './action.ts';
import type { Effect, Handle } from './watch.ts';
import { Watch } from './watch.ts';

interface Point {
  x: number;
  y: number;
}

/** The longest that a card may have to be held before it lifts, in milliseconds. */
const MAX_HOLD = 1000;
/** The longest delay with which a library reacts to a move. */
const MAX_REACTION = 200;
const MAX_GLIDE = 1000;
/** A library may lift a card only after it has moved some pixels. */
const FIRST_MOVE = 12;

export async function drag(action: Action, target: Locator): Promise<Effect | undefined> {
  const { element, player, timeout } = action;
  // Hovering first, so that the buttons which a card shows under the pointer do not count as a change.
  await element.hover({ timeout });
  const watch = new Watch(action);
  const { control, before } = await watch.begin({ isWhole: true });
  const sentAt = player.writes.lastSentAt;
  const isCanvas = await control.evaluate((one) => one.matches('canvas'));
  await moveWithMouse(action, control, target);
  // What moves on a canvas cannot be seen.
  if (isCanvas) return undefined;
  return {
    watch,
    whatIsWrong(now) {
      const hasMoved = now.place !== before.place || now.text !== before.text || wordsOf(now) !== wordsOf(before);
      return hasMoved || player.writes.lastSentAt !== sentAt || watch.asksFirst(now) ? undefined : 'nothing moved';
    },
  };
}

/** Not Playwright's `dragTo`, which moves at once. That cancels a drag which begins with a hold. */
async function moveWithMouse({ element, player, timeout }: Action, card: Handle, target: Locator): Promise<void> {
  const { tab, waits } = player;
  const { mouse } = element.page();
  const noteInput = `${ACTIVITY}?.timers.noteInput()`;
  // These calls fail if the drop makes the page navigate.
  const letPageReact = async (): Promise<void> => {
    await waits.answered(tab.evaluate(noteInput).catch(() => {}));
    await waits.forInputTimers(MAX_REACTION);
  };
  const carry = async (from: Point): Promise<void> => {
    await mouse.move(from.x + FIRST_MOVE, from.y, { steps: 3 });
    await letPageReact();
    await target.scrollIntoViewIfNeeded({ timeout });
    const to = await middleOf(target, timeout);
    // A sortable list swaps two rows only once the pointer is past the middle of the other one.
    const past = { x: to.x + Math.sign(to.x - from.x), y: to.y + Math.sign(to.y - from.y) };
    for (const steps of [5, 1]) {
      await mouse.move(past.x, past.y, { steps });
      await letPageReact();
    }
  };

  const from = await middleOf(element, timeout);
  await waits.answered(
    tab.evaluate(`addEventListener('pointerdown', () => ${noteInput}, { capture: true, once: true })`),
  );
  await mouse.down();
  try {
    await waits.forInputTimers(MAX_HOLD);
    // In Firefox, the mouse that Playwright moves starts no HTML drag and drop.
    const needsEvents =
      !hasDevTools(tab.page) && (await card.evaluate((one) => one.closest('[draggable=true]') !== null));
    await (needsEvents ? target.evaluate(dropFrom, card, { timeout }) : carry(from));
  } finally {
    await mouse.up();
  }
  await letPageReact();
  // A library may report the drop only once the card has glided to its place.
  await waits.answered(tab.call(untilAnimationsEnd, MAX_GLIDE).catch(() => {}));
}

// Runs inside the page.
async function untilAnimationsEnd(span: number): Promise<void> {
  const brief = document
    .getAnimations()
    .filter(({ effect, playState }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) <= span);
  await Promise.allSettled(brief.map(({ finished }) => finished));
}

async function middleOf(element: Locator, timeout: number): Promise<Point> {
  const box = await element.boundingBox({ timeout });
  if (!box) throw new Error('it is not visible');
  const { width = Infinity, height = Infinity } = element.page().viewportSize() ?? {};
  // A column may be longer than the window.
  const middle = (start: number, size: number, limit: number): number =>
    (Math.max(start, 0) + Math.min(start + size, limit)) / 2;
  return { x: middle(box.x, box.width, width), y: middle(box.y, box.height, height) };
}

/** The page's text without its messages, which may say that the drop has failed, and its numbers, which may be a clock. */
function wordsOf({ pageText, messages }: Snapshot): string {
  const withoutNumbers = (text: string): string => text.replace(/[\d\s]/g, '');
  return messages.reduce((text, message) => text.replace(withoutNumbers(message), ''), withoutNumbers(pageText));
}
