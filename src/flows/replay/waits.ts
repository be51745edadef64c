import { ACTIVITY } from '../../browser/page/activity.ts';
import type { Tab } from '../../browser/page/tab.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { sleep } from '../../system/waiting.ts';
import type { FlowContext } from '../context.ts';
import { reasonIn } from './actions/reason.ts';
import type { Tabs } from './tabs.ts';
import type { Writes } from './writes.ts';

export const STEP_TIMEOUT = 5000;
/** Milliseconds of network silence to wait for. Longer where a late request matters, as before `expect: absent`. */
export const QUIET = { afterAction: 20, beforeLeaving: 50, beforeAbsence: 250 };
/** Milliseconds between two polls. The pause grows with the wait, since each poll searches the whole page. */
const POLL = { atLeast: 50, atMost: 250, shareOfWait: 0.3 };
/** Milliseconds for which a page still counts as busy after its latest response, as it may be rendering the data. */
const DRAW_TIME = 1500;
/** How long to wait for requests that only read. A slower one may be a long poll. The next step still waits for its element. */
const READ_TIMEOUT = { afterAction: 3000, onNewPage: 10_000 };
/** Milliseconds to wait before a list is scrolled, which could close a menu that is about to show the element. */
const BEFORE_SEARCH = 400;
/** A field that saves itself does so at most this many milliseconds after the typing. */
const AUTOSAVE_DELAY = 3000;

/** The ways in which a replay waits for the page. Each waits for a condition, not for a fixed time. */
export class Waits {
  constructor(
    private readonly context: FlowContext,
    private readonly tabs: Tabs,
    private readonly writes: Writes,
  ) {}

  /**
   * Polls until `whatIsWrong` returns nothing, or returns its last answer. The timeout is extended while requests are
   * pending. `search` is a slower way to succeed. It is tried once the page has had some time, and again at the end.
   */
  async until(
    timeout: number,
    whatIsWrong: (tab: Tab) => Promise<string | undefined>,
    search?: () => Promise<boolean>,
  ): Promise<string | undefined> {
    const { config, signal } = this.context;
    const start = Date.now();
    let hasSearched = false;
    while (true) {
      const tab = this.tabs.current;
      const late = Date.now() - start - timeout;
      const isBusy = tab.network.isBusy || Date.now() - tab.network.lastActive < Math.min(timeout, DRAW_TIME);
      const wrong = await this.answered(whatIsWrong(tab).catch(asReason));
      if (!wrong) return undefined;
      const isLast = late >= (isBusy ? config.navigationTimeout / 3 : 0);
      const isSearchDue: boolean =
        isLast || (!hasSearched && !tab.network.isBusy && Date.now() - start >= BEFORE_SEARCH);
      if (isSearchDue && (await search?.())) return undefined;
      if (isLast) return wrong;
      hasSearched ||= isSearchDue;
      await sleep(pauseAfter(Date.now() - start, timeout), signal);
    }
  }

  /** Waits until the page has loaded, its writes are answered, and its network has been quiet for `quiet` milliseconds. */
  async forPage(quiet: number, readTimeout = READ_TIMEOUT.afterAction): Promise<void> {
    const { config, signal } = this.context;
    const deadline = Date.now() + config.navigationTimeout;
    const isUnderWay = (): boolean => this.writes.arePending || this.tabs.current.network.isLoading;
    let mustWait = true;
    while (mustWait && Date.now() < deadline) {
      const hasSettled = await this.tabs.current.settle(signal, { atLeast: quiet, atMost: readTimeout + quiet });
      mustWait = !hasSettled && isUnderWay();
    }
  }

  /** Waits for a page to load, then for `flows.waitAfterLoad`: a page that is still starting may lose clicks. */
  async forNewPage(quiet: number): Promise<void> {
    const { waitAfterLoad } = this.context.config.flows;
    await this.forPage(quiet, READ_TIMEOUT.onNewPage);
    if (waitAfterLoad > quiet) await this.forPage(waitAfterLoad);
  }

  /** Waits for all requests, even slow reads. Use it before a check whose result a late response could change. */
  async forAllRequests(quiet: number): Promise<void> {
    const { signal } = this.context;
    await this.tabs.current.settle(signal, { atLeast: quiet });
  }

  /** Waits before a reading that would also be possible on a page that has not been drawn yet. */
  forLateChanges(): Promise<void> {
    return this.forAllRequests(Math.max(QUIET.beforeAbsence, this.context.config.settle));
  }

  /** Waits for the writes of the actions on this page. What the page sends afterwards belongs to no step. */
  async beforeLeaving(): Promise<void> {
    if (this.writes.step !== undefined) await this.forPage(QUIET.beforeLeaving);
    const mayAutosave = this.tabs.current.lastSettled.nextTimerAt < Date.now() + AUTOSAVE_DELAY;
    if (this.writes.step !== undefined && mayAutosave && (await this.forInputTimers(AUTOSAVE_DELAY)))
      await this.forPage(QUIET.beforeLeaving);
    this.writes.step = undefined;
  }

  /** Waits for the page's timers that input has set, if they are due within `span` ms of it. False if there were none. */
  forInputTimers(span: number): Promise<boolean> {
    const ran = this.tabs.current.evaluate<boolean>(`${ACTIVITY}?.timers.untilInputHandled(${span})`);
    // The call fails if a timer makes the page navigate.
    return this.answered(ran.catch(() => true));
  }

  /** Adds a deadline to a call into the page that has none of its own. */
  answered<Value>(call: Promise<Value>): Promise<Value> {
    return this.tabs.current.answered(call, this.context.signal);
  }
}

/** The pause before the next poll. One poll falls on the timeout, so a longer pause does not delay a failure. */
function pauseAfter(waited: number, timeout: number): number {
  const untilTimeout = waited < timeout ? timeout - waited : Infinity;
  return Math.max(POLL.atLeast, Math.min(waited * POLL.shareOfWait, POLL.atMost, untilTimeout));
}

// Turns a failed page read (a navigation just then, or an invalid selector) into a reason, so that polling goes on.
function asReason(error: unknown): string {
  if (isBug(error)) throw error;
  return reasonIn(messageOf(error));
}
