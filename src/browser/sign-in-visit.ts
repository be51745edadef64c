import type { Page } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { landingOf } from './landing.ts';
import { showsSignIn } from './login-form.ts';
import { openAfresh } from './open-afresh.ts';
import type { Role } from './roles.ts';
import { Traffic } from './traffic.ts';

export interface Errand {
  page: Page;
  config: Config;
  section: string;
  role: Role;
  /** The page that has to open without asking for a sign-in. */
  url: string;
  signal: AbortSignal;
  keepSession(): Promise<void>;
}

/** A tab on its way through a sign-in. */
export class SignInVisit {
  /** Whether the errand's page asked for a sign-in. A public one can prove none. */
  wasAsked = false;
  readonly #traffic: Traffic;
  /** The addresses that the latest `open` went through. */
  #hops: string[] = [];

  constructor(readonly errand: Errand) {
    this.#traffic = new Traffic(errand.page);
    errand.page.on('request', (request) => request.isNavigationRequest() && this.#hops.push(request.url()));
  }

  /** Whether the tab is on the app, or at an identity provider that was asked to send it back there. */
  get isWithTheApp(): boolean {
    const { origin, host } = new URL(this.errand.config.appUrl);
    const namesTheApp = ([name, value]: [string, string]): boolean => name === 'SAMLRequest' || value.includes(host);
    const isReturnTrip = this.#hops.some(
      (hop) => !hop.startsWith(`${origin}/`) && [...new URL(hop).searchParams].some(namesTheApp),
    );
    return this.errand.page.url().startsWith(`${origin}/`) || isReturnTrip;
  }

  async open(url: string): Promise<void> {
    this.#hops = [];
    await openAfresh(this.errand.page, url, this.errand.config.navigationTimeout).catch((error) => {
      if (!/Download is starting|ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(`${error}`)) throw error;
    });
    await this.settle();
  }

  /** Opens the errand's page, and tells whether it asks for a sign-in. */
  async knock(): Promise<boolean> {
    const { page, config, url, role } = this.errand;
    await this.open(url);
    return (await landingOf(page, config, url)) === 'signed-out' || asksInPlace(page, role);
  }

  settle(): Promise<void> {
    const { config, signal } = this.errand;
    return this.#traffic.settled({ quiet: Math.max(config.settle, 200), atMost: config.settle + 15_000, signal });
  }

  waitFor<Found>(probe: () => Promise<Found>, quiet = 300): Promise<Found | undefined> {
    return this.#traffic.until(probe, { quiet, atMost: 30_000, signal: this.errand.signal });
  }
}

/** Once a role has met its sign-in form at a route's own URL, that form means "signed out" at any other. */
export async function asksInPlace(page: Page, { account: { login }, signsInInPlace }: Role): Promise<boolean> {
  return Boolean(signsInInPlace && login && !NAMES_A_SIGN_IN.test(page.url()) && (await showsSignIn(page, login)));
}

/** The address of a page that has a sign-in form whoever looks. */
export const NAMES_A_SIGN_IN = /\/(log|sign)[_-]?(in|on)\b[^/]*\/?$/i;
