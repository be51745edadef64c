import type { ElementHandle, Locator, Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { landingOf } from '../page/landing.ts';
import type { Visit } from '../visit.ts';
import { type Trade, tradeIn } from './session-sharing.ts';
import type { Role, SessionStore } from './session-store.ts';
import { changesTo, limitedTo } from './session-values.ts';
import { isAtLoginPath, isRequestToProvider, showsSignInInPlace } from './sign-in-page.ts';
import type { StoredSession } from './stored-session.ts';
import { captureSession } from './stored-session.ts';

export interface SignInContext {
  visit: Visit;
  page: Page;
  config: Config;
  section: string;
  role: Role;
  sessions: SessionStore;
  /** The URL that must open without asking for a sign-in once the role is signed in. */
  url: string;
  /** Whether the tab starts with the role's existing session. If not, the role signs in from scratch. */
  hasSession: boolean;
  signal: AbortSignal;
}

/** The browser tab in which a role signs in, with what has been observed during the sign-in. */
export class SignInTab {
  /** Whether `context.url` asked for a sign-in. If not, it is public, and cannot confirm that a sign-in worked. */
  wasAsked = false;
  /** Whether a request of the latest page got HTTP 400, 401 or 403, as happens with an expired token. */
  hadRequestRefused = false;
  /** The cookies and storage right after the password was sent, before a route's page could add to them. */
  sessionAfterPassword?: StoredSession;
  /** The URLs of the navigations and redirects since the latest `open`. */
  #hops: string[] = [];

  constructor(readonly context: SignInContext) {
    context.page.on('request', (request) => request.isNavigationRequest() && this.#hops.push(request.url()));
    context.page.on('response', (response) => {
      this.hadRequestRefused ||= [400, 401, 403].includes(response.status());
    });
  }

  /** The HTTP status of the latest page. */
  get status(): number {
    return this.context.visit.tab.status;
  }

  /** Whether the tab is on the app, or was redirected to an identity provider to sign in for the app. */
  get isOnAppOrProvider(): boolean {
    const { page, config } = this.context;
    const isOnApp = page.url().startsWith(`${new URL(config.appUrl).origin}/`);
    return isOnApp || this.#hops.some((hop) => isRequestToProvider(hop, config.appUrl));
  }

  async open(url: string): Promise<void> {
    this.#hops = [];
    this.hadRequestRefused = false;
    await this.context.visit.tab.goto(url).catch((error) => {
      if (!/Download is starting|ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(`${error}`)) throw error;
    });
    await this.settle();
  }

  /** Opens `context.url`, and returns whether that page asks for a sign-in. */
  async requiresSignIn(): Promise<boolean> {
    const { visit, page, config, url, role } = this.context;
    await this.open(url);
    const landing = await landingOf(page, config, url);
    if (landing === 'elsewhere' && (await isAtLoginPath(page, role, config))) return true;
    if (landing === 'signed-out' || (await showsSignInInPlace(page, role))) return true;

    const ahead = await visit.lookAhead();
    await visit.allowWrites();
    // Reload the sign-in page, as it may need requests that the look-ahead blocked. A form at `url` needs no reload.
    if (ahead?.signInUrl && ahead.signInUrl !== url) await this.open(ahead.signInUrl);
    return ahead?.signInUrl !== undefined;
  }

  /** The kind of token that the tab's pages have rotated since the session `earlier`, if any. */
  async tradeSince(earlier: StoredSession | undefined): Promise<Trade | undefined> {
    return earlier && tradeIn(earlier, changesTo(earlier, await captureSession(this.context.page)));
  }

  /** Saves the tab's cookies and storage as the role's session. With `earlier`, items added since are left out. */
  async keepSession(earlier?: StoredSession): Promise<void> {
    const { page, role, sessions } = this.context;
    const session = await captureSession(page);
    sessions.replaceSession(role, earlier ? limitedTo(earlier, session) : session);
  }

  /** Clicks the element, even if it is covered, and waits for the page to settle. */
  async click(element: Locator | ElementHandle): Promise<void> {
    await element.click({ timeout: 3000 }).catch(() => element.dispatchEvent('click'));
    await this.settle();
  }

  async settle(): Promise<void> {
    const { visit, config } = this.context;
    const quiet = Math.max(config.settle, 200);
    await visit.settle({ atLeast: quiet, quiet, atMost: quiet + 15_000 });
  }

  waitFor<Found>(
    find: () => Promise<Found>,
    quiet = Math.max(this.context.config.settle, 1000),
  ): Promise<Found | undefined> {
    return this.context.visit.until(find, { quiet, atMost: 30_000 });
  }
}

/** Whether the status means that the app is down or overloaded, and so says nothing about the account. */
export function isDown(status: number): boolean {
  return status >= 500 || status === 429;
}
