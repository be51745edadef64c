// Keeps a job from hanging in the runner's own browser, and distinguishes browser failures from bugs in the runner.

import type { Config } from '../../config/resolve.ts';
import type { Job } from '../../results/job.ts';
import type { Outcome } from '../../results/outcome.ts';
import { skipped } from '../../results/outcome.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { sleep, within } from '../../system/waiting.ts';
import { BrowserError } from '../browser-error.ts';
import { browserLabel } from '../engines/browser-names.ts';
import { InPageError, type Tab } from './tab.ts';

const PING_EVERY = 500;
/** A ping slower than this many milliseconds means that the page froze, or that Chrome is getting no CPU. */
const STALL = 2000;

/** Runs `work` until it ends, the tab hangs, or `timeout` has passed. */
export async function watched(
  tab: Tab,
  { deadline }: Config,
  timeout: number,
  interrupt: AbortSignal,
  work: (signal: AbortSignal) => Promise<Outcome>,
): Promise<{ outcome: Outcome; isResponsive: boolean }> {
  const over = new AbortController();
  const signal = AbortSignal.any([interrupt, over.signal]);
  const watchdog = new Watchdog(tab, Math.min(15_000, Math.max(deadline, 3000)), signal);
  const hung = watchdog.hung.then(() => browserDown(`The tab hung on ${new URL(tab.page.url()).pathname}.`));
  try {
    const outcome = await within(timeout, Promise.race([work(signal), hung]));
    if (!outcome)
      return { outcome: skipped('timeout', 'The page stopped responding during its checks.'), isResponsive: false };
    const isResponsive = outcome.kind !== 'incident' && !tab.isNavigating;
    const wasStalled = watchdog.hasStalled;
    if (outcome.kind === 'checked') return { outcome: { ...outcome, wasStalled }, isResponsive };
    const mayBeOutage = outcome.kind === 'skipped' && wasStalled;
    return { outcome: mayBeOutage ? { ...outcome, mayBeOutage } : outcome, isResponsive };
  } catch (error) {
    throw tab.isGone && !isBug(error) ? new BrowserError(messageOf(error)) : error;
  } finally {
    over.abort();
  }
}

/** Turns an error during a job's attempt into an outcome. Errors not from the browser are bugs, and are rethrown. */
export function outcomeOfError(error: unknown, { subject: { name: route }, browser }: Job): Outcome {
  const [cause = ''] = messageOf(error).split('\n');
  if (error instanceof InPageError) return skipped('unverified', `The runner's script threw in the page: ${cause}`);
  // Playwright begins each of its messages with the call that failed, such as `page.goto:` or `newPage:`.
  const isFromBrowser = error instanceof BrowserError || (!isBug(error) && /^(\w+\.\w+|[a-z]\w+): /.test(cause));
  if (isFromBrowser)
    return browserDown(`${browserLabel(browser)} lost the tab of ${route}: ${cause.replace(/\.?$/, '.')}`);
  throw error;
}

function browserDown(detail: string): Outcome {
  return { kind: 'incident', cause: 'browser-down', detail };
}

/** Pings a tab while a route is being checked, to detect that the page hangs or froze for a while. */
export class Watchdog {
  /** Resolves if the page stops responding to pings. Waiting for a slow navigation does not count. */
  readonly hung: Promise<void>;
  #longestPing = 0;
  #pingSentAt?: number;

  constructor(tab: Tab, timeout: number, signal: AbortSignal) {
    this.hung = this.#watch(tab, timeout, signal);
  }

  get hasStalled(): boolean {
    return Math.max(this.#longestPing, Date.now() - (this.#pingSentAt ?? Date.now())) > STALL;
  }

  async #watch(tab: Tab, timeout: number, signal: AbortSignal): Promise<void> {
    while (true) {
      await sleep(PING_EVERY, signal);
      if (tab.isNavigating) continue;
      const sentAt = Date.now();
      this.#pingSentAt = sentAt;
      const ping = tab.evaluate('1').catch(() => 1);
      // If the runner itself was stalled, its timer may fire just before the answer arrives. So it waits once more.
      if (!(await within(timeout, ping)) && !tab.isNavigating && !(await within(2 * PING_EVERY, ping))) return;
      this.#longestPing = Math.max(this.#longestPing, Date.now() - sentAt);
      this.#pingSentAt = undefined;
    }
  }
}
