import type { Browser } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';

/**
 * Adds `config.headers` to every request for the app's origin, from any tab or worker. Playwright's own ways would
 * carry them along a redirect to another site; here each hop is matched by itself.
 */
export async function sendAppHeaders(browser: Browser, { appUrl, headers }: Config): Promise<void> {
  const added = Object.entries(headers).flatMap(([name, value]) => (value ? [{ name, value: value.trim() }] : []));
  if (added.length === 0) return;

  const replaced = new Set(added.map(({ name }) => name.toLowerCase()));
  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const kept = Object.entries(request.headers)
      .filter(([name]) => !replaced.has(name.toLowerCase()))
      .map(([name, value]) => ({ name, value }));
    // The page may have dropped the request meanwhile.
    session.send('Fetch.continueRequest', { requestId, headers: [...kept, ...added] }).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: `${new URL(appUrl).origin}/*` }] });
}
