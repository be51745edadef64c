// Runs a page's timers five seconds ahead, so that a late fault shows without the wait.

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

/** How far a page's timers are run ahead. */
export const LOOK_AHEAD = 5000;
/** A page that has sent the same request this often is polling, and its next round would show nothing new. */
const MAX_REPEATS = 3;
/** For the browser to report a request or a navigation that the page says it has begun. */
const REPORT_TIMEOUT = 500;
/** For the page that a timed redirect leads to. It is opened only to see whether it is the sign-in. */
const REDIRECT_TIMEOUT = 3000;
/** A page that answers nothing for this long after a write was held has sent that write synchronously. */
const BLOCKED_AFTER = 3000;
const POLL = 5;

/** Whether the page had a timer that was soon due when it settled. If not, there is nothing to look ahead to. */
export function hasTimersAhead({ nextTimerAt }: SettledPage): boolean {
  return nextTimerAt <= Date.now() + LOOK_AHEAD;
}

/** One look ahead in one tab. The page's writes are held from `run` until `release`. */
export class LookAhead implements AsyncDisposable {
  /** Each such as `POST /orders`. */
  readonly heldWrites = new Set<string>();
  readonly #settled: SettledPage;
  #gate?: LiftableGate;
  #phase: 'holding' | 'released' | 'over' = 'holding';
  /** The page's latest request will get no answer, or should not be repeated. So its timeout or next round must not run. */
  #mustCancel = false;
  #requestsSeen = 0;
  readonly #refusedUrls: string[] = [];
  readonly #repeats = new Map<string, number>();

  constructor(
    private readonly tab: Tab,
    private readonly config: Config,
    private readonly signal: AbortSignal,
    /** The signatures of the writes that are let through, each once. */
    private readonly resent: Set<string>,
  ) {
    this.#settled = tab.lastSettled;
  }

  /** Whether the page has begun to load another document since it last settled. */
  get hasLeft(): boolean {
    return this.#settled.rollBackLog !== undefined;
  }

  /** Where the page tried to go, if it was not allowed to: another site, an action, or the target of a form. */
  get refusedUrl(): string | undefined {
    return this.#refusedUrls.find((url) => url === this.tab.requestedUrl);
  }

  async run(): Promise<void> {
    const { tab, signal } = this;
    const rules = [(request: GatedRequest) => this.#judge(request)];
    // A tab's own session does not see the requests that a service worker answers.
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
    // What goes wrong on the next page is not this page's fault.
    this.#settled.rollBackLog?.();
    await tab.settle(signal, { atLeast: 0, atMost: REDIRECT_TIMEOUT });
  }

  /** Lets the page write again, for a tab that stays in use. What is already held stays held. */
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
      // The clock never jumps while the page waits for an answer, so no timeout fires early.
      const isAnswered = await this.#until(() => this.hasLeft || !tab.awaitsAnswer, endsAt - Date.now());
      if (this.hasLeft) return;
      if (this.#mustCancel) await this.#inPage('cancelLatest');
      this.#mustCancel = false;
      if (!isAnswered) return;

      const { pause = 'leaving', requests = 0 } = (await this.#inPage('runAhead')) ?? {};
      if (pause === 'leaving') return void (await this.#until(() => this.hasLeft, REPORT_TIMEOUT));
      await this.#until(() => this.#requestsSeen + unreported >= requests, REPORT_TIMEOUT);
      // A request for a `data:` address, for one, is never reported.
      unreported = requests - this.#requestsSeen;
      if ((pause === 'done' && !tab.awaitsAnswer) || Date.now() > endsAt + LOOK_AHEAD) return;
    }
  }

  /** Undefined if the document is replaced meanwhile. */
  async #inPage<Name extends keyof Timers>(
    name: Name,
    ...args: Parameters<Timers[Name]>
  ): Promise<Awaited<ReturnType<Timers[Name]>> | undefined> {
    const { tab, signal } = this;
    const call = tab.evaluate<Awaited<ReturnType<Timers[Name]>>>(`${ACTIVITY}?.timers.${name}(${args})`);
    // A tab that is waiting for its next document answers no call.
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

  /** Holding a synchronous request freezes the page. Once that is aborted, the page is judged no further, as if it had left. */
  async #giveUpIfBlocked(): Promise<void> {
    const rollBackLog = this.tab.log.checkpoint();
    if (await within(BLOCKED_AFTER, this.tab.evaluate('true'))) return;
    this.#settled.rollBackLog ??= rollBackLog;
    if (this.#phase === 'holding') await this[Symbol.asyncDispose]();
  }
}
