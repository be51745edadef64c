import type { BrowserContext, BrowserContextOptions } from 'playwright-core';
import { basicCredentials } from '../config/accounts.ts';
import { ENDPOINT } from '../config/browsers.ts';
import { isFirefox } from '../results/firefox.ts';
import type { Target } from '../results/job.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { duration } from '../system/text.ts';
import { abortable, sleep } from '../system/waiting.ts';
import { type StoredSession, shareSessionStorage } from './auth/stored-session.ts';
import { BrowserError } from './browser-error.ts';
import type { BrowserPool } from './browser-pool.ts';
import { BrowserPools } from './browser-pools.ts';
import { closeQuickly } from './deadlines.ts';
import { browserLabel } from './engines/browser-names.ts';
import { deviceOptions } from './engines/devices.ts';
import { holdServiceWorkers } from './engines/firefox/standing-rules.ts';
import type { LaunchSettings } from './engines/open-browser.ts';
import { applyStandingRulesIn } from './gate/standing-rules.ts';
import { hidePanelIn } from './hide-panel.ts';
import { WATCH_ACTIVITY } from './page/activity.ts';
import { noteDevice } from './page/device-metrics.ts';
import { REPORT_THROWN_OBJECTS } from './page/thrown-objects.ts';

export interface OpenContext {
  context: BrowserContext;
  /** Aborts when the context's browser has died, or the connection to it is lost. */
  browserEnded: AbortSignal;
}

const RECONNECT_EVERY = 1000;

/** Opens browser contexts in the config's browsers. Each browser is started when it is first needed. */
export class Contexts implements AsyncDisposable {
  readonly #ownPools = new BrowserPools();
  readonly #open = new Set<BrowserContext>();
  /** For each browser that is permanently unavailable, the error that explains why. */
  readonly #lost = new Map<Target['browser'], Error>();
  #isClosed = false;

  /** The browsers of `sharedPools` stay open on disposal: only the contexts opened here are closed. */
  constructor(
    private readonly settings: LaunchSettings,
    private readonly sharedPools?: BrowserPools,
  ) {}

  /** Opens a new browser context with only the cookies and storage of `session`. */
  async open(target: Target, session: StoredSession | undefined, more: BrowserContextOptions): Promise<OpenContext> {
    const { settings } = this;
    const { config, extensionDir } = settings;
    const options = {
      ...(await deviceOptions(target.device ?? 'desktop')),
      ignoreHTTPSErrors: config.chrome.ignoreCertErrors,
      // After a redirect, Firefox credits a Basic auth challenge to the first URL, leaking the password to other sites.
      httpCredentials: isFirefox(target.browser) ? undefined : basicCredentials(config),
      storageState: session,
      ...more,
    };
    const { browser, ended, release } = await this.#poolOf(target.browser).take();
    const context = await abortable(browser.newContext(options), ended).catch((error: unknown) => {
      release();
      throw error;
    });
    this.#open.add(context);
    context.once('close', () => {
      this.#open.delete(context);
      release();
    });
    if (this.#isClosed) {
      await closeQuickly(context);
      throw new BrowserError('The browser has been closed');
    }
    noteDevice(context, options);
    if (isFirefox(target.browser)) await holdServiceWorkers(context, settings);
    if (target.browser === ENDPOINT) await applyStandingRulesIn(context, settings);
    await context.addInitScript(`${REPORT_THROWN_OBJECTS};${WATCH_ACTIVITY}`);
    if (extensionDir) await hidePanelIn(context, config);
    if (session) await shareSessionStorage(context, session);
    return { context, browserEnded: ended };
  }

  /** Closes the browser, so that the next context gets a new one. Returns a sentence that says what happened. */
  async restart(name: Target['browser'], signal: AbortSignal): Promise<string> {
    if (!this.#isClosed) await this.#pools.poolOf(name, this.settings).close();
    if (name !== ENDPOINT) return `${browserLabel(name)} was started again.`;
    // The runner cannot restart a remote browser, so it keeps trying to reconnect for up to `appTimeout`.
    const { appTimeout } = this.settings.config;
    for (const deadline = Date.now() + appTimeout; ; await sleep(RECONNECT_EVERY, signal)) {
      const connecting = Promise.try(() => this.#poolOf(name).take()).then(({ release }) => release(), messageOf);
      const error = await abortable(connecting, signal);
      if (!error) return 'The runner reconnected to the browser endpoint.';
      if (Date.now() < deadline) continue;
      const lost = new SetupError(`No endpoint came back within ${duration(appTimeout)} (see appTimeout). ${error}.`);
      return this.#lost.getOrInsert(name, lost).message;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    if (this.sharedPools) await Promise.all([...this.#open].map((context) => closeQuickly(context)));
    else await this.#ownPools[Symbol.asyncDispose]();
  }

  get #pools(): BrowserPools {
    return this.sharedPools ?? this.#ownPools;
  }

  #poolOf(name: Target['browser']): BrowserPool {
    const error = this.#isClosed ? new BrowserError('The browser has been closed') : this.#lost.get(name);
    if (error) throw error;
    return this.#pools.poolOf(name, this.settings);
  }
}
