// After a scaled screenshot, Chrome restores the screen size that the same DevTools session has set. If it set none,
// Playwright's device emulation is lost. So the runner's session first emulates the same device.
import type { BrowserContext, BrowserContextOptions, CDPSession, Page } from 'playwright-core';

const optionsOfContext = new WeakMap<BrowserContext, BrowserContextOptions>();
const emulating = new WeakSet<CDPSession>();

export function noteDevice(context: BrowserContext, options: BrowserContextOptions): void {
  optionsOfContext.set(context, options);
}

export function pixelRatioOf(page: Page): number {
  return optionsOfContext.get(page.context())?.deviceScaleFactor ?? 1;
}

/** Makes the DevTools session emulate the same screen as Playwright does. */
export async function emulateDevice(page: Page, cdp: CDPSession): Promise<void> {
  const viewport = page.viewportSize();
  if (!viewport || emulating.has(cdp)) return;
  emulating.add(cdp);
  const {
    isMobile: mobile = false,
    deviceScaleFactor = 1,
    screen = viewport,
  } = optionsOfContext.get(page.context()) ?? {};
  const isUpright = mobile && screen.width <= screen.height;
  await cdp.send('Emulation.setDeviceMetricsOverride', {
    ...viewport,
    mobile,
    deviceScaleFactor,
    screenWidth: screen.width,
    screenHeight: screen.height,
    screenOrientation: {
      type: isUpright ? 'portraitPrimary' : 'landscapePrimary',
      angle: mobile && !isUpright ? 90 : 0,
    },
  });
}
