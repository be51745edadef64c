import type { BrowserContext } from 'playwright-core';
import { shareSessionStorage } from '../browser/auth/stored-session.ts';
import type { OwnBrowser } from '../browser/own-browser.ts';
import { answerPausedRequest } from '../browser/page/paused-request.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { abortable } from '../system/waiting.ts';
import type { Crawl, Visit } from './crawl.ts';
import { CrawlTab } from './crawl-tab.ts';
import { scopeOf } from './scope.ts';

/** Opens routes as one section's role, each in a free tab. It signs in again where the session has ended. */
export async function openRoleTabs(
  config: Config,
  browser: OwnBrowser,
  section: string,
  signal: AbortSignal,
): Promise<AsyncDisposable & Pick<Crawl, 'open'>> {
  await using stack = new AsyncDisposableStack();
  const role = browser.sessions.roleOf(section);
  const context = await browser.newContext(undefined, role.session);
  // Ctrl+C may have ended the browser already.
  stack.defer(() => context.close().catch(() => {}));
  if (config.discover.exclude.length > 0) stack.use(await blockExcluded(context, config));
  const free: CrawlTab[] = [];
  let { generation } = role;

  async function signIn(route: string): Promise<boolean> {
    const { kind } = await browser.signIn({ section }, routeUrl(config.appUrl, route), signal);
    if (role.session && role.generation !== generation) {
      generation = role.generation;
      await context.setStorageState(role.session);
      await shareSessionStorage(context, role.session);
    }
    return kind === 'signed-in';
  }

  const open: Crawl['open'] = async (route, refusalOf) => {
    const visit = async (): Promise<Visit> => {
      const tab = free.pop() ?? (await CrawlTab.on(await context.newPage(), config, refusalOf));
      const result = await tab.open(route, signal);
      if (!tab.isGone) free.push(tab);
      return result;
    };
    const first = await abortable(visit(), signal);
    const isSignedOut = first.kind === 'page' && first.landing === 'signed-out';
    return isSignedOut && (await signIn(route)) ? abortable(visit(), signal) : first;
  };
  return Object.assign(stack.move(), { open });
}

/** A tab guards only its own documents. This also stops a script, a prefetch, a worker and a popup. */
async function blockExcluded(context: BrowserContext, config: Config): Promise<AsyncDisposable | undefined> {
  const { isExcluded } = scopeOf(config);
  const session = await context.browser()?.newBrowserCDPSession();
  if (!session) return undefined;
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const route = routeOf(config.appUrl, request.url);
    answerPausedRequest(session, requestId, { abort: route !== undefined && isExcluded(route) });
  });
  await session.send('Fetch.enable');
  return { [Symbol.asyncDispose]: () => session.detach().catch(() => {}) };
}
