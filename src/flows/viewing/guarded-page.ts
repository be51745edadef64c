import { asksToSignIn } from '../../browser/auth/sign-in-page.ts';
import { Browsers, type Visitor } from '../../browser/browsers.ts';
import { type PageLoad, recordLoad } from '../../browser/gate/page-load.ts';
import { errorCodeIn, obstacleToOpening } from '../../browser/page/navigation.ts';
import type { Visit } from '../../browser/visit.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { Interruption } from '../context.ts';

const LOAD_TIMEOUT = 10_000;

/** A tab in which writes are blocked. It caches each page's first load, so that a load never repeats its writes. */
export class GuardedPage implements AsyncDisposable {
  visit?: Visit;
  readonly #browsers: Browsers;
  /** The requests and responses of each page's first load, keyed by URL, login session and device. */
  readonly #firstLoads = new Map<string, PageLoad>();
  #device?: string;

  constructor(
    private readonly context: DriverContext,
    private readonly signal: AbortSignal,
  ) {
    this.#browsers = new Browsers(context);
  }

  /**
   * Opens `url` in a new tab, and signs in again once if the session has ended. Returns the browser's error code if the
   * page does not open. Throws an `Interruption` for an outage, or if the role cannot sign in.
   */
  async open(visitor: Visitor, url: string): Promise<string | undefined> {
    const { context, signal } = this;
    const { role, target } = visitor;
    this.#device = target.device;
    for (const isRetry of [false, true]) {
      await this.close();
      if (isRetry) await this.#browsers.signIn(visitor, url, signal, { discardSession: true });
      const obstacle = await this.#browsers.ensureSignedIn(visitor, url, signal);
      if (obstacle?.kind === 'signed-out') continue;
      if (obstacle) throw new Interruption(obstacle);

      this.visit = await this.#browsers.visit({ role, target, policy: 'look', signal });
      const error = await this.load(this.visit, url);
      if (error || !(await this.#isSignedOut(this.visit, url))) return error;
    }
    throw new Interruption({ kind: 'signed-out', landedOn: url.slice(context.config.appUrl.length) });
  }

  /** Loads `url` in the open tab, and leaves it with every write blocked. Returns the error code if it does not open. */
  async load(visit: Visit, url: string): Promise<string | undefined> {
    const { config } = this.context;
    // The key includes the role and its session, since responses cached for one login are not valid for another.
    const key = JSON.stringify([url, visit.role.account.role, visit.role.generation, this.#device]);
    const earlier = this.#firstLoads.get(key);
    try {
      const error = await visit.goto(url, { earlier }).catch((thrown: unknown) => this.#whyNotOpen(thrown, url));
      if (error) return error;
      await visit.settle({ atMost: config.settle + LOAD_TIMEOUT });
      if (!earlier) this.#firstLoads.set(key, await recordLoad(visit.tab.requests, config));
      return undefined;
    } finally {
      // Until something is pressed, the page may go on reading, as one does that fetches its data from a timer.
      await this.beforePress(visit, { onlyShows: true });
    }
  }

  async beforePress({ guard, tab }: Visit, { onlyShows }: { onlyShows: boolean }): Promise<void> {
    const loadedUrls = [...this.#firstLoads.values()].flatMap(({ urls }) => urls);
    if (guard) await tab.answered(guard.beforePress({ onlyShows, loadedUrls }), this.signal);
  }

  forgetLoads(): void {
    this.#firstLoads.clear();
  }

  async close(): Promise<void> {
    await using visit = this.visit;
    this.visit = undefined;
    // Hand the session back to the store, since the server may have rotated its token.
    const looksSignedOut = (): Promise<boolean> | false =>
      visit !== undefined && this.#isSignedOut(visit, this.context.config.appUrl).catch(() => false);
    await visit?.returnSession({ looksSignedOut });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
    await this.#browsers[Symbol.asyncDispose]();
  }

  async #isSignedOut({ tab, role }: Visit, url: string): Promise<boolean> {
    return (
      role.account.role !== '' && tab.answered(asksToSignIn(tab.page, role, this.context.config, url), this.signal)
    );
  }

  #whyNotOpen(error: unknown, url: string): string | undefined {
    if (isBug(error) || this.signal.aborted || this.visit?.tab.isGone) throw error;
    const message = messageOf(error);
    const obstacle = obstacleToOpening(message, new URL(url).pathname, this.context.config);
    if (obstacle) throw new Interruption(obstacle);
    // Chrome fails the navigation for an HTTP error with no body. The caller reports that HTTP status instead.
    return /ERR_HTTP_RESPONSE_CODE_FAILURE/.test(message) ? undefined : errorCodeIn(message);
  }
}
