// The request gate: the only place where requests are intercepted. Each function applies a list of rules to a different
// scope in Chrome, such as a page or a context. For Firefox, see `engines/firefox/gate.ts`.

import type { Browser, BrowserContext, Page, Route } from 'playwright-core';
import { sentOf } from '../page/requests.ts';
import { gateSession, type Only, type SessionOptions } from './devtools.ts';
import { type Gate, type GatedRequest, type Header, headerList, judge, type LiftableGate, type Rule } from './rules.ts';

/** Intercepts the requests of a page, its workers and its frames of the same site. */
export async function gatePage(page: Page, rules: readonly Rule[], only: Only = {}): Promise<LiftableGate> {
  const session = await page.context().newCDPSession(page);
  // A page's top frame has the same id as the page's DevTools target.
  const { targetInfo } = await session.send('Target.getTargetInfo');
  const top = targetInfo.openerId ? 'popup' : 'page';
  const placeOf = (frameId: string): GatedRequest['opens'] => (frameId === targetInfo.targetId ? top : 'frame');
  const gate = await gateSession(session, rules, { ...only, placeOf });
  return { ...gate, lift: () => gate.lift().then(() => session.detach().catch(() => {})) };
}

/**
 * Intercepts every request of a browser, until the gate is disposed of. Do not use it on a Playwright server, which keeps
 * the DevTools session after its client is gone, and would then block every request.
 */
export async function gateBrowser(browser: Browser, rules: readonly Rule[], only: SessionOptions = {}): Promise<Gate> {
  const session = await browser.newBrowserCDPSession();
  const gate = await gateSession(session, rules, only);
  return { [Symbol.asyncDispose]: () => gate[Symbol.asyncDispose]().then(() => session.detach().catch(() => {})) };
}

/** Intercepts the top-level documents of all tabs in a page's context, including a popup's very first request. */
export async function gateTabs(page: Page, rules: readonly Rule[]): Promise<Gate> {
  const context = page.context();
  const browser = context.browser();
  if (!browser) throw new Error('The page has no browser.');
  const { targetInfo: own } = await (await context.newCDPSession(page)).send('Target.getTargetInfo');
  const targets = await browser.newBrowserCDPSession();
  const placeOf = async (targetId: string): Promise<GatedRequest['opens']> => {
    const { targetInfo } = (await targets.send('Target.getTargetInfo', { targetId }).catch(() => undefined)) ?? {};
    if (targetInfo?.type !== 'page' || targetInfo.browserContextId !== own.browserContextId) return undefined;
    return targetInfo.openerId ? 'popup' : 'page';
  };
  const passOtherContexts: Rule = ({ opens }) => (opens ? undefined : { kind: 'pass' });
  const gate = await gateBrowser(browser, [passOtherContexts, ...rules], { documentsOnly: true, placeOf });
  context.once('close', () => Promise.allSettled([gate[Symbol.asyncDispose](), targets.detach()]));
  return gate;
}

interface ContextOptions extends Only {
  /**
   * Delays Playwright's `context.route` until a page has a frame or a popup, because it disables the cache and doubles
   * a page's load cost. The context must run no service workers, and not be on a Playwright server.
   */
  keepsCache?: boolean;
}

