import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page, Request, Response } from '@playwright/test';
import { isGraphQlQuery, TELEMETRY_PATH } from '../../browser/gate/classify.ts';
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
  #isPageNew = false;
  readonly #deadlines = new Map<Request, number>();
  readonly #neverEnding = new Set<string>();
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

  /** Waits for the app. What the page writes from now on counts as caused by the test. */
  async beforeAction(): Promise<void> {
    await this.idle();
    this.#isPageNew = false;
  }

  /** Stops waiting for an address whose end the browser does not report, such as a shared worker's script. */
  neverWaitFor(url: string): void {
    this.#neverEnding.add(url);
    for (const request of this.#deadlines.keys()) if (request.url() === url) this.#onEnd(request);
  }

  #onRequest(request: Request): void {
    if (isOptional(request) || /eventsource|media/.test(request.resourceType())) return;
    if (this.#neverEnding.has(request.url())) return;
    if (isWrite(request) && !this.#isPageNew) {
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
      this.#isPageNew = true;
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

/** Waits for even slow requests, and for the page to stop changing. Use it before a check that a loading page would pass. */
export async function settled(page: Page): Promise<void> {
  const traffic = trafficOf(page);
  const quiet = Math.max(250, traffic.app.settle ?? 0);
  await traffic.idle(0, READ_TIMEOUT.beforeAbsence);
  // A busy page may send its next request late. The call fails if the page navigates or closes meanwhile.
  await Promise.all([
    page.evaluate(untilStill, quiet).catch(() => {}),
    traffic.idle(quiet, READ_TIMEOUT.beforeAbsence),
  ]);
  await traffic.idle(20, READ_TIMEOUT.beforeAbsence);
}

// Runs inside the page. It gives up after two seconds, since a page may have a ticking clock.
async function untilStill(quiet: number): Promise<void> {
  const start = performance.now();
  let changedAt = start;
  const observer = new MutationObserver(() => {
    changedAt = performance.now();
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  while (performance.now() < Math.min(changedAt, start + 2000) + quiet)
    await new Promise((next) => setTimeout(next, 25));
  observer.disconnect();
}

function isWrite(request: Request): boolean {
  const isTelemetry = request.method() === 'POST' && TELEMETRY_PATH.test(new URL(request.url()).pathname);
  return !/^(GET|HEAD|OPTIONS)$/.test(request.method()) && !isTelemetry && !isGraphQlQuery(request.postData());
}
