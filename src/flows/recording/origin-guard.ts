import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { isOnAppOrigin } from '../../config/test-data.ts';

/** Keeps the tabs of a browser context from leaving the app's origins. `onRefused` gets the origin that one was kept from. */
export async function keepOnApp(page: Page, config: Config, onRefused: (origin: string) => void): Promise<void> {
  const refuses = (url: string): boolean => {
    const isForeign = url.startsWith('http') && !isOnAppOrigin(url, config);
    if (isForeign) onRefused(new URL(url).origin);
    return isForeign;
  };

  // Playwright's routes do not see the later steps of a redirect.
  const guard = async (tab: Page): Promise<void> => {
    const cdp = await tab.context().newCDPSession(tab);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    cdp.on('Fetch.requestPaused', ({ requestId, frameId, request }) => {
      const answer =
        frameId === frameTree.frame.id && refuses(request.url)
          ? cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
          : cdp.send('Fetch.continueRequest', { requestId });
      answer.catch(() => {});
    });
    await cdp.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  };
  await guard(page);
  page.context().on('page', (popup) => guard(popup).catch(() => {}));

  // A popup sends its first request before it can be guarded, and while it has no frame yet.
  await page.context().route(
    (url) => !isOnAppOrigin(url.href, config),
    async (route) => {
      const request = route.request();
      const isInFrame = await Promise.try(() => request.frame().parentFrame()).catch(() => null);
      const isRefused = request.isNavigationRequest() && !isInFrame && refuses(request.url());
      await (isRefused ? route.abort('aborted') : route.fallback()).catch(() => {});
    },
  );
}