/** Intercepts all requests of a context, except those of shared workers. The context must have no pages yet. */
export async function gateContext(
  context: BrowserContext,
  rules: readonly Rule[],
  { keepsCache, ...only }: ContextOptions = {},
): Promise<Gate> {
  const gates = new Map<Page, Promise<Gate>>();
  let routes: Promise<Gate> | undefined;
  const addRoutes = (): Promise<Gate> => (routes ??= gateByRoutes(context, rules, only, (page) => gates.has(page)));
  const beforeFrames: Rule = async ({ opens }) => void (opens === 'frame' && (await addRoutes()));
  const cover = (page: Page): Promise<Gate> =>
    gates.getOrInsertComputed(page, () => gatePage(page, [beforeFrames, ...rules], only));
  context.on('page', (page) => {
    cover(page).catch(() => {});
    page.once('frameattached', () => addRoutes().catch(() => {}));
    page.once('popup', () => addRoutes().catch(() => {}));
  });

  const newPage = context.newPage.bind(context);
  context.newPage = async () => {
    const page = await newPage();
    await cover(page);
    // A popup requests its document before Playwright reports the popup, so intercept that at the browser level.
    if (!routes) await gateTabs(page, [({ opens }) => (opens === 'popup' ? undefined : { kind: 'pass' }), ...rules]);
    return page;
  };
  if (!keepsCache) await addRoutes();

  const abortHeld = async (): Promise<void> => {
    await Promise.allSettled([...gates.values(), routes].map(async (gate) => (await gate)?.[Symbol.asyncDispose]()));
  };
  return { [Symbol.asyncDispose]: abortHeld };
}

/** Uses `context.route` for what `gatePage` misses: a popup's first request, cross-site frames and service workers. */
async function gateByRoutes(
  context: BrowserContext,
  rules: readonly Rule[],
  only: Only,
  hasOwnGate: (page: Page) => boolean,
): Promise<Gate> {
  const held: Route[] = [];
  const onRoute = async (route: Route): Promise<unknown> => {
    const request = route.request();
    const frame = await Promise.try(() => request.frame()).catch(() => undefined);
    const isOfKnownPage = frame !== undefined && hasOwnGate(frame.page());
    if (isOfKnownPage && !frame.parentFrame()) return route.fallback();

    const opens = request.isNavigationRequest() ? (isOfKnownPage ? 'frame' : 'popup') : undefined;
    const gated = { ...sentOf(request), headers: headerList(request.headers()), isRedirect: false, opens } as const;
    const verdict = await judge(gated, rules);
    if (verdict.kind === 'hold') return held.push(route);
    if (verdict.kind === 'abort') return route.abort('aborted');
    if (verdict.kind === 'fake') return route.fulfill({ ...verdict.answer, headers: byName(verdict.answer.headers) });
    if (!verdict.headers || isOfKnownPage) return route.fallback();
    // `route.continue` would carry the headers along a redirect to another site.
    return route.fulfill({ response: await route.fetch({ headers: byName(verdict.headers), maxRedirects: 0 }) });
  };
  await context.route(`${only.origin ?? '**'}/**`, (route) =>
    onRoute(route).catch(() => route.abort().catch(() => {})),
  );
  const abortHeld = (): Promise<unknown> => Promise.allSettled(held.splice(0).map((route) => route.abort('aborted')));
  return { [Symbol.asyncDispose]: async () => void (await abortHeld()) };
}

/** Intercepts a context that is in use, in any browser. Rules see no redirects, and cannot set responses or headers. */
export async function gateBriefly(context: BrowserContext, rules: readonly Rule[]): Promise<LiftableGate> {
  const held: Route[] = [];
  const carryOut = async (route: Route): Promise<unknown> => {
    const request = route.request();
    const { kind } = await judge(
      { ...sentOf(request), headers: headerList(request.headers()), isRedirect: false },
      rules,
    );
    if (kind === 'hold') return held.push(route);
    return kind === 'pass' ? route.fallback() : route.abort('aborted');
  };
  // The command fails if the page has cancelled the request meanwhile.
  const onRoute = (route: Route): Promise<unknown> => carryOut(route).catch(() => {});
  await context.route('**/*', onRoute);
  return {
    [Symbol.asyncDispose]: async () =>
      void (await Promise.allSettled(held.splice(0).map((one) => one.abort('aborted')))),
    lift: () => context.unroute('**/*', onRoute).catch(() => {}),
  };
}

function byName(headers: Header[]): Record<string, string> {
  return Object.fromEntries(headers.map(({ name, value }) => [name, value]));
}
