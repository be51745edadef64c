import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import type { SignIn } from '../results/outcome.ts';
import { isBug, messageOf, SetupError } from '../system/errors.ts';
import { abortable, within } from '../system/waiting.ts';
import type { Role, SessionStore } from './auth/session-store.ts';
import { signInOnTab } from './auth/sign-in.ts';
import type { StoredSession } from './auth/stored-session.ts';
import { shareSessionStorage } from './auth/stored-session.ts';
import { sendAppHeaders } from './engines/app-headers.ts';
import { deviceOptions } from './engines/devices.ts';
import { executableFor } from './engines/find-browser.ts';
import { launchChrome } from './engines/launch-chrome.ts';
import { noteDevice } from './page/device-metrics.ts';
import { watchSharedWorkers } from './page/shared-workers.ts';

/** Whose session a browser context holds, and on what device. */
export interface ContextKey {
  section: string;
  device?: string;
}

/** One process of the browser. */
interface Launch {
  browser: Promise<Browser>;
  ended: AbortController;
}

/** The browser has died, or does not answer. */
export class BrowserError extends Error {}

const OPEN_TIMEOUT = 90_000;
const CLOSE_TIMEOUT = 10_000;
const SIGN_IN_STEPS_TIMEOUT = 60_000;

/** A browser of the runner's own, launched when it is first needed and again after it has died. */
export class OwnBrowser implements AsyncDisposable {
  #launch?: Launch;
  #isDisposed = false;

  constructor(
    private readonly config: Config,
    readonly sessions: SessionStore,
    private readonly name?: string,
  ) {}

  /** A context that holds `session`, and nothing else. */
  async newContext(
    device: string | undefined,
    session: StoredSession | undefined,
    more: BrowserContextOptions = {},
  ): Promise<BrowserContext> {
    const { browser, ended } = this.#running();
    const options = {
      ...(await deviceOptions(device ?? 'desktop')),
      ignoreHTTPSErrors: this.config.chrome.ignoreCertErrors,
      acceptDownloads: false,
      storageState: session,
      ...more,
    };
    const context = await abortable((await browser).newContext(options), ended.signal);
    noteDevice(context, options);
    if (session) await shareSessionStorage(context, session);
    return context;
  }

  /** Makes sure that the section's role is signed in for `url`. With `anew`, its session so far is not tried. */
  async signIn(key: ContextKey, url: string, signal: AbortSignal, { anew = false } = {}): Promise<SignIn> {
    signal.throwIfAborted();
    const role = this.sessions.roleOf(key.section);
    if (!role.account.role && !role.account.login) return { kind: 'anonymous' };
    const shared = this.sessions.signIn(role, () => this.#attemptSignIn(key, role, url, anew));
    return abortable(shared, signal);
  }

  /** Closes the browser. Sessions outlast it. */
  async close(): Promise<void> {
    const launch = this.#launch;
    if (!launch) return;
    this.#end(launch);
    const closed = launch.browser.then((browser) => browser.close()).catch(() => {});
    await within(CLOSE_TIMEOUT, closed);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true;
    await this.close();
  }

  #running(): Launch {
    if (this.#isDisposed) throw new BrowserError('The browser has been closed');
    if (this.#launch) return this.#launch;

    const launch = { browser: this.#start(), ended: new AbortController() };
    launch.browser.then(
      (browser) => browser.once('disconnected', () => this.#end(launch)),
      (error: unknown) => this.#end(launch, error),
    );
    this.#launch = launch;
    return launch;
  }

  async #start(): Promise<Browser> {
    const { chrome, extensionDir } = this.config;
    const executable = await executableFor(this.config, this.name);
    const browser = await launchChrome({ executable, headless: chrome.headless, args: [...chrome.args], extensionDir });
    await sendAppHeaders(browser, this.config);
    await watchSharedWorkers(browser);
    return browser;
  }

  #end(launch: Launch, reason: unknown = new BrowserError('The browser has been closed')): void {
    if (this.#launch === launch) this.#launch = undefined;
    launch.ended.abort(reason);
  }

  async #attemptSignIn({ section, device }: ContextKey, role: Role, url: string, anew: boolean): Promise<SignIn> {
    const { config, sessions } = this;
    const deadline = AbortSignal.timeout(2 * config.navigationTimeout + SIGN_IN_STEPS_TIMEOUT);
    const signal = AbortSignal.any([this.#running().ended.signal, deadline]);
    const session = anew ? undefined : role.session;
    const opening = this.newContext(device, session);
    const signIn = async (): Promise<SignIn> => {
      const page = await (await opening).newPage();
      return signInOnTab({ page, config, section, role, sessions, url, hasSession: session !== undefined, signal });
    };
    try {
      const result = await abortable(signIn(), signal);
      return 'detail' in result ? { ...result, detail: sessions.redactor.redact(result.detail) } : result;
    } catch (error) {
      if (error instanceof SetupError || isBug(error)) throw error;
      const [cause] = sessions.redactor.redact(messageOf(error)).split('\n');
      return { kind: 'failed', detail: `The sign-in did not finish: ${cause}` };
    } finally {
      await within(
        CLOSE_TIMEOUT,
        opening.then((context) => context.close()).catch(() => {}),
      );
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
