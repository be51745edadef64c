// The look-ahead: fast-forwards a page's timers by five seconds, so that delayed errors show without waiting.

import type { Request } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { abortable, sleep, within } from '../../system/waiting.ts';
import { classifyRequest, isBeacon } from '../gate/classify.ts';
import { gateSession } from '../gate/devtools.ts';
import { gateBriefly } from '../gate/gate.ts';
import type { GatedRequest, GateVerdict, LiftableGate } from '../gate/rules.ts';
import { nameOfRequest } from '../gate/write-guard.ts';
import { ACTIVITY } from './activity.ts';
import { isDataRequest, signatureOf } from './requests.ts';
import { hasDevTools, type SettledPage, type Tab } from './tab.ts';
import type { Timers } from './timers.ts';

/** How many milliseconds a page's timers are fast-forwarded. */
export const LOOK_AHEAD = 5000;
/** After this many requests to one URL, the page is assumed to be polling, and the polling timer is cancelled. */
const MAX_REPEATS = 3;
/** How long to wait for the browser to report a request or navigation that the in-page script has seen start. */
const REPORT_TIMEOUT = 500;
/** How long to wait for the page that a timer redirects to. It is loaded only to see if it is the sign-in page. */
const REDIRECT_TIMEOUT = 3000;
/** If a page is unresponsive for this long after an XHR was held, the XHR is assumed to be synchronous. */
const BLOCKED_AFTER = 3000;
const POLL = 5;

/** Whether the settled page has a timer due within `LOOK_AHEAD`. If not, there is nothing to fast-forward. */
export function hasTimersAhead({ nextTimerAt }: SettledPage): boolean {
  return nextTimerAt <= Date.now() + LOOK_AHEAD;
}

/** Fast-forwards the timers of one tab. Requests that may change data are held from `run` until `release`. */
export class LookAhead implements AsyncDisposable {
  /** The names of the write requests that were held, such as `POST /orders`. */
  readonly heldWrites = new Set<string>();
  readonly #settled: SettledPage;
  #gate?: LiftableGate;
  #phase: 'holding' | 'released' | 'over' = 'holding';
  /** Set if the latest request was held or is a poll. Its timeout or repeat timer must then be cancelled. */
  #mustCancel = false;
  #requestsSeen = 0;
  readonly #refusedUrls: string[] = [];
  readonly #repeats = new Map<string, number>();

  constructor(
    private readonly tab: Tab,
    private readonly config: Config,
    private readonly signal: AbortSignal,
    /** The signatures (see `signatureOf`) of the write requests that are allowed through, once each. */
    private readonly resent: Set<string>,
  ) {
    this.#settled = tab.lastSettled;
  }

  /** Whether the page has begun to load another document since it last settled. */
  get hasLeft(): boolean {
    return this.#settled.rollBackLog !== undefined;
  }

  /** The URL of the page's navigation, if it was blocked: another site, a URL such as `/logout`, or a form's target. */
  get refusedUrl(): string | undefined {
    return this.#refusedUrls.find((url) => url === this.tab.requestedUrl);
  }

