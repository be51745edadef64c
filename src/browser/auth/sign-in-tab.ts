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
  /** The page that has to open without asking for a sign-in. */
  url: string;
  /** Whether the tab starts with the role's session. Without it, the role signs in from the start. */
  hasSession: boolean;
  signal: AbortSignal;
}

/** A tab on its way through a sign-in. */
export class SignInTab {
  /** Whether `url` asked for a sign-in. A public page cannot show that a sign-in worked. */
  wasAsked = false;
  /** Whether the latest page had a request refused, as it is with a token that no longer works. */
  hadRequestRefused = false;
  /** What the browser held right after the password, before a route's page could add to it. */
  sessionAfterPassword?: StoredSession;
  /** The addresses that the latest `open` went through. */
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

  /** Whether the tab is on the app, or at an identity provider that was asked to send it back there. */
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

  /** Opens `url`, and tells whether it asks for a sign-in. */
  async requiresSignIn(): Promise<boolean> {
    const { visit, page, config, url, role } = this.context;
    await this.open(url);
    const landing = await landingOf(page, config, url);
    if (landing === 'elsewhere' && (await isAtLoginPath(page, role, config))) return true;
    if (landing === 'signed-out' || (await showsSignInInPlace(page, role))) return true;

    const ahead = await visit.lookAhead();
    await visit.allowWrites();
    // The sign-in page is opened again, since it may need the writes that were held. A form in place is already there.
    if (ahead?.signInUrl && ahead.signInUrl !== url) await this.open(ahead.signInUrl);
    return ahead?.signInUrl !== undefined;
  }

  /** The token of `earlier` that the tab's pages have replaced since then, if any. */
  async tradeSince(earlier: StoredSession | undefined): Promise<Trade | undefined> {
    return earlier && tradeIn(earlier, changesTo(earlier, await captureSession(this.context.page)));
  }

  /** Stores what the tab holds as the role's session. With `earlier`, only the items that `earlier` had too. */
  async keepSession(earlier?: StoredSession): Promise<void> {
    const { page, role, sessions } = this.context;
    const session = await captureSession(page);
    sessions.replaceSession(role, earlier ? limitedTo(earlier, session) : session);
  }

  /** Clicks, even where something lies over the element, and waits for the page to settle. */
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
