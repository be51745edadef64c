import type { BrowserContext, BrowserContextOptions } from 'playwright-core';
import { basicCredentials } from '../config/basic-auth.ts';
import { ENDPOINT } from '../config/browsers.ts';
import type { Config } from '../config/resolve.ts';
import { isFirefox } from '../results/firefox.ts';
import type { SignIn } from '../results/outcome.ts';
import { isBug, messageOf, SetupError } from '../system/errors.ts';
import { duration } from '../system/text.ts';
import { abortable, sleep, within } from '../system/waiting.ts';
import type { Role, SessionStore } from './auth/session-store.ts';
import { signInOnTab } from './auth/sign-in.ts';
import type { StoredSession } from './auth/stored-session.ts';
import { shareSessionStorage } from './auth/stored-session.ts';
import { longestWaitForCodes } from './auth/totp.ts';
import { BrowserError } from './browser-error.ts';
import { BrowserPool, type Slot } from './browser-pool.ts';
import { closeWithin } from './close-within.ts';
import { browserLabel } from './engines/browser-names.ts';
import { deviceOptions } from './engines/devices.ts';
import { holdServiceWorkers } from './engines/firefox/standing-rules.ts';
import { browserOpeners } from './engines/open-browser.ts';
import { sandboxRefusal } from './gate/sandbox.ts';
import { applyStandingRulesIn } from './gate/standing-rules.ts';
import { hidePanelIn } from './hide-panel.ts';
import { noteDevice } from './page/device-metrics.ts';

/** Whose session a browser context holds, and on what device. */
export interface ContextKey {
  section: string;
  device?: string;
}

const OPEN_TIMEOUT = 90_000;
const CLOSE_TIMEOUT = 10_000;
const SIGN_IN_STEPS_TIMEOUT = 60_000;
const RECONNECT_EVERY = 1000;

/** One of the config's browsers, as the runner drives it. */
export class OwnBrowser implements AsyncDisposable {
  /** Called with the context of each sign-in, before it has a page. */
  prepareSignIn?: (context: BrowserContext) => Promise<void>;
  readonly #pool: BrowserPool;
  /** Why no context can be opened any more. */
  #end?: Error;

  constructor(
    private readonly config: Config,
    readonly sessions: SessionStore,
    readonly name?: string,
  ) {
    this.#pool = new BrowserPool(browserOpeners(config, name));
  }

  /** A context that holds `session`, and nothing else. */
  async newContext(
    device: string | undefined,
    session: StoredSession | undefined,
    more: BrowserContextOptions = {},
  ): Promise<BrowserContext> {
    return this.#newContextIn(await this.#takeSlot(), device, session, more);
  }

  /** Makes sure that the section's role is signed in for `url`. With `anew`, its session so far is not tried. */
  async signIn(key: ContextKey, url: string, signal: AbortSignal, { anew = false } = {}): Promise<SignIn> {
    signal.throwIfAborted();
    const role = this.sessions.roleOf(key.section);
    if (!role.account.role && !role.account.login) return { kind: 'anonymous' };
    const shared = this.sessions.signIn(role, () => this.#attemptSignIn(key, role, url, anew));
    return abortable(shared, signal);
  }

  /** Closes the browser, so that the next context gets a new one, and says so. Sessions outlast it. */
  async restore(signal: AbortSignal): Promise<string> {
    await this.#pool.close();
    if (this.name !== ENDPOINT) return `${browserLabel(this.name)} was started again.`;
    // The runner cannot start what is behind an endpoint, so it waits as it does for an app that it cannot start.
    const { appTimeout } = this.config;
    for (const deadline = Date.now() + appTimeout; ; await sleep(RECONNECT_EVERY, signal)) {
      const error = await abortable(
        this.#pool.take().then(({ release }) => release(), messageOf),
        signal,
      );
      if (!error) return 'The runner connected again.';
      if (Date.now() < deadline) continue;
      this.#end = new SetupError(`No endpoint came back within ${duration(appTimeout)} (see appTimeout). ${error}.`);
      return this.#end.message;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#end = new BrowserError('The browser has been closed');
    await this.#pool.close();
  }

  #takeSlot(): Promise<Slot> {
    return this.#end ? Promise.reject(this.#end) : this.#pool.take();
  }

  async #newContextIn(
    { browser, ended, release }: Slot,
    device: string | undefined,
    session: StoredSession | undefined,
    more: BrowserContextOptions = {},
  ): Promise<BrowserContext> {
    const options = {
      ...(await deviceOptions(device ?? 'desktop')),
      ignoreHTTPSErrors: this.config.chrome.ignoreCertErrors,
      // After a redirect, Firefox names the first address as the one that asks. So another site would get the password.
      httpCredentials: isFirefox(this.name) ? undefined : basicCredentials(this.config),
      acceptDownloads: false,
      storageState: session,
      ...more,
    };
    const context = await abortable(browser.newContext(options), ended).catch((error: unknown) => {
      release();
      throw error;
    });
    context.once('close', release);
    noteDevice(context, options);
    if (isFirefox(this.name)) await holdServiceWorkers(context, this.config);
    if (this.name === ENDPOINT) await applyStandingRulesIn(context, this.config);
    await hidePanelIn(context, this.config);
    if (session) await shareSessionStorage(context, session);
    return context;
  }

  async #attemptSignIn({ section, device }: ContextKey, role: Role, url: string, anew: boolean): Promise<SignIn> {
    const { config, sessions } = this;
    const session = anew ? undefined : role.session;
    let refused = '';
    let slot: Slot | undefined;
    let opening: Promise<BrowserContext> | undefined;
    try {
      slot = await withTimeout(this.#takeSlot());
      const forCodes = longestWaitForCodes(role.account.login?.totpSecret);
      const deadline = AbortSignal.timeout(2 * config.navigationTimeout + SIGN_IN_STEPS_TIMEOUT + forCodes);
      const signal = AbortSignal.any([slot.ended, deadline]);
      opening = this.#newContextIn(slot, device, session);
      const signIn = opening.then(async (context) => {
        context.on('requestfailed', (request) => {
          const refusal = sandboxRefusal(request.url(), config);
          if (refusal) refused = ` A request to ${new URL(request.url()).origin} ${refusal}.`;
        });
        await this.prepareSignIn?.(context);
        const page = await context.newPage();
        return signInOnTab({ page, config, section, role, sessions, url, hasSession: session !== undefined, signal });
      });
      const result = await abortable(signIn, signal);
      return 'detail' in result ? { ...result, detail: sessions.redactor.redact(result.detail) + refused } : result;
    } catch (error) {
      if (error instanceof SetupError || isBug(error)) throw error;
      const [cause] = sessions.redactor.redact(messageOf(error)).split('\n');
      const isBrowserDown = !slot?.browser.isConnected() || undefined;
      return { kind: 'failed', isBrowserDown, detail: `The sign-in did not finish: ${cause}${refused}` };
    } finally {
      if (opening) await closeWithin(CLOSE_TIMEOUT, opening);
    }
  }
}

/** For opening or resetting a tab, which has no timeout of its own. */
export async function withTimeout<Value>(work: Promise<Value>): Promise<Value> {
  const done = await within(
    OPEN_TIMEOUT,
    work.then((value) => ({ value })),
  );
  if (!done) throw new BrowserError('it does not answer');
  return done.value;
}
