import { sleep, within } from '../../system/waiting.ts';
import type { Tab } from './tab.ts';

const PING_EVERY = 500;
/** No healthy page takes this long over a ping, unless Chrome is getting no CPU. */
const STALL = 2000;

/** Pings a tab while a route is in it, to notice that it hangs, or that it froze for a while. */
export class Watchdog {
  /** Resolves if the page stops answering. Waiting for a slow server is no hang. */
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
      // The second wait is for a runner that was itself held up, and finds its timer and the answer both due.
      if (!(await within(timeout, ping)) && !tab.isNavigating && !(await within(2 * PING_EVERY, ping))) return;
      this.#longestPing = Math.max(this.#longestPing, Date.now() - sentAt);
      this.#pingSentAt = undefined;
    }
  }
}