  async run(): Promise<void> {
    const { tab, signal } = this;
    const rules = [(request: GatedRequest) => this.#judge(request)];
    // A tab's DevTools session does not see the requests that a service worker answers.
    const canUseSession = hasDevTools(tab.page) && tab.page.context().serviceWorkers().length === 0;
    this.#gate = await (canUseSession ? gateSession(await tab.cdp(), rules) : gateBriefly(tab.page.context(), rules));
    const count = (request: Request): void => this.#count(request);
    tab.page.on('request', count);
    tab.log.ignoreConsole();
    try {
      await this.#runTimers();
    } finally {
      tab.page.off('request', count);
    }
    if (!this.hasLeft) return;
    // Drop the errors logged since the navigation began, as they belong to the next page.
    this.#settled.rollBackLog?.();
    await tab.settle(signal, { atLeast: 0, atMost: REDIRECT_TIMEOUT });
  }

  /** Allows write requests again, for a tab that stays in use. Requests that are already held stay held. */
  async release(): Promise<void> {
    this.#phase = 'released';
    if (!this.tab.isNavigating) await this.#inPage('endLookAhead');
  }

  /** Ends the interception, for a tab whose page has been stopped and that will be used again. */
  async lift(): Promise<void> {
    await this.#gate?.lift();
  }

  /** Aborts the held writes. Call it before the page is closed, since Chrome may send them then. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#phase = 'over';
    // A page may throw when its write is aborted, which is not the app's fault.
    this.tab.log.close();
    await this.#gate?.[Symbol.asyncDispose]();
  }

  async #runTimers(): Promise<void> {
    const { tab } = this;
    const endsAt = Date.now() + LOOK_AHEAD;
    if (!this.hasLeft) await this.#inPage('beginLookAhead', LOOK_AHEAD);
    let unreported = 0;
    while (true) {
      // Never advance the clock while a request is pending, or the page's own request timeout would fire early.
      const isAnswered = await this.#until(() => this.hasLeft || !tab.awaitsAnswer, endsAt - Date.now());
      if (this.hasLeft) return;
      if (this.#mustCancel) await this.#inPage('cancelLatest');
      this.#mustCancel = false;
      if (!isAnswered) return;

      const { pause = 'leaving', requests = 0 } = (await this.#inPage('runAhead')) ?? {};
      if (pause === 'leaving') return void (await this.#until(() => this.hasLeft, REPORT_TIMEOUT));
      await this.#until(() => this.#requestsSeen + unreported >= requests, REPORT_TIMEOUT);
      // The browser never reports some requests, such as those for `data:` URLs. Do not wait for them again.
      unreported = requests - this.#requestsSeen;
      if ((pause === 'done' && !tab.awaitsAnswer) || Date.now() > endsAt + LOOK_AHEAD) return;
    }
  }

  /** Calls a method of the page's `Timers`. Returns undefined if the page navigates during the call. */
  async #inPage<Name extends keyof Timers>(
    name: Name,
    ...args: Parameters<Timers[Name]>
  ): Promise<Awaited<ReturnType<Timers[Name]>> | undefined> {
    const { tab, signal } = this;
    const call = tab.evaluate<Awaited<ReturnType<Timers[Name]>>>(`${ACTIVITY}?.timers.${name}(${args})`);
    // A tab that is waiting for its next document does not respond to `evaluate`.
    const answer = Promise.race([call.catch(() => undefined), tab.nextNavigation.then(() => undefined)]);
    return abortable(within(this.config.navigationTimeout, answer), signal);
  }

  async #until(isTrue: () => boolean, timeout: number): Promise<boolean> {
    for (const deadline = Date.now() + timeout; !isTrue() && Date.now() < deadline; ) await sleep(POLL, this.signal);
    return isTrue();
  }

  #count(request: Request): void {
    if (!isDataRequest(request) || request.redirectedFrom() || request.method() === 'OPTIONS') return;
    this.#requestsSeen++;
    const [endpoint = ''] = request.url().split('?');
    const repeats = (this.#repeats.get(endpoint) ?? 0) + 1;
    this.#repeats.set(endpoint, repeats);
    this.#mustCancel ||= repeats >= MAX_REPEATS;
  }

  #judge(request: GatedRequest): GateVerdict | undefined {
    if (this.#phase !== 'holding') return this.#phase === 'over' ? { kind: 'abort' } : undefined;
    const isRead = /^(asset|read)$/.test(classifyRequest(request, this.config));
    if (request.type === 'document') {
      if (isRead && new URL(request.url).origin === new URL(this.config.appUrl).origin) return undefined;
      this.#refusedUrls.push(request.url);
      return { kind: 'abort' };
    }
    if (isRead || this.resent.delete(signatureOf(request))) return undefined;
    // No page waits for a beacon.
    if (isBeacon(request)) return { kind: 'abort' };
    this.heldWrites.add(nameOfRequest(request, this.config));
    this.#mustCancel = true;
    this.tab.network.stopWaitingFor(request);
    if (request.type === 'xhr') this.#giveUpIfBlocked().catch(() => {});
    return { kind: 'hold' };
  }

  /** Aborts a held synchronous XHR, which freezes the page. Later errors are then ignored, as after a navigation. */
  async #giveUpIfBlocked(): Promise<void> {
    const rollBackLog = this.tab.log.checkpoint();
    if (await within(BLOCKED_AFTER, this.tab.evaluate('true'))) return;
    this.#settled.rollBackLog ??= rollBackLog;
    if (this.#phase === 'holding') await this[Symbol.asyncDispose]();
  }
}
