import type { Redact } from '../../system/redactor.ts';
import { cut, printable } from '../../system/text.ts';
import { within } from '../../system/waiting.ts';
import { emulateDevice, pixelRatioOf } from './device-metrics.ts';
import type { PageLog } from './page-log.ts';
import { hasDevTools, type Tab } from './tab.ts';

const MAX_LINE = 2000;
const TIMEOUT = 5000;
const THUMBNAIL_WIDTH = 320;
/** Options for a tall screenshot. It is cropped, as Claude would scale a larger image until the text is unreadable. */
const TALL = { fullPage: true, clip: { x: 0, y: 0, width: 2000, height: 2000 } };

/** Takes a JPEG of the viewport, or undefined on failure. With `isTall`, it includes content below the fold. */
export function takeScreenshot({ page }: Tab, isTall = false): Promise<Buffer | undefined> {
  return page
    .screenshot({ type: 'jpeg', quality: 60, scale: 'css', caret: 'initial', timeout: TIMEOUT, ...(isTall && TALL) })
    .catch(() => undefined);
}

/** Takes a small JPEG of the viewport over DevTools, since Playwright's screenshot cannot scale and is slower. */
export function takeThumbnail(tab: Tab, size = THUMBNAIL_WIDTH): Promise<Buffer | undefined> {
  const capture = async (): Promise<Buffer | undefined> => {
    if (!hasDevTools(tab.page)) return scaled(await takeScreenshot(tab), size);
    const cdp = await tab.cdp();
    await emulateDevice(tab.page, cdp);
    const { cssVisualViewport: view } = await cdp.send('Page.getLayoutMetrics');
    const { pageX: x, pageY: y, clientWidth: width, clientHeight: height } = view;
    const clip = { x, y, width, height, scale: size / Math.max(width, height) / pixelRatioOf(tab.page) };
    const { data } = await cdp.send('Page.captureScreenshot', {
      format: 'jpeg',
      quality: 60,
      clip,
      optimizeForSpeed: true,
    });
    return Buffer.from(data, 'base64');
  };
  return within(TIMEOUT, capture()).catch(() => undefined);
}

async function scaled(image: Buffer | undefined, size: number): Promise<Buffer | undefined> {
  return image && new Bun.Image(image).resize(size, size, { fit: 'inside' }).jpeg({ quality: 60 }).buffer();
}

export function evidenceText({ lines }: PageLog, redact: Redact): string {
  return [...lines].map((line) => `${cut(printable(redact(line)), MAX_LINE)}\n`).join('');
}
