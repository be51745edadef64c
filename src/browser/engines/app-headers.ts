import type { Browser } from 'playwright-core';
import { presentHeaders } from '../../config/browsers.ts';
import type { Config } from '../../config/resolve.ts';

export interface Header {
  name: string;
  value: string;
}

/** No page can set these. */
const SET_BY_BROWSER = /^(user-agent|referer|origin|accept-encoding|dnt|upgrade-insecure-requests|sec-.*)$/i;
/** What a browser sends for `Accept`, `Accept-Language` and the cache, where the page has set nothing. */
const USUAL_VALUE = /;q=|^(\*\/\*|en-US|no-cache|max-age=0)$/;
/** What a page sends that has no token. */
const NO_VALUE = /^(\w+ )?(null|undefined)$|^(Bearer|Token)?$/i;

/**
 * Adds `config.headers` to every request for the app's origin, from any tab or worker. Playwright's own ways would
 * carry them along a redirect to another site; here each hop is matched by itself.
 */
export async function sendAppHeaders(browser: Browser, { appUrl, headers }: Config): Promise<void> {
  const added = presentHeaders(headers);
  if (Object.keys(added).length === 0) return;
  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const sent = Object.entries(request.headers).map(([name, value]) => ({ name, value }));
    // The page may have dropped the request meanwhile.
    session.send('Fetch.continueRequest', { requestId, headers: withHeaders(sent, added) }).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: `${new URL(appUrl).origin}/*` }] });
}

/** A header of the config takes the place of the browser's, and never of one that the page itself has set. */
export function withHeaders(sent: Header[], added: Record<string, string>): Header[] {
  const all = new Map(sent.map((header) => [header.name.toLowerCase(), header]));
  for (const [name, value] of Object.entries(added)) {
    const own = all.get(name.toLowerCase())?.value.trim() ?? '';
    if (/^cookie$/i.test(name)) all.set('cookie', { name, value: withCookies(own, value) });
    else if (SET_BY_BROWSER.test(name) || USUAL_VALUE.test(own) || NO_VALUE.test(own))
      all.set(name.toLowerCase(), { name, value });
  }
  return [...all.values()];
}

function withCookies(own: string, added: string): string {
  const cookies = `${added};${own}`.split(';').map((cookie) => cookie.trim());
  return [...new Map(cookies.filter(Boolean).map((cookie) => [cookie.split('=')[0], cookie])).values()].join('; ');
}
