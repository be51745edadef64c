import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page, Request, Response } from '@playwright/test';
import { isGraphQlQuery } from '../../browser/gate/classify.ts';
import { isDataRequest, isOptional, LONG_POLL, matchesAny } from '../../browser/page/requests.ts';
import { isAppUrl } from '../../config/app-address.ts';
import { isPage } from '../../flows/replay/writes.ts';
import type { App } from './options.ts';

/** Milliseconds to wait for each kind of request. One that takes longer is taken for a stream, or has hung. */
const PATIENCE = { write: 60_000, data: 20_000, file: 5000, otherSite: 2000, longPoll: 1000, body: 1000 };
/** Milliseconds after which requests that only read are no longer waited for, since a page may poll for ever. */
const READ_TIMEOUT = { afterAction: 3000, onNewPage: 10_000, beforeAbsence: 20_000 };

const byContext = new WeakMap<BrowserContext, Traffic>();

/** Tracks the requests of a test's pages, so that a step can wait until the app has answered the one before. */
export class Traffic {
  readonly startedAt = Date.now();
  /** The writes that were sent after an action. A page may also send writes as it loads. */
  readonly writesOfActions = new WeakSet<Request>();
  lastWriteAt?: number;
  /** The address that `page.goto` was last given. */
  requestedUrl = '';
  /** The HTTP status of the latest page. */
  pageStatus = 0;
  /** Whether the latest page has yet to be acted on. */
  isPageNew = false;
  readonly #deadlines = new Map<Request, number>();
  #lastActive = 0;
  #hasLoaded = false;

  constructor(
    context: BrowserContext,
    readonly app: App,
  ) {
    byContext.set(context, this);
    context.on('request', (request) => this.#onRequest(request));
    context.on('response', (response) => this.#onResponse(response));
    context.on('requestfinished', (request) => this.#onEnd(request));
    context.on('requestfailed', (request) => this.#onEnd(request));
  }

  /** Waits until every write is answered, and the network has been silent for `quiet` milliseconds. */
  async idle(quiet = 20, readTimeout = READ_TIMEOUT.afterAction): Promise<void> {
    const start = Date.now();
    while (Date.now() - start < PATIENCE.write) {
      await sleep(10);
      const now = Date.now();
      const pending = [...this.#deadlines].flatMap(([request, deadline]) => (deadline > now ? request : []));
      const silence = this.#hasLoaded ? Math.max(quiet, this.app.settle ?? 0) : quiet;
      const limit = this.#hasLoaded ? Math.max(readTimeout, READ_TIMEOUT.onNewPage) : readTimeout;
      if (pending.length === 0 && now - Math.max(start, this.#lastActive) >= silence) break;
      if (now - start > limit + silence && !pending.some((one) => this.writesOfActions.has(one) || isPage(one))) break;
    }
    this.#hasLoaded = false;
  }

  #onRequest(request: Request): void {
    if (isOptional(request) || /eventsource|media/.test(request.resourceType())) return;
    const isWrite = !/^(GET|HEAD|OPTIONS)$/.test(request.method()) && !isGraphQlQuery(request.postData());
    if (isWrite && !this.isPageNew) {
      this.writesOfActions.add(request);
      this.lastWriteAt = Date.now();
    }
    this.#deadlines.set(request, Date.now() + this.#patienceFor(request));
  }

  #patienceFor(request: Request): number {
    const url = request.url();
    if (isPage(request)) return PATIENCE.write;
    if (!isAppUrl(url, this.app)) return isDataRequest(request) ? PATIENCE.otherSite : 0;
    if (matchesAny([LONG_POLL, ...(this.app.longPolls ?? [])], url)) return PATIENCE.longPoll;
    if (this.writesOfActions.has(request)) return PATIENCE.write;
    return isDataRequest(request) || request.resourceType() === 'script' ? PATIENCE.data : PATIENCE.file;
  }

  #onResponse(response: Response): void {
    const [request, status] = [response.request(), response.status()];
    if (isPage(request) && (status < 300 || status >= 400)) {
      // The browser reports no end for the requests of the page that it has left.
      this.#deadlines.clear();
      this.#deadlines.set(request, Date.now() + PATIENCE.file);
      this.pageStatus = status;
      this.isPageNew = true;
      this.#hasLoaded = true;
    } else if (this.#deadlines.has(request) && request.resourceType() !== 'script') {
      this.#deadlines.set(request, Date.now() + PATIENCE.body);
    }
  }

  #onEnd(request: Request): void {
    if (this.#deadlines.delete(request)) this.#lastActive = Date.now();
  }
}

export function trafficOf(page: Page): Traffic {
  const traffic = byContext.get(page.context());
  if (!traffic) throw new Error("Import `test` from this project's support folder, and use its `page`.");
  return traffic;
}

/** Waits for even slow requests. Use it before a check that would also pass on a page that is still loading. */
export async function settled(page: Page): Promise<void> {
  const traffic = trafficOf(page);
  await traffic.idle(Math.max(250, traffic.app.settle ?? 0), READ_TIMEOUT.beforeAbsence);
}
