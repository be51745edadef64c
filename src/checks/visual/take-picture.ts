import type { JSHandle, Page, PageScreenshotOptions } from 'playwright-core';
import { PNG } from 'pngjs';
import { messageOf, SetupError } from '../../system/errors.ts';

export interface PictureOptions {
  mask: readonly string[];
  fullPage: boolean;
}

export interface Picture {
  /** A PNG of the page. With `fullPage`, each screenful of the page's scrollable areas is appended below. */
  image: Buffer;
  /** A PNG of the page alone, without the appended screenfuls. */
  page: Buffer;
  /** Whether the scrollable areas have more than `MAX_SCREENS` screenfuls, so that some are left out. */
  isCut: boolean;
}

export const MAX_SCREENS = 20;

export async function takePicture(page: Page, { mask, fullPage }: PictureOptions): Promise<Picture> {
  const masks = mask.map((selector) => page.locator(selector));
  const shoot = (clip?: PageScreenshotOptions['clip']): Promise<Buffer> =>
    page.screenshot({ animations: 'disabled', scale: 'css', fullPage, mask: masks, clip }).catch(explainBadMask);
  const first = await shoot();
  if (!fullPage) return { image: first, page: first, isCut: false };

  await using screens: JSHandle<Screen[]> = await page.evaluateHandle(findScreens);
  const count = await screens.evaluate(({ length }) => length);
  const shots = [first];
  for (let index = 0; index < Math.min(count, MAX_SCREENS); index++)
    shots.push(await shoot(await screens.evaluate(showScreen, index)));
  await screens.evaluate(scrollBack);
  return { image: count > 0 ? stack(shots) : first, page: first, isCut: count > MAX_SCREENS };
}

function stack(shots: Buffer[]): Buffer {
  const images = shots.map((shot) => PNG.sync.read(shot));
  const width = Math.max(...images.map((image) => image.width));
  const whole = new PNG({ width, height: images.reduce((sum, { height }) => sum + height, 0) });
  let top = 0;
  for (const image of images) {
    PNG.bitblt(image, whole, 0, 0, image.width, image.height, 0, top);
    top += image.height;
  }
  return PNG.sync.write(whole);
}

function explainBadMask(error: unknown): never {
  const BAD_SELECTOR = /(Unexpected token|Unknown engine|Unsupported token).*|[^:]* is not a valid selector/;
  const cause = BAD_SELECTOR.exec(messageOf(error))?.[0];
  throw cause ? new SetupError(`pageChecks.visual.mask has a selector that is not valid: ${cause.trim()}`) : error;
}

// The functions below run inside the page.

/** One scroll position of an area that scrolls inside the page, such as a `main` beside a fixed sidebar. */
interface Screen {
  area: Element;
  top: number;
  originalTop: number;
}

function findScreens(): Screen[] {
  const elementsOf = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((one) => [one, ...(one.shadowRoot ? elementsOf(one.shadowRoot) : [])]);
  const scrolls = (element: Element): boolean =>
    element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  // The `overflow` of `body` applies to the window, unless `html` has one of its own.
  const scrollsWindow = (element: Element): boolean =>
    element === document.documentElement ||
    (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible');
  const isLargeAndOnPage = (element: Element): boolean => {
    const { width, height, left, right, bottom } = element.getBoundingClientRect();
    return width * height >= (innerWidth * innerHeight) / 5 && right > 0 && left < innerWidth && bottom + scrollY > 0;
  };
  return elementsOf(document)
    .filter(
      (one) =>
        scrolls(one) &&
        !scrollsWindow(one) &&
        isLargeAndOnPage(one) &&
        one.checkVisibility({ visibilityProperty: true }),
    )
    .filter((one) => one.getBoundingClientRect().top + scrollY < document.documentElement.scrollHeight)
    .flatMap((area) => {
      // The screenshots overlap, since a sticky header may cover the top of each.
      const step = Math.ceil(area.clientHeight * 0.8);
      const length = Math.min(1000, Math.ceil((area.scrollHeight - area.clientHeight) / step) + 1);
      return Array.from({ length }, (_, index) => ({ area, top: index * step, originalTop: area.scrollTop }));
    });
}

function showScreen(screens: Screen[], index: number): PageScreenshotOptions['clip'] {
  const { area, top } = screens[index] as Screen;
  area.scrollTo({ top, behavior: 'instant' });
  const { x, y, width, height } = area.getBoundingClientRect();
  return { x: x + scrollX, y: y + scrollY, width, height };
}

function scrollBack(screens: Screen[]): void {
  for (const { area, originalTop } of screens) area.scrollTo({ top: originalTop, behavior: 'instant' });
}
