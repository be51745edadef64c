import type { Browser, BrowserContext, Page } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { redactorFor } from '../config/secrets.ts';
import { messageOf, SetupError } from '../config/setup-error.ts';
import type { SignIn } from '../results/driver.ts';
import { abortable, within } from '../system/waiting.ts';
import { sendAppHeaders } from './app-headers.ts';
import { deviceOptions } from './devices.ts';
import { findBrowser } from './find-browser.ts';
import { launchChrome } from './launch-chrome.ts';
import { inTurn, type Role, roleOf } from './roles.ts';
import { signInOnTab } from './sign-in.ts';
import { captureSession, type StoredSession, shareSessionStorage } from './stored-session.ts';

export { checkDevices } from './devices.ts';
export { checkAccounts } from './roles.ts';

interface Seat {
  section: string;
  device?: string;
  /** Seats of one role and device share their storage, unless their lanes differ. */
  lane?: number;
}

/** One run of the browser. All that belongs to it ends with it. */
interface Launch {
  browser: Promise<Browser>;
  ended: AbortController;
  profiles: Map<string, Promise<Profile>>;
  signIns: Map<string, Promise<SignIn>>;
}

/** The context of one role on one device, and the session that it was last given. */
interface Profile {
  context: BrowserContext;
  session?: StoredSession;
}

const CLOSE_DEADLINE = 10_000;
const SIGN_IN_STEPS_DEADLINE = 60_000;

/** A browser of the runner's own, launched when it is first needed and again after it has died. */
export class OwnChrome implements AsyncDisposable {
  #launch?: Launch;
  #disposed = false;

  constructor(
    private readonly config: Config,
    private readonly browser?: string,
  ) {}

  /** A tab in the context that the seat's role and device share. */
  async newTab(seat: Seat): Promise<Page> {
    const launch = this.#running();
    const { context } = await this.#profile(launch, seat);
    return abortable(context.newPage(), launch.ended.signal);
  }

  /** Makes sure that the seat's role is signed in for `url`. Callers that overlap share one attempt. */
  async signIn(seat: Seat, url: string, signal: AbortSignal): Promise<SignIn> {
    signal.throwIfAborted();
    const role = roleOf(this.config, seat.section);
    if (!role.account.role && !role.account.login) return { kind: 'anonymous' };

    const launch = this.#running();
    const key = this.#keyOf(seat);
    const attempt = (): Promise<SignIn> => this.#attemptSignIn(launch, seat, role, url);
    const shared = launch.signIns.getOrInsertComputed(key, () =>
      inTurn(this.config, role.account, attempt).finally(() => launch.signIns.delete(key)),
    );
    return abortable(shared, signal);
  }

  /** Closes the browser. The next one starts with the sessions of this one's sign-ins. */
  async reset(): Promise<void> {
    const launch = this.#launch;
    if (!launch) return;
    this.#end(launch);
    const closed = launch.browser.then((browser) => browser.close()).catch(() => {});
    await within(CLOSE_DEADLINE, closed);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    await this.reset();
  }

  #running(): Launch {
    if (this.#disposed) throw new Error('The browser has been closed');
    if (this.#launch) return this.#launch;

    const launch = { browser: this.#start(), ended: new AbortController(), profiles: new Map(), signIns: new Map() };
    launch.browser.then(
      (browser) => browser.once('disconnected', () => this.#end(launch)),
      (error: unknown) => this.#end(launch, error),
    );
    this.#launch = launch;
    return launch;
  }

  async #start(): Promise<Browser> {
    const { chrome, extensionDir } = this.config;
    const executable = await findBrowser(this.browser ?? chrome.executable);
    const browser = await launchChrome({ executable, headless: chrome.headless, args: [...chrome.args], extensionDir });
    await sendAppHeaders(browser, this.config);
    return browser;
  }

  #end(launch: Launch, reason: unknown = new Error('The browser has been closed')): void {
    if (this.#launch === launch) this.#launch = undefined;
    launch.ended.abort(reason);
  }

  #keyOf({ section, device = 'desktop', lane = 0 }: Seat): string {
    return JSON.stringify([roleOf(this.config, section).account.role, device, lane]);
  }

  #profile(launch: Launch, seat: Seat): Promise<Profile> {
    const key = this.#keyOf(seat);
    const profile = launch.profiles.getOrInsertComputed(key, () => this.#newProfile(launch, seat));
    profile.catch(() => launch.profiles.delete(key));
    return abortable(profile, launch.ended.signal);
  }

  async #newProfile(launch: Launch, { section, device = 'desktop' }: Seat): Promise<Profile> {
    const browser = await launch.browser;
    const { session } = roleOf(this.config, section);
    const context = await browser.newContext({
      ...(await deviceOptions(device)),
      ignoreHTTPSErrors: this.config.chrome.ignoreCertErrors,
      acceptDownloads: false,
      storageState: session,
    });
    if (session) await shareSessionStorage(context, session);
    return { context, session };
  }

  async #attemptSignIn(launch: Launch, seat: Seat, role: Role, url: string): Promise<SignIn> {
    const deadline = AbortSignal.timeout(2 * this.config.navigationTimeout + SIGN_IN_STEPS_DEADLINE);
    const signal = AbortSignal.any([launch.ended.signal, deadline]);
    const work = this.#profile(launch, seat).then((profile) => this.#signInTo(profile, seat, role, url, signal));
    const result = await abortable(work, signal).catch((error: unknown): SignIn => {
      if (error instanceof SetupError) throw error;
      return { kind: 'failed', detail: `The sign-in did not finish: ${messageOf(error)}` };
    });
    if (!('detail' in result)) return result;
    return { ...result, detail: redactorFor(this.config)(result.detail).replace(/\n.*/s, '') };
  }

  async #signInTo(profile: Profile, { section }: Seat, role: Role, url: string, signal: AbortSignal): Promise<SignIn> {
    const { context } = profile;
    if (role.session && role.session !== profile.session) {
      await context.setStorageState(role.session);
      await shareSessionStorage(context, role.session);
      profile.session = role.session;
    }

    const page = await context.newPage();
    try {
      const keepSession = async (): Promise<void> => {
        role.session = await captureSession(page);
        profile.session = role.session;
        await shareSessionStorage(context, role.session);
      };
      const visit = { page, config: this.config, section, role, url, signal, keepSession };
      return await abortable(signInOnTab(visit), signal);
    } finally {
      await within(
        CLOSE_DEADLINE,
        page.close().catch(() => {}),
      );
    }
  }
}
