import type { BrowserContext, Page, Request } from 'playwright-core';
import { classifyRequest, isBeacon } from '../../browser/gate/classify.ts';
import type { Sent } from '../../browser/gate/rules.ts';
import { sentOf } from '../../browser/page/requests.ts';
import type { AppAddress } from '../../config/app-address.ts';
import type { Step } from '../files/steps.ts';

/** Tracks which step sent each write (a request that may change data). What a page sends as it loads belongs to no step. */
export class Writes {
  /** The step that new write requests are attributed to: the latest action on this page. */
  step?: Step;
  /** Each step's writes, such as `POST /orders`. */
  readonly sent = new Map<Step, string[]>();
  /** The steps that sent a write with `{unique}` in it. */
  readonly withUnique = new Set<Step>();
  /** The steps that sent `{unique}` over a WebSocket. Such a write cannot be faked. */
  readonly overSockets = new Set<Step>();
  readonly #own = new WeakSet<Request>();
  readonly #unanswered = new Set<Request>();
  /** When the latest write was sent, on the scale of `performance.now()`. */
  lastSentAt?: number;
  /** How many pages have been loaded. */
  pages = 0;
  /** The HTTP status of the latest page. */
  pageStatus = 0;

  constructor(
    context: BrowserContext,
    private readonly app: AppAddress,
    private readonly unique: string,
  ) {
    context.on('request', (request) => this.#onRequest(request));
    const watchSockets = (page: Page): unknown =>
      page.on('websocket', (socket) =>
        socket.on(
          'framesent',
          ({ payload }) => this.step && payload.includes(unique) && this.overSockets.add(this.step),
        ),
      );
    for (const page of context.pages()) watchSockets(page);
    context.on('page', watchSockets);
    context.on('requestfailed', (request) => this.#unanswered.delete(request));
    context.on('response', (response) => {
      const request = response.request();
      this.#unanswered.delete(request);
      if (!isPage(request) || (response.status() >= 300 && response.status() < 400)) return;
      this.pages++;
      this.pageStatus = response.status();
      this.step = undefined;
      this.#unanswered.clear();
    });
  }

  get arePending(): boolean {
    return this.#unanswered.size > 0;
  }

  has(request: Request): boolean {
    return this.#own.has(request);
  }

  /** Whether a request that is sent now is a write of the current step. */
  isWrite(sent: Sent): boolean {
    if (this.step === undefined || isBeacon(sent)) return false;
    const kind = classifyRequest(sent, this.app);
    // A request that looks like analytics still counts as a write if it carries `{unique}`.
    return kind === 'write' || ((kind === 'foreign-post' || kind === 'report') && this.#holdsUnique(sent));
  }

  #holdsUnique({ url, body }: Pick<Sent, 'url' | 'body'>): boolean {
    return `${url}${body}`.includes(this.unique);
  }

  #onRequest(request: Request): void {
    const sent = sentOf(request);
    if (this.step === undefined || !this.isWrite(sent)) return;
    if (this.#holdsUnique(sent)) this.withUnique.add(this.step);
    this.lastSentAt = performance.now();
    this.#own.add(request);
    this.#unanswered.add(request);
    this.sent.getOrInsert(this.step, []).push(`${sent.method} ${new URL(sent.url).pathname}`);
  }
}

export function isPage(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // A popup's first request has no frame yet.
    return true;
  }
}
