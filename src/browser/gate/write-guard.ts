import type { BrowserContext, Frame, Request, Worker } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { within } from '../../system/waiting.ts';
import type { PageSettings } from '../page/page-log.ts';
import { sentOf } from '../page/requests.ts';
import type { Tab } from '../page/tab.ts';
import { classifyRequest, isBeacon } from './classify.ts';
import { gateContext } from './gate.ts';
import { preventHiddenRequests } from './hidden-requests.ts';
import { afterPress, isPrefetch, type Pressed, whileLoading } from './looking.ts';
import type { PageLoad } from './page-load.ts';
import { type Gate, type GatedRequest, type GateVerdict, headerList, type Rule } from './rules.ts';
import { sandboxRefusal } from './sandbox.ts';

const END_TIMEOUT = 2000;

/**
 * Keeps the pages of a browser context from changing the app's data. A write request is held (left pending), because an
 * error response would make the page fail in ways that it normally never does.
 */
export class WriteGuard implements AsyncDisposable {
  /** Requests held since the latest load or press that the page may be waiting for, such as `POST /orders`. */
  readonly blocked = new Set<string>();
  /** The HTTP requests among `blocked`, in full. */
  readonly blockedRequests: GatedRequest[] = [];
  /** Every request that was held since the latest load or press, including prefetches and telemetry. */
  readonly held = new Set<string>();
  #rule: Rule = () => ({ kind: 'hold' });
  #isLoading = false;
  #isStopped = false;
  #tab?: Tab;
  #gate?: Gate;

  private constructor(private readonly config: Config) {}

  /** Installs a guard on the browser context, which must run no service workers and have no pages yet. */
  static async over(context: BrowserContext, { config, sandbox }: PageSettings): Promise<WriteGuard> {
    const guard = new WriteGuard(config);
    await context.addInitScript(withoutSharedWorkers);
    await context.addInitScript(withoutClipboard);
    const rules: Rule[] = [await preventHiddenRequests(context), (request) => guard.#judge(request)];
    guard.#gate = await gateContext(context, rules, { keepsCache: config.endpoints.length === 0 });
    context.on('requestfailed', (request) => guard.#onGivenUp(request));
    context.on('page', (page) => page.on('worker', (worker) => guard.#isLoading || silence(worker)));
    const mayConnect = ({ href }: URL): boolean => !sandboxRefusal(href, sandbox);
    await context.routeWebSocket(mayConnect, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((message) => {
        if (guard.#isLoading) return server.send(message);
        for (const names of [guard.held, guard.blocked]) names.add('a WebSocket message');
      });
    });
    return guard;
  }

  /**
   * Call this before the tab opens `url`. `earlier` holds the requests from that page's first load, if any.
   * `isPageStopped` says that the tab's present page can run no more scripts.
   */
  async beforeLoad(tab: Tab, url: string, earlier?: PageLoad, isPageStopped = false): Promise<void> {
    if (this.#tab && !isPageStopped) {
      // Leave the current page first, so that its unload requests are not attributed to the next page.
      await this[Symbol.asyncDispose]();
      await tab.page.goto('about:blank');
    }
    this.#tab = tab;
    this.#isStopped = false;
    this.#begin(whileLoading(url, earlier, this.config), { isLoading: true });
  }

  /** Call this before each button press, and after loading a page that will stay open. */
  async beforePress(pressed: Pressed): Promise<void> {
    this.#begin(afterPress(pressed, this.config), { isLoading: false });
    await Promise.all(this.#tab?.page.workers().map(silence) ?? []);
  }

  /** Call this before closing the page. Otherwise Chrome may send the held requests and the page's unload requests. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#begin(() => ({ kind: 'abort' }), { isLoading: false });
    const tab = this.#isStopped ? undefined : this.#tab;
    this.#isStopped = true;
    const stop = (frame: Frame): Promise<void> | undefined =>
      frame.parentFrame() ? frame.evaluate(withoutSending) : tab?.call(withoutSending);
    await within(END_TIMEOUT, Promise.allSettled(tab?.page.frames().map(stop) ?? []));
    await within(END_TIMEOUT, Promise.resolve(this.#gate?.[Symbol.asyncDispose]()));
  }

  #begin(rule: Rule, { isLoading }: { isLoading: boolean }): void {
    this.#rule = rule;
    this.#isLoading = isLoading;
    this.blocked.clear();
    this.held.clear();
    this.blockedRequests.length = 0;
  }

  async #judge(request: GatedRequest): Promise<GateVerdict | undefined> {
    const verdict = await this.#rule(request);
    if (verdict?.kind !== 'hold') return verdict;
    const name = nameOfRequest(request, this.config);
    // No page can wait for a beacon.
    if (!isBeacon(request)) this.held.add(name);
    this.#tab?.network.stopWaitingFor(request);
    if (isPrefetch(request) || classifyRequest(request, this.config) === 'report') return verdict;
    // A rule may run twice for one request.
    const isKnown = this.blockedRequests.some(
      ({ url, body }) => url === request.url && (body ?? '') === (request.body ?? ''),
    );
    if (!isKnown) this.blockedRequests.push(request);
    this.blocked.add(name);
    return verdict;
  }

  /** Records a request that the page cancelled before it was intercepted, if the rules would have held it. */
  #onGivenUp(request: Request): void {
    if (this.#isLoading || request.isNavigationRequest() || !request.url().startsWith('http')) return;
    const isRedirect = request.redirectedFrom() !== null;
    this.#judge({ ...sentOf(request), headers: headerList(request.headers()), isRedirect }).catch(() => {});
  }
}

/** A request's name for messages, such as `GET /lang?to=…`. Query values are left out, as they may be secret. */
export function nameOfRequest({ method, url }: GatedRequest, { appUrl }: Config): string {
  const { origin, pathname, searchParams } = new URL(url);
  const address = origin === new URL(appUrl).origin ? pathname : origin + pathname;
  const [first] = searchParams.keys();
  return `${method} ${address}${first === undefined ? '' : `?${first}=…`}`;
}

/** Disables `WebSocket.send` in a worker, since Playwright's routes do not see a worker's WebSockets. */
function silence(worker: Worker): Promise<unknown> {
  return worker.evaluate('WebSocket.prototype.send = () => {}; 0').catch(() => {});
}

// Runs inside the page.
function withoutSending(): void {
  Object.assign(window, { fetch: () => new Promise(() => {}) });
  navigator.sendBeacon = () => true;
  XMLHttpRequest.prototype.send = () => {};
}

// Runs inside the page. Stubs `SharedWorker`, whose requests cannot be intercepted.
function withoutSharedWorkers(): void {
  class Idle extends EventTarget {
    port = new MessageChannel().port1;
  }
  Object.assign(window, { SharedWorker: Idle });
}

// Runs inside the page. Stubs the clipboard, to protect the user's own and to avoid permission errors in the page.
function withoutClipboard(): void {
  const nothing = async (): Promise<void> => {};
  Object.assign(navigator.clipboard ?? {}, {
    write: nothing,
    writeText: nothing,
    read: async () => [],
    readText: async () => '',
  });
}
