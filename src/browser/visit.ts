import type { BrowserContext, Cookie, Page } from 'playwright-core';
import type { Route } from '../config/schema.ts';
import { abortable, within } from '../system/waiting.ts';
import { SessionLoan, type SignOutSigns } from './auth/session-loan.ts';
import type { Role, SessionStore } from './auth/session-store.ts';
import { asksToSignIn, leadsToSignIn } from './auth/sign-in-page.ts';
import { captureSession, shareSessionStorage } from './auth/stored-session.ts';
import { closeQuickly, withTimeout } from './deadlines.ts';
import { gatePage } from './gate/gate.ts';
import type { PageLoad } from './gate/page-load.ts';
import type { LiftableGate, Rule } from './gate/rules.ts';
import type { WriteGuard } from './gate/write-guard.ts';
import { hasTimersAhead, LookAhead } from './page/look-ahead.ts';
import type { PageLog, PageSettings } from './page/page-log.ts';
import type { SettleOptions } from './page/settle.ts';
import { Tab } from './page/tab.ts';
import { traitsOfPolicy, type VisitPolicy } from './policies.ts';
import type { TabCleaner } from './tab-cleaner.ts';
import type { VisitWindow, WindowOptions } from './windows.ts';

export interface VisitOptions extends WindowOptions {
  /** Aborting this signal cancels every wait of the visit. */
  signal: AbortSignal;
  /** If true, the tab starts without the role's session. */
  isSignedOut?: boolean;
}

/** The result of fast-forwarding a page's timers. Any errors that this caused are in the tab's log. */
export interface Ahead {
  /** The URL of the sign-in page, if the page navigated there or tried to. */
  signInUrl?: string;
  /** The page has begun to load another document. */
  hasLeft: boolean;
  /** The write requests that were held back, such as `POST /orders`. */
  heldWrites: string[];
}

interface Host extends PageSettings {
  sessions: SessionStore;
  visit(options: VisitOptions): Promise<Visit>;
}

const TIMEOUT = 5000;

/** One use of a tab as one role. Disposing of it closes the tab, or keeps it for another visit. */
export class Visit implements AsyncDisposable {
  readonly tab: Tab;
  readonly signal: AbortSignal;
  /** Whether the tab is new. A reused tab still has the init scripts that earlier visits added. */
  readonly hasNewTab: boolean;
  /** Undoes what the visit has set up, before its tab is closed or kept. */
  readonly #cleanUp = new AsyncDisposableStack();
  readonly #lookAheads: LookAhead[] = [];
  readonly #gates: LiftableGate[] = [];
  #stopWatchingCookies?: () => void;
  #hasOpened = false;
  #isPageStopped = false;
  #hasSwitchedRole = false;

