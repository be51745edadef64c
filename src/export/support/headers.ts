import { test as base } from '@playwright/test';
import { withHeaders } from '../../browser/gate/app-headers.ts';

export interface HeaderOptions {
  /** Headers for the origin of `baseURL` alone. Playwright's `extraHTTPHeaders` would send them to every site. */
  appHeaders: Record<string, string>;
}

export const headersTest = base.extend<HeaderOptions>({
  appHeaders: [{}, { option: true }],

  // Not `context.route`: the headers that it adds follow a redirect to another site.
  context: async ({ context, browser, baseURL, appHeaders }, use) => {
    const session = await browser.newBrowserCDPSession();
    session.on('Fetch.requestPaused', ({ requestId, request }) => {
      const own = Object.entries(request.headers).map(([name, value]) => ({ name, value }));
      // This fails if the page has dropped the request.
      session.send('Fetch.continueRequest', { requestId, headers: withHeaders(own, appHeaders) }).catch(() => {});
    });
    await session.send('Fetch.enable', { patterns: [{ urlPattern: `${new URL(`${baseURL}`).origin}/*` }] });
    await use(context);
    await session.detach();
  },
});
