// Finds elements in a page and in its frames of the same origin.
import type { Frame, Locator, Page } from 'playwright-core';

export type SearchRoot = Frame | Locator;
type ControlRole = 'button' | 'link';

/** The first thing that `find` returns: in the page itself, or else in a visible frame of the same origin. */
export async function findInOwnFrames<Found>(
  page: Page,
  find: (frame: Frame) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const inPage = await find(page.mainFrame());
  if (inPage) return inPage;
  for (const frame of page.frames().filter((one) => one.parentFrame() && isOwnFrame(one))) {
    // The search fails if the frame is removed just then.
    const found = (await isShown(frame)) && (await find(frame).catch(() => undefined));
    if (found) return found;
  }
  return undefined;
}

/** Whether the frame, and each one around it, has the origin of the page. */
export function isOwnFrame(frame: Frame): boolean {
  const parent = frame.parentFrame();
  return !parent || (originOf(frame) === originOf(parent) && isOwnFrame(parent));
}

/** A frame that a script has written has the origin of its parent. */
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
  const shows = async (frame: Frame): Promise<boolean> =>
    pattern.test(await frame.evaluate(() => document.body?.innerText ?? ''));
  return Boolean(await findInOwnFrames(page, shows));
}

export function visible(scope: SearchRoot, selector: string): Locator {
  return scope.locator(selector).filter({ visible: true });
}

/** Includes the controls behind a modal dialog, which may hide the rest of the page from screen readers. */
export function controlsNamed(scope: SearchRoot, role: ControlRole, name: RegExp): Locator {
  const behindDialog = scope.getByRole(role, { name, includeHidden: true }).filter({ visible: true });
  return scope.getByRole(role, { name }).or(behindDialog);
}

export async function firstOf(...choices: Locator[]): Promise<Locator | undefined> {
  for (const choice of choices) if ((await choice.count()) > 0) return choice.first();
  return undefined;
}