  constructor(
    private readonly window: VisitWindow,
    private loan: SessionLoan,
    private readonly options: VisitOptions,
    private readonly host: Host,
  ) {
    this.tab = window.tab;
    this.signal = options.signal;
    this.hasNewTab = !window.reuse?.cleaner.visits;
    if (this.#stoppingCleaner && !window.guard) this.#stopWatchingCookies = loan.watchCookies(this.page);
  }

  get page(): Page {
    return this.tab.page;
  }

  get log(): PageLog {
    return this.tab.log;
  }

  get role(): Role {
    return this.loan.role;
  }

  /** Whether the tab was given a session. */
  get hasSession(): boolean {
    return this.loan.given !== undefined;
  }

  /** The guard that holds back write requests, if the visit's policy has `blocksWrites`. */
  get guard(): WriteGuard | undefined {
    return this.window.guard;
  }

  get browserEnded(): AbortSignal {
    return this.window.browserEnded;
  }

  /**
   * Opens `url` with a new log. `ignore` holds patterns of errors to ignore. `earlier` holds the requests of a previous
   * load: if the visit blocks writes, they get their recorded responses.
   */
  async goto(url: string, { ignore, earlier }: { ignore?: Route['ignore']; earlier?: PageLoad } = {}): Promise<void> {
    const { tab, guard, signal } = this;
    // Only a tab whose page was stopped is kept for another visit.
    const isPageStopped = !this.#hasOpened && !this.hasNewTab;
    this.#hasOpened = true;
    if (guard) await tab.answered(guard.beforeLoad(tab, url, earlier, isPageStopped), signal);
    tab.begin(url, ignore);
    await abortable(tab.goto(url), signal);
  }

  settle(options?: SettleOptions): Promise<boolean> {
    return this.tab.settle(this.signal, options);
  }

  until<Found>(find: () => Promise<Found>, limits: { quiet: number; atMost: number }): Promise<Found | undefined> {
    return this.tab.until(find, this.signal, limits);
  }

  /**
   * Fast-forwards the page's timers by 5 s, and holds its writes until `allowWrites`. Undefined if no timer is due.
   * `tab` may be a flow's popup. `checked` is the page's state before the caller's checks, since a timer may have fired
   * during them, and even led to the sign-in. `resent` holds the signatures of the writes to let through.
   */
  async lookAhead(tab = this.tab, checked = tab.lastSettled, resent: string[] = []): Promise<Ahead | undefined> {
    if (![checked, tab.lastSettled].some(hasTimersAhead)) return undefined;
    const { config } = this.host;
    const look = new LookAhead(tab, config, this.signal, new Set(resent));
    this.#lookAheads.push(look);
    await look.run();
    const { hasLeft, refusedUrl } = look;
    // A tab that is waiting for its next document cannot be read, so judge by the URL that it requested.
    const destination = refusedUrl ?? (tab.isNavigating ? tab.requestedUrl : undefined);
    const isSignIn = destination
      ? leadsToSignIn(destination, this.role, config)
      : await tab.answered(asksToSignIn(tab.page, this.role, config, checked.url), this.signal);
    const signInUrl = isSignIn ? (destination ?? tab.page.url()) : undefined;
    return { hasLeft, signInUrl, heldWrites: [...look.heldWrites] };
  }

  /** Allows write requests again, for a tab that stays in use after `lookAhead`. */
  async allowWrites(): Promise<void> {
    await this.#lookAheads.at(-1)?.release();
  }

  /** Opens another tab in this visit's browser context. The tabs share cookies, so a rotating token stays valid. */
  async openTab(): Promise<Visit> {
    const { page, browserEnded, host, options } = this;
    const opened = await abortable(withTimeout(page.context().newPage()), this.signal);
    const tab = new Tab(opened, host, traitsOfPolicy(options.policy));
    return new Visit({ tab, browserEnded, close: () => closeQuickly(opened) }, this.loan, options, host);
  }

  /** Starts a separate visit with the same role, browser and device. Only the session cookies are copied to it. */
  async again(policy: VisitPolicy, { asNewVisitor = false } = {}): Promise<Visit> {
    const other = await this.host.visit({ ...this.options, policy });
    const [own, theirs] = [this.page.context(), other.page.context()];
    // A new visitor gets only the sign-in's cookies, and not, for example, a cookie that selects an A/B test variant.
    const names = asNewVisitor ? (await theirs.cookies().catch(() => [])).map(({ name }) => name) : undefined;
    other.#cleanUp.defer(() => copySessionCookies(theirs, own, names));
    await copySessionCookies(own, theirs, names);
    return other;
  }

  /**
   * Gives the role's session back, with the changes that the page made to it. In a reused tab, this stops the page,
   * unless the visit is attended.
   * Returns false if another job may have ended the session meanwhile, in which case this visit proves nothing.
   */
  async returnSession(signs: SignOutSigns, page = this.page): Promise<boolean> {
    const { loan } = this;
    const cleaner = this.#stoppingCleaner;
    this.#stopWatchingCookies?.();
    await this.guard?.[Symbol.asyncDispose]();
    const left = cleaner
      ? await cleaner.stopPage()
      : loan.given && (await within(TIMEOUT, captureSession(page)).catch(() => undefined));
    this.#isPageStopped = cleaner !== undefined;
    return loan.giveBack(left, signs);
  }

  /** Stops the page of a write-blocking visit so that its tab can be reused. Its session changes are discarded. */
  async stopPage(): Promise<void> {
    await this.guard?.[Symbol.asyncDispose]();
    await this.window.reuse?.cleaner.stopPage();
    this.#isPageStopped = true;
  }

  /** Empties the tab of an attended visit, so that it can be reused. Call it last: the page is gone afterwards. */
  async leavePage(): Promise<void> {
    // Leaving would make Chrome send the held writes.
    if (this.#hasSwitchedRole || this.#hasHeldWrites) return;
    this.#isPageStopped = (await this.window.reuse?.cleaner.leavePage()) ?? false;
  }

  /** Intercepts the requests of the visit's page and of its popups, for as long as the page lives. */
  async intercept(rules: readonly Rule[]): Promise<void> {
    this.#gates.push(await gatePage(this.page, rules));
    this.page.context().on('page', (popup) => gatePage(popup, rules).catch(() => {}));
  }

  /** Replaces the session in the browser context with that of `role`. Call `returnSession` first. */
  async switchRole(role: Role, page = this.page): Promise<void> {
    const old = this.loan.given;
    this.#hasSwitchedRole = true;
    this.loan = new SessionLoan(this.host.sessions, role, role.session);
    const session = role.session ?? { cookies: [], origins: [] };
    const replace = async (): Promise<void> => {
      // Leave the page first, or its scripts could store the old role's token again.
      await page.goto('about:blank');
      await page.context().setStorageState(session);
      await shareSessionStorage(page.context(), session, old);
    };
    await abortable(withTimeout(replace()), this.signal);
  }

  /** Closes the tab, or keeps it for reuse if its page has been stopped or left. Safe to call twice. */
  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#cleanUp.disposed) return;
    const { window } = this;
    for (const look of this.#lookAheads) this.#cleanUp.use(look);
    const isClean = await within(
      TIMEOUT,
      this.#cleanUp.disposeAsync().then(() => true),
    );
    // A page may retry a held write after it is aborted. Such a tab must stay intercepted, so it is closed, not reused.
    const mayKeep = this.#isPageStopped && isClean && !this.#hasHeldWrites;
    if (window.reuse && mayKeep && (await this.#liftGates())) window.reuse.keep();
    else await window.close();
  }

  /** The cleaner that stops the page when the session is returned. An attended page stays in use after that. */
  get #stoppingCleaner(): TabCleaner | undefined {
    return traitsOfPolicy(this.options.policy).isAttended ? undefined : this.window.reuse?.cleaner;
  }

  get #hasHeldWrites(): boolean {
    return this.#lookAheads.some((look) => look.heldWrites.size > 0);
  }

  async #liftGates(): Promise<boolean> {
    const lifting = [...this.#lookAheads, ...this.#gates].map((gate) => gate.lift());
    return (await within(TIMEOUT, Promise.all(lifting))) !== undefined;
  }
}

/** Copies the session cookies, which the server may rotate on each visit. Does nothing if a context is closed. */
async function copySessionCookies(from: BrowserContext, to: BrowserContext, names?: string[]): Promise<void> {
  const isSession = ({ name, httpOnly }: Cookie): boolean => names?.includes(name) ?? httpOnly;
  const copy = async (): Promise<void> => to.addCookies((await from.cookies()).filter(isSession));
  await copy().catch(() => {});
}
