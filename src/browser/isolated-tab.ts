import type { BrowserContext } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { within } from '../system/waiting.ts';
import type { Role } from './auth/session-store.ts';
import type { StoredSession } from './auth/stored-session.ts';
import { captureSession, SESSION_MARK, storedSession } from './auth/stored-session.ts';
import { closeWithin } from './close-within.ts';
import { isLocalChrome } from './engines/browser-names.ts';
import type { OwnBrowser } from './own-browser.ts';
import { isCacheableContent } from './page/requests.ts';
import { hasDevTools, Tab } from './page/tab.ts';
import { REPORT_THROWN_OBJECTS } from './page/thrown-objects.ts';

type Items = { name: string; value: string }[];
type Storages = Record<'localStorage' | 'sessionStorage', Items>;

/** Of Chrome's console, where `Tab.evaluate` is asked for it. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;

/** A reused tab's memory grows. */
const ROUTES_PER_TAB = 20;
const TIMEOUT = 5000;

/**
 * A tab in a browser context of its own, in which each route sees its role's session and nothing else. A new context
 * for each route would do that too, but costs more than the route does. So cookies and storage are reset in place, and
 * only a route that leaves something else, such as a service worker or a database, ends the context.
 */
export class IsolatedTab implements AsyncDisposable {
  #isReusable = true;
  #routes = 0;
  #hasCachedContent = false;
  /** The cookies that the last route left. Undefined before the first. */
  #cookiesLeft?: StoredSession['cookies'];
  readonly #origin: string;

  private constructor(
    readonly tab: Tab,
    private readonly context: BrowserContext,
    /** The session that it holds. */
    private session: StoredSession | undefined,
    private readonly generation: number,
    appUrl: string,
  ) {
    this.#origin = new URL(appUrl).origin;
    const preventReuse = (): void => {
      this.#isReusable = false;
    };
    context.on('serviceworker', preventReuse);
    tab.page.on('popup', preventReuse);
    context.on('response', (response) => {
      this.#hasCachedContent ||= isCacheableContent(response);
    });
    tab.page.on('framenavigated', (frame) => {
      const url = frame.url();
      if (url.startsWith('http') && !url.startsWith(`${this.#origin}/`)) preventReuse();
    });
  }

  static async open(browser: OwnBrowser, config: Config, role: Role, device?: string): Promise<IsolatedTab> {
    const { session, generation } = role;
    const context = await browser.newContext(device, session);
    await context.addInitScript(REPORT_THROWN_OBJECTS);
    const tab = new Tab(await context.newPage(), config);
    if (config.chrome.headless && isLocalChrome(browser.name)) await hideToolbar(tab);
    return new IsolatedTab(tab, context, session, generation, config.appUrl);
  }

  canServe(role: Role): boolean {
    return this.#isReusable && !this.tab.isGone && this.generation === role.generation && this.#routes < ROUTES_PER_TAB;
  }

  /** Gives the context the role's latest session, in place of all that the last route left. Returns that session. */
  async reset({ session }: Role): Promise<StoredSession | undefined> {
    if (!this.#cookiesLeft) return this.session;
    // Scripts, styles and images alone may stay in the cache: loading them for each route is slow.
    if (this.#hasCachedContent) await (await this.tab.cdp()).send('Network.clearBrowserCache');
    this.#hasCachedContent = false;
    const cookies = session?.cookies ?? [];
    if (session !== this.session) await this.tab.call(replaceStorage, this.#storagesOf(session), SESSION_MARK);
    if (!Bun.deepEquals(this.#cookiesLeft, cookies)) {
      await this.context.clearCookies();
      if (cookies.length > 0) await this.context.addCookies(cookies);
    }
    this.session = session;
    return session;
  }

  /** Stops the page for good, and gives what it has left. Undefined if that cannot be read. */
  async endRoute(): Promise<StoredSession | undefined> {
    this.tab.end();
    this.#routes++;
    const left = await within(TIMEOUT, this.#readAndClear()).catch(() => undefined);
    if (!left) this.#isReusable = false;
    return left;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await closeWithin(TIMEOUT, this.context);
  }

  async #readAndClear(): Promise<StoredSession> {
    const { tab, context } = this;
    const origin = this.#origin;
    // Firefox cannot be asked what a page has stored, so each of its routes gets a new context.
    if (!hasDevTools(tab.page)) {
      this.#isReusable = false;
      return this.session ? captureSession(tab.page) : { cookies: [], origins: [] };
    }
    const hasMore = this.session?.origins.some((one) => one.origin !== origin || one.indexedDB?.length);
    if (hasMore) this.#isReusable &&= !this.session?.origins.some(({ indexedDB }) => indexedDB?.length);
    if (hasMore && !this.#isReusable) return captureSession(tab.page);

    const restored = JSON.stringify([this.#storagesOf(this.session), SESSION_MARK]);
    const script = `(${stopPage})(${JSON.stringify(origin)}) && (${replaceStorage})(...${restored})`;
    const storages = await tab.evaluate<Storages | false>(script, { includeCommandLineAPI: true });
    const usage = tab.cdp().then((cdp) => cdp.send('Storage.getUsageAndQuota', { origin }));
    const [cookies, { usage: bytes }] = await Promise.all([context.cookies(), usage]);
    if (!storages || bytes > 0) this.#isReusable = false;
    const left = storedSession.parse({ cookies, origins: storages ? [{ origin, ...storages }] : [] });
    this.#cookiesLeft = left.cookies;
    return left;
  }

  #storagesOf(session: StoredSession | undefined): Storages {
    const own = session?.origins.find(({ origin }) => origin === this.#origin);
    return { localStorage: own?.localStorage ?? [], sessionStorage: own?.sessionStorage ?? [] };
  }
}

/** Each context has a window, and a full Chrome draws its toolbar even when headless. Minimizing it would slow screenshots. */
async function hideToolbar(tab: Tab): Promise<void> {
  const cdp = await tab.cdp();
  const { windowId } = await cdp.send('Browser.getWindowForTarget');
  await cdp.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'fullscreen' } });
}

// Runs inside the page. Going to about:blank would stop it too, but costs a fifth of a route's time.
function stopPage(origin: string): boolean {
  if (location.origin !== origin || !document.contentType.includes('html')) return false;
  const nothing = (): number => 0;
  for (let id = Number(setTimeout(nothing)); id > 0; id--) clearTimeout(id);
  Object.assign(window, { setTimeout: nothing, setInterval: nothing, requestAnimationFrame: nothing, name: '' });
  const types = [window, document].flatMap((target) => Object.keys(getEventListeners(target)));
  // This removes the page's frames and listeners. It is slow, so it is kept for a page that would act as it is left.
  if (frames.length > 0 || types.some((type) => /pagehide|pageswap|unload|visibilitychange|freeze/.test(type)))
    document.open();
  window.stop();
  Object.defineProperty(document, 'cookie', { set: nothing, get: () => '' });
  return true;
}

// Runs inside the page. Gives the items that were there.
function replaceStorage(storages: Storages, mark: string): Storages {
  const replace = (storage: Storage, items: Items): Items => {
    const before = Object.keys(storage).filter((name) => name !== mark);
    const left = before.map((name) => ({ name, value: storage.getItem(name) ?? '' }));
    for (const name of before) storage.removeItem(name);
    for (const { name, value } of items) storage[name] = value;
    return left;
  };
  // A handler that still gets a message, from a socket or a worker, must not write.
  Storage.prototype.setItem = () => {};
  return {
    localStorage: replace(localStorage, storages.localStorage),
    sessionStorage: replace(sessionStorage, storages.sessionStorage),
  };
}
