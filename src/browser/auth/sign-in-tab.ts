import type { ElementHandle, Locator, Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { landingOf } from '../page/landing.ts';
import { NetworkTracker } from '../page/network-tracker.ts';
import { openAfresh } from '../page/open-afresh.ts';
import { waitForOwnFrames } from './locators.ts';
import { type Trade, tradeIn } from './session-sharing.ts';
import type { Role, SessionStore } from './session-store.ts';
import { changesTo, limitedTo } from './session-values.ts';
import { isAtLoginPath, showsSignInInPlace } from './sign-in-page.ts';
import type { StoredSession } from './stored-session.ts';
import { captureSession } from './stored-session.ts';

export interface SignInContext {
  page: Page;
  config: Config;
  section: string;
  role: Role;
  sessions: SessionStore;
  /** The page that has to open without asking for a sign-in. */
  url: string;
  /** Whether the tab starts with the role's session. Without it, the role signs in anew. */
  hasSession: boolean;
  signal: AbortSignal;
}

/** A tab on its way through a sign-in. */
export class SignInTab {
  /** Whether `url` asked for a sign-in. A public page cannot show that a sign-in worked. */
  wasAsked = false;
  /** The status of the page that was opened last. */
  status = 0;
  /** Whether that page had a request refused, as it is with a token that no longer works. */
  metRefusal = false;
  /** What the browser held right after the password, before a route's page could add to it. */
  sessionAfterPassword?: StoredSession;
  readonly #network: NetworkTracker;
  /** The addresses that the latest `open` went through. */
  #hops: string[] = [];

  constructor(readonly context: SignInContext) {
    this.#network = new NetworkTracker(context.page);
    context.page.on('request', (request) => request.isNavigationRequest() && this.#hops.push(request.url()));
    context.page.on('response', (response) => {
      const request = response.request();
      this.metRefusal ||= [400, 401, 403].includes(response.status());
      if (request.isNavigationRequest() && !request.frame().parentFrame()) this.status = response.status();
    });
  }

  /** Whether the tab is on the app, or at an identity provider that was asked to send it back there. */
  get isOnAppOrProvider(): boolean {
    const { origin, host } = new URL(this.context.config.appUrl);
    const namesTheApp = ([name, value]: [string, string]): boolean => name === 'SAMLRequest' || value.includes(host);
    const isReturnTrip = this.#hops.some(
      (hop) => !hop.startsWith(`${origin}/`) && [...new URL(hop).searchParams].some(namesTheApp),
    );
    return this.context.page.url().startsWith(`${origin}/`) || isReturnTrip;
  }

  async open(url: string): Promise<void> {
    this.#hops = [];
    this.metRefusal = false;
    await openAfresh(this.context.page, url, this.context.config.navigationTimeout).catch((error) => {
      if (!/Download is starting|ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(`${error}`)) throw error;
    });
    await this.settle();
  }

  /** Opens `url`, and tells whether it asks for a sign-in. */
  async requiresSignIn(): Promise<boolean> {
    const { page, config, url, role } = this.context;
    await this.open(url);
    const landing = await landingOf(page, config, url);
    if (landing === 'elsewhere' && (await isAtLoginPath(page, role, config))) return true;
    return landing === 'signed-out' || showsSignInInPlace(page, role);
  }

  /** The token of `earlier` that the pages since have exchanged for another, if any. */
  async tradeSince(earlier: StoredSession | undefined): Promise<Trade | undefined> {
    return earlier && tradeIn(earlier, changesTo(earlier, await captureSession(this.context.page)));
  }

  /** Stores what the tab holds as the role's session. With `earlier`, only the items that it had too. */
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
    const { page, config, signal } = this.context;
    await waitForOwnFrames(page);
    await this.#network.settled({ quiet: Math.max(config.settle, 200), atMost: config.settle + 15_000, signal });
  }

  waitFor<Found>(find: () => Promise<Found>, quiet = 300): Promise<Found | undefined> {
    return this.#network.until(find, { quiet, atMost: 30_000, signal: this.context.signal });
  }
}

/** Whether a sign-in that met this status says nothing about the account. */
export function isDown(status: number): boolean {
  return status >= 500 || status === 429;
}
