import { within } from '../system/waiting.ts';
import type { Role } from './auth/session-store.ts';
import type { StoredSession } from './auth/stored-session.ts';
import { captureSession, SESSION_MARK, storedSession } from './auth/stored-session.ts';
import { isCacheableContent } from './page/requests.ts';
import { hasDevTools, type Tab } from './page/tab.ts';

type Items = { name: string; value: string }[];
type Storages = Record<'localStorage' | 'sessionStorage', Items>;

/** A function of Chrome's console, which `Tab.evaluate` provides with `includeCommandLineAPI`. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;

/** A reused tab's memory grows. */
const VISITS_PER_TAB = 20;
const TIMEOUT = 5000;

/**
 * Cleans a tab between visits, so that each sees its role's session and nothing else. A new browser context for each
 * visit would do that too, but costs more than a route does. So cookies and storage are reset in place, and only a page
 * that leaves something else behind, such as a service worker or a database, ends the tab's reuse.
 */
export class TabCleaner {
  visits = 0;
  #isReusable = true;
  #hasCachedContent = false;
  #cookiesLeft: StoredSession['cookies'] = [];
  readonly #origin: string;

  constructor(
    private readonly tab: Tab,
    /** The session that the tab holds. */
    private session: StoredSession | undefined,
    private readonly generation: number,
    appUrl: string,
  ) {
    const context = tab.page.context();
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

  canServe(role: Role): boolean {
    return this.#isReusable && !this.tab.isGone && this.generation === role.generation && this.visits < VISITS_PER_TAB;
  }

  /** Gives the tab this session, in place of all that the last visit left. */
  async reset(session: StoredSession | undefined): Promise<void> {
    const context = this.tab.page.context();
    // Scripts, styles and images alone may stay in the cache: loading them for each route is slow.
    if (this.#hasCachedContent) await (await this.tab.cdp()).send('Network.clearBrowserCache');
    this.#hasCachedContent = false;
    const cookies = session?.cookies ?? [];
    if (session !== this.session) await this.tab.call(replaceStorage, this.#storagesOf(session), SESSION_MARK);
    if (!Bun.deepEquals(this.#cookiesLeft, cookies)) {
      await context.clearCookies();
      if (cookies.length > 0) await context.addCookies(cookies);
    }
    this.session = session;
  }

  /** Stops the page for good, and returns the cookies and storage that it has left. Undefined if they cannot be read. */
  async stopPage(): Promise<StoredSession | undefined> {
    this.tab.end();
    this.visits++;
    const left = await within(TIMEOUT, this.#readAndClear()).catch(() => undefined);
    if (!left) this.#isReusable = false;
    return left;
  }

  async #readAndClear(): Promise<StoredSession> {
    const { tab } = this;
    const context = tab.page.context();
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
    const script = `(${stopScripts})(${JSON.stringify(origin)}) && (${replaceStorage})(...${restored})`;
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

// Runs inside the page. Going to about:blank would stop it too, but costs a fifth of a route's time.
function stopScripts(origin: string): boolean {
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

// Runs inside the page. Returns the items that were there.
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
