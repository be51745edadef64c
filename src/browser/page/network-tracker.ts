import type { Page, Request, Response, WebSocket } from 'playwright-core';
import { within } from '../../system/waiting.ts';
import type { Sent } from '../gate/rules.ts';
import { onSharedWorker } from './shared-workers.ts';

type Call = Request | WebSocket;

/** Milliseconds to wait for a request's response, and then for its body. 0 means no wait. */
export interface Timeouts {
  answer(request: Request): number;
  body(response: Response): number;
}

/** `drain` ignores requests that start more than this many ms into its wait, since a polling page never ends. */
const LAST_START = 10_000;
const AFTER_FIRST_MESSAGE = 100;

/** Tracks a tab's pending requests and WebSockets, so that callers can wait for the network to be idle. */
export class NetworkTracker {
  /** The time at which an awaited request or WebSocket last finished. */
  lastActive = 0;
  /** Every request that has had no response yet, whether or not it is still waited for. */
  readonly open = new Set<Request>();
  /** Requests and sockets that have not ended, such as an event stream. */
  readonly #live = new Set<Call>();
  /** Each awaited request or WebSocket, with the time at which waiting for it stops. */
  readonly #deadlines = new Map<Call, number>();
  readonly #unanswered = new Set<Call>();
  /** The script URLs of shared workers. The browser never reports that their requests have finished. */
  readonly #neverEnding = new Set<string>();
  /** Requests that were intercepted and held before the page's `request` event fired, as `POST https://…`. */
  readonly #heldEarly = new Set<string>();
  #lastStart = Number.POSITIVE_INFINITY;
  #change = Promise.withResolvers<void>();

  constructor(page: Page, timeouts: Timeouts) {
    page.on('request', (request) => {
      // After a navigation, the browser sends no more events for the previous document's requests.
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#forgetAll();
      if (this.#heldEarly.delete(`${request.method()} ${request.url()}`) || this.#neverEnding.has(request.url()))
        return;
      this.open.add(request);
      this.#live.add(request);
      this.#start(request, timeouts.answer(request));
    });
    page.on('response', (response) => {
      this.open.delete(response.request());
      this.#answer(response.request(), timeouts.body(response));
    });
    page.on('requestfinished', (request) => this.#end(request));
    page.on('requestfailed', (request) => this.#end(request));
    page.on('websocket', (socket) => {
      this.#live.add(socket);
      socket.on('close', () => this.#end(socket));
    });
    onSharedWorker(page, (url) => {
      this.#neverEnding.add(url);
      for (const call of [...this.#deadlines.keys(), ...this.open]) if (call.url() === url) this.#end(call);
    });
  }

  get isBusy(): boolean {
    return Math.max(0, ...this.#deadlines.values()) > Date.now();
  }

  /** Whether a server or a shared worker could still send data to the page, such as over an event stream. */
  get hasOpenConnection(): boolean {
    return this.#live.size > 0 || this.#neverEnding.size > 0;
  }

  /** Whether the tab is waiting for a document or a script. */
  get isLoading(): boolean {
    const isOfPage = (call: Call): boolean => 'resourceType' in call && /^(document|script)$/.test(call.resourceType());
    return [...this.#deadlines].some(([call, deadline]) => deadline > Date.now() && isOfPage(call));
  }

  reset(): void {
    this.#lastStart = Number.POSITIVE_INFINITY;
    this.lastActive = 0;
    this.#heldEarly.clear();
    this.#forgetAll();
  }

  /** Stops waiting for a request that was intercepted and held, and will therefore never finish. */
  stopWaitingFor({ method, url }: Sent): void {
    const held = [...this.open].filter((request) => request.method() === method && request.url() === url);
    for (const request of held) this.#end(request);
    if (held.length === 0) this.#heldEarly.add(`${method} ${url}`);
  }

  waitForFirstMessage(socket: WebSocket, timeout: number): void {
    this.#start(socket, timeout);
    socket.once('framereceived', () => this.#answer(socket, AFTER_FIRST_MESSAGE));
  }

  /** Waits until the time `earliest`, and for `quiet` ms of idle network. Returns the requests that timed out. */
  async drain(earliest: number, quiet: number, signal: AbortSignal): Promise<Request[]> {
    this.#lastStart = earliest + LAST_START;
    const left = (): number => Math.max(earliest, this.lastActive + quiet, ...this.#deadlines.values()) - Date.now();
    const wake = (): void => this.#announceChange();
    signal.addEventListener('abort', wake);
    while (left() > 0 && !signal.aborted) await within(left(), this.#change.promise);
    signal.removeEventListener('abort', wake);
    this.#lastStart = Number.POSITIVE_INFINITY;
    signal.throwIfAborted();
    const givenUp = [...this.#unanswered].filter((call) => 'resourceType' in call);
    this.#unanswered.clear();
    return givenUp;
  }

  #start(call: Call, timeout: number): void {
    if (timeout === 0 || Date.now() > this.#lastStart) return;
    this.#deadlines.set(call, Date.now() + timeout);
    this.#unanswered.add(call);
  }

  #answer(call: Call, timeoutForRest: number): void {
    if (!this.#unanswered.delete(call)) return;
    if (timeoutForRest === 0) this.#end(call);
    else this.#deadlines.set(call, Date.now() + timeoutForRest);
    this.#announceChange();
  }

  #end(call: Call): void {
    if (this.#deadlines.delete(call)) this.lastActive = Date.now();
    this.#unanswered.delete(call);
    this.#live.delete(call);
    if ('resourceType' in call) this.open.delete(call);
    this.#announceChange();
  }

  #forgetAll(): void {
    this.#deadlines.clear();
    this.#unanswered.clear();
    this.open.clear();
    this.#live.clear();
    this.#announceChange();
  }

  #announceChange(): void {
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }
}
