import type { Browser, BrowserContext, CDPSession, Page, Route } from 'playwright-core';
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
export async function sendAppHeaders(browser: Browser, config: Config): Promise<void> {
  if (hasHeaders(config)) await intercept(await browser.newBrowserCDPSession(), config);
}

/**
 * The same for one context of a browser that others use too. A Playwright server keeps a session with the whole browser
 * when its client is gone, and that session would hold every request for the app from then on.
 */
export async function sendAppHeadersIn(context: BrowserContext, config: Config): Promise<void> {
  if (!hasHeaders(config)) return;
  const intercepting = new WeakMap<Page, Promise<void>>();
  const cover = (page: Page): Promise<void> =>
    intercepting.getOrInsertComputed(page, async () => intercept(await context.newCDPSession(page), config));
  context.on('page', (popup) => cover(popup).catch(() => {}));
  const newPage = context.newPage.bind(context);
  context.newPage = () => newPage().then((page) => cover(page).then(() => page));

  // A popup's first request and those of a service worker belong to no page.
  const send = async (route: Route): Promise<void> => {
    const request = route.request();
    if (await Promise.try(() => intercepting.has(request.frame().page())).catch(() => false)) return route.fallback();
    const all = withHeaders(await request.headersArray(), presentHeaders(config.headers));
    const headers = Object.fromEntries(all.map(({ name, value }) => [name, value]));
    await route.fulfill({ response: await route.fetch({ headers, maxRedirects: 0 }) });
  };
  await context.route(`${new URL(config.appUrl).origin}/**`, (route) =>
    send(route).catch(() => route.abort().catch(() => {})),
  );
}

export function hasHeaders({ headers }: Config): boolean {
  return Object.values(headers).some(Boolean);
}

async function intercept(session: CDPSession, { appUrl, headers }: Config): Promise<void> {
  const added = presentHeaders(headers);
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
