import './polyfill.ts';
import { test as base, expect, type Page } from '@playwright/test';
import { onSharedWorker, watchSharedWorkers } from '../../browser/page/shared-workers.ts';
import type { Options } from './options.ts';
import { PageErrors } from './page-errors.ts';
import { Traffic } from './traffic.ts';

/** Its `page` waits for the app between steps, and fails the test on exceptions, console errors and failed requests. */
export const pageTest = base.extend<Options>({
  app: [{}, { option: true }],
  pageChecks: [{}, { option: true }],

  browser: async ({ browser, browserName }, use) => {
    if (browserName === 'chromium') await watchSharedWorkers(browser);
    await use(browser);
  },

  page: async ({ page, context, baseURL, app, pageChecks }, use) => {
    const appUrl = `${baseURL}`.replace(/\/$/, '');
    const traffic = new Traffic(context, { ...app, appUrl, appOrigins: app.origins ?? [] });
    const errors = new PageErrors(context, traffic, pageChecks);
    onSharedWorker(page, (url) => traffic.neverWaitFor(url));
    await waitBetweenSteps(page, traffic);
    // A popup may close again at once.
    context.on('page', (popup) => waitBetweenSteps(popup, traffic).catch(() => {}));

    await use(page);

    await traffic.idle(50, 10_000);
    expect(errors.messages, 'The pages have no errors').toEqual([]);
  },
});

/**
 * Without these waits, a test could leave a page before its write is answered, or pass on what a page showed before the
 * app's answer changed it.
 */
async function waitBetweenSteps(page: Page, traffic: Traffic): Promise<void> {
  const goto = page.goto.bind(page);
  page.goto = async (path, options) => {
    // Playwright would drop the path of `baseURL`.
    const url = new URL(path.startsWith('/') ? traffic.app.appUrl + path : path, `${traffic.app.appUrl}/`).href;
    await traffic.idle(50);
    // If only the part after # differs, the browser would not load the page again.
    if (url.includes('#') && url.split('#')[0] === page.url().split('#')[0]) await goto('about:blank');
    traffic.requestedUrl = url;
    const response = await goto(url, options).catch((error: Error) => {
      // Chrome takes an error status with no body for a failed navigation.
      if (error.message.includes('ERR_HTTP_RESPONSE_CODE_FAILURE')) return null;
      throw error;
    });
    await traffic.idle();
    return response;
  };
  // The browser's own reload would send a form a second time.
  page.reload = async (options) => {
    await traffic.idle(50);
    return page.url().startsWith('http') ? page.goto(page.url(), options) : null;
  };

  // Playwright calls this handler before each action and assertion, as long as the page shows anything.
  await page.addLocatorHandler(page.locator('*').visible().first(), () => traffic.beforeAction(), {
    noWaitAfter: true,
  });
}
