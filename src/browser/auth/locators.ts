// Finds elements in a page and in its frames of the same origin.
import type { Frame, Locator, Page } from 'playwright-core';
import { readPage } from '../view/read-page.ts';

export type SearchRoot = Frame | Locator;
type ControlRole = 'button' | 'link';

/** Runs `find` in the main frame, then in each visible same-origin frame, and returns the first result. */
export async function findInOwnFrames<Found>(
  page: Page,
  find: (frame: Frame) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const inPage = await find(page.mainFrame());
  if (inPage) return inPage;
  for (const frame of page.frames().filter((one) => one.parentFrame() && isOwnFrame(one))) {
    // `find` throws if the frame is removed during the search.
    const found = (await isShown(frame)) && (await find(frame).catch(() => undefined));
    if (found) return found;
  }
  return undefined;
}

/** Whether the frame and all its ancestor frames have the same origin as the page. */
export function isOwnFrame(frame: Frame): boolean {
  const parent = frame.parentFrame();
  return !parent || (originOf(frame) === originOf(parent) && isOwnFrame(parent));
}

/** The frame's origin. An `about:blank` or `about:srcdoc` frame inherits the origin of its parent. */
export function originOf(frame: Frame): string | undefined {
  const parent = frame.parentFrame();
  return parent && frame.url().startsWith('about:') ? originOf(parent) : URL.parse(frame.url())?.origin;
}

export async function isShown(frame: Frame): Promise<boolean> {
  const parent = frame.parentFrame();
  if (!parent) return true;
  const isVisible = frame.frameElement().then((element) => element.isVisible());
  return (await isVisible.catch(() => false)) && isShown(parent);
}

export async function showsText(page: Page, pattern: RegExp): Promise<boolean> {
  const { lines } = await readPage(page, { lines: (dom) => dom.text().allLines.map(({ text }) => text) });
  return pattern.test(lines.join('\n'));
}

export function visible(scope: SearchRoot, selector: string): Locator {
  return scope.locator(selector).filter({ visible: true });
}

/** Locates buttons or links by name, including those that a modal dialog hides from screen readers. */
export function controlsNamed(scope: SearchRoot, role: ControlRole, name: RegExp): Locator {
  const behindDialog = scope.getByRole(role, { name, includeHidden: true }).filter({ visible: true });
  return scope.getByRole(role, { name }).or(behindDialog);
}

export async function firstOf(...choices: Locator[]): Promise<Locator | undefined> {
  for (const choice of choices) if ((await choice.count()) > 0) return choice.first();
  return undefined;
}
