import { within } from '../system/waiting.ts';
import type { Role } from './auth/session-store.ts';
import type { StoredSession } from './auth/stored-session.ts';
import { captureSession, SESSION_MARK, storedSession } from './auth/stored-session.ts';
import { markListeners } from './page/listeners.ts';
import { isCacheableContent } from './page/requests.ts';
import { onSharedWorker } from './page/shared-workers.ts';
import { hasDevTools, type Tab } from './page/tab.ts';

type Items = { name: string; value: string }[];
type Storages = Record<'localStorage' | 'sessionStorage', Items>;

/** A function of Chrome's console, which `Tab.evaluate` provides with `includeCommandLineAPI`. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;

/** Chrome keeps the memory of earlier pages, about 3 MB each, until it collects garbage. A busy tab rarely does so by itself. */
const VISITS_PER_COLLECTION = 10;
/** Some memory is freed only with the tab. */
const VISITS_PER_TAB = 50;
const TIMEOUT = 5000;
const BLANK = 'about:blank';

/**
 * Resets a tab's cookies and storage between visits, so that each visit sees only its role's session. This is much
 * faster than a new browser context. A tab with other leftovers, such as a service worker, is not reused.
 */
export class TabCleaner {
  visits = 0;
  #isReusable = true;
  #hasCachedContent = false;
  #cookiesLeft: StoredSession['cookies'] = [];
  /** Whether a download or a shared worker has started. Either can outlive its page. */
  #hasBackgroundWork = false;
  readonly #origin: string;
  readonly #removeAddedListeners: () => void;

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
    const noteBackgroundWork = (): void => {
      this.#hasBackgroundWork = true;
    };
    tab.page.on('download', noteBackgroundWork);
    onSharedWorker(tab.page, noteBackgroundWork);
    this.#removeAddedListeners = markListeners(tab.page);
  }

  canServe(role: Role): boolean {
    return this.#isFit && this.generation === role.generation;
  }

  /** Whether `reset` can replace the tab's session with one from any sign-in. It replaces only cookies and local storage. */
  canSwitchTo(session: StoredSession | undefined): boolean {
    const origins = [this.session, session].flatMap((one) => one?.origins ?? []);
    const isPlain = origins.every(
      ({ origin, sessionStorage, indexedDB }) =>
        origin === this.#origin && !sessionStorage?.length && !indexedDB?.length,
    );
    return this.#isFit && (isPlain || session === this.session);
  }

  get #stopScripts(): string {
    return `(${stopScripts})(${JSON.stringify(this.#origin)})`;
  }

  get #isFit(): boolean {
    return this.#isReusable && !this.tab.isGone && this.visits < VISITS_PER_TAB;
  }

  /** Replaces the cookies and storage that the previous visit left with those of `session`. */
  async reset(session: StoredSession | undefined): Promise<void> {
    const context = this.tab.page.context();
    // Clear the cache only if it holds pages or data. Reloading scripts, styles and images for each route is slow.
    if (this.#hasCachedContent) await (await this.tab.cdp()).send('Network.clearBrowserCache');
    this.#hasCachedContent = false;
    if (this.visits % VISITS_PER_COLLECTION === 0) await (await this.tab.cdp()).send('HeapProfiler.collectGarbage');
    const cookies = session?.cookies ?? [];
    if (session !== this.session) await this.tab.call(replaceStorage, this.#storagesOf(session), SESSION_MARK);
    if (!Bun.deepEquals(this.#cookiesLeft, cookies)) {
      await context.clearCookies();
      if (cookies.length > 0) await context.addCookies(cookies);
    }
    this.session = session;
  }

  /** Stops the page's scripts permanently, and returns its cookies and storage. Undefined if they cannot be read. */
  async stopPage(): Promise<StoredSession | undefined> {
    this.tab.end();
    this.visits++;
    const left = await within(TIMEOUT, this.#readAndClear(this.#stopScripts)).catch(() => undefined);
    if (!left) this.#isReusable = false;
    return left;
  }

  /**
   * Makes the tab like a new one, after its page has been used as a person would use it. This is more thorough than
   * `stopPage`: the document, the history and the caller's listeners go too. Returns whether the tab can be reused.
   */
  async leavePage(): Promise<boolean> {
    const { tab } = this;
    this.visits++;
    // A request can outlive its page, as a beacon does, and its response could set a cookie.
    const isStillWorking = this.#hasBackgroundWork || tab.network.open.size > 0;
    if (isStillWorking || !this.#isFit || !hasDevTools(tab.page)) return false;
    this.#removeAddedListeners();
    // What the page does as it is stopped belongs neither in its own log, nor in the next one.
    tab.forget();
    const isBlank = await within(TIMEOUT, this.#goBlank()).catch(() => false);
    tab.forget();
    return isBlank === true && this.#isFit;
  }

  async #goBlank(): Promise<boolean> {
    const { tab } = this;
    const blank = tab.page.waitForURL(BLANK, { waitUntil: 'commit', timeout: TIMEOUT });
    blank.catch(() => {});
    // A blank page that the app's page opens itself has the app's origin, so it can clear the app's storage.
    const leave = `${this.#stopScripts} && (location.replace('${BLANK}'), true)`;
    if (!(await tab.evaluate(leave, { includeCommandLineAPI: true }))) return false;
    await blank;
    const cdp = await tab.cdp();
    await Promise.all([
      this.#readAndClear(`(window.name = '', window.origin === ${JSON.stringify(this.#origin)})`),
      cdp.send('Page.resetNavigationHistory'),
      // Otherwise the next page would open with the mouse over one of its elements.
      tab.page.mouse.move(-1, -1),
    ]);
    // These can exist without using a byte, and so without preventing the reuse.
    await cdp.send('Storage.clearDataForOrigin', {
      origin: this.#origin,
      storageTypes: 'cache_storage,file_systems,storage_buckets',
    });
    return true;
  }

  /** `prepare` is JavaScript that runs first, and returns whether the page has the app's storage. */
  async #readAndClear(prepare: string): Promise<StoredSession> {
    const { tab } = this;
    const context = tab.page.context();
    const origin = this.#origin;
    // Firefox has no DevTools command for a page's storage usage, so each route gets a new browser context there.
    if (!hasDevTools(tab.page)) {
      this.#isReusable = false;
      return this.session ? captureSession(tab.page) : { cookies: [], origins: [] };
    }
    const hasMore = this.session?.origins.some((one) => one.origin !== origin || one.indexedDB?.length);
    if (hasMore) this.#isReusable &&= !this.session?.origins.some(({ indexedDB }) => indexedDB?.length);
    if (hasMore && !this.#isReusable) return captureSession(tab.page);

    const restored = JSON.stringify([this.#storagesOf(this.session), SESSION_MARK]);
    const script = `${prepare} && (${replaceStorage})(...${restored})`;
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

// Runs inside the page. Navigating to about:blank would stop the scripts too, but costs a fifth of a route's time.
function stopScripts(origin: string): boolean {
  if (location.origin !== origin || !document.contentType.includes('html')) return false;
  const nothing = (): number => 0;
  for (let id = Number(setTimeout(nothing)); id > 0; id--) clearTimeout(id);
  Object.assign(window, { setTimeout: nothing, setInterval: nothing, requestAnimationFrame: nothing, name: '' });
  const types = [window, document].flatMap((target) => Object.keys(getEventListeners(target)));
  // `document.open` removes all frames and listeners. It is slow, so use it only for frames or unload handlers.
  if (frames.length > 0 || types.some((type) => /pagehide|pageswap|unload|visibilitychange|freeze/.test(type)))
    document.open();
  window.stop();
  Object.defineProperty(document, 'cookie', { set: nothing, get: () => '' });
  return true;
}

// Runs inside the page. Replaces the items of both storages, and returns the previous items.
function replaceStorage(storages: Storages, mark: string): Storages {
  const replace = (storage: Storage, items: Items): Items => {
    const before = Object.keys(storage).filter((name) => name !== mark);
    const left = before.map((name) => ({ name, value: storage.getItem(name) ?? '' }));
    for (const name of before) storage.removeItem(name);
    for (const { name, value } of items) storage[name] = value;
    return left;
  };
  // Disable `setItem`, so that a late socket or worker message cannot write to the storage after the reset.
  Storage.prototype.setItem = () => {};
  return {
    localStorage: replace(localStorage, storages.localStorage),
    sessionStorage: replace(sessionStorage, storages.sessionStorage),
  };
}
