import type { CDPSession, ConsoleMessage, Page, Request, Response } from 'playwright-core';
import { isAppUrl } from '../../config/app-address.ts';
import { messageOf } from '../../system/errors.ts';
import { abortable, within } from '../../system/waiting.ts';
import { BrowserError } from '../browser-error.ts';
import { placeOf } from './destination.ts';
import { answerDialogs } from './dialogs.ts';
import { loadDocument } from './navigation.ts';
import { NetworkTracker } from './network-tracker.ts';
import { PageLog, type PageSettings } from './page-log.ts';
import { answerTimeout, bodyTimeout, firstMessageTimeout, mayHaveTimeout } from './requests.ts';
import { poll, type SettleOptions, settle } from './settle.ts';
import { parseThrownObject, parseUnparsedScript } from './thrown-objects.ts';

export interface TabOptions {
  /** The caller handles dialogs and popups. Otherwise they are dismissed. */
  isAttended?: boolean;
  /** Also wait for documents, scripts and data from other sites, with the same timeouts as for the app's own. */
  waitsForOtherSites?: boolean;
}

/** The state of a page at the moment when it had finished loading and rendering (see `Tab.settle`). */
export interface SettledPage {
  url: string;
  nextTimerAt: number;
  /** Set once the page starts to navigate away. Removes the errors that were logged since the navigation began. */
  rollBackLog?: () => void;
}

/** One of the runner's scripts threw inside the page, for example because the page has replaced a built-in. */
export class InPageError extends Error {}

const HUNG_AFTER = 15_000;
const MAX_DIALOGS = 5;
const MAX_REQUESTS = 5000;

/** A browser tab, with a log of what its page does. Events that are left over from an earlier page stay out of that log. */
export class Tab {
  readonly network: NetworkTracker;
  log: PageLog;
  /** The page's requests since `begin`, up to `MAX_REQUESTS`. */
  readonly requests: Request[] = [];
  /** Whether the page has opened a WebSocket since `begin`. */
  hasSocket = false;
  /** The final URL and response, after redirects, of the document that was opened after `begin`. */
  document?: { url: string; response?: Response };
  /** A copy of the errors logged up to the moment when the tab left the URL that was passed to `begin`. */
  logOnLeaving?: PageLog;
  /** The address of the latest document that the tab has asked for, and its HTTP status once that is known. */
  requestedUrl = '';
  status = 0;
  lastSettled: SettledPage = { url: '', nextTimerAt: Number.POSITIVE_INFINITY };
  #wantedUrl?: URL;
  /** False between `begin` and the new document, and after `end`, when events must not go into any page's log. */
  #isLogging = true;
  readonly #crashed = new AbortController();
  #session?: Promise<CDPSession>;
  /** A navigation that the server has yet to answer. */
  #navigation?: Request;
  #nextNavigation = Promise.withResolvers<void>();
  /** For each request, the log of the page that sent it. */
  #madeBy = new WeakMap<Request, PageLog>();

  constructor(
    readonly page: Page,
    private readonly settings: PageSettings,
    { isAttended, waitsForOtherSites }: TabOptions = {},
  ) {
    const { config } = settings;
    this.log = new PageLog(settings);
    const answer = (request: Request): number =>
      this.#log
        ? answerTimeout(request, config, { isIgnored: this.#log.isIgnored(request.url()), waitsForOtherSites })
        : 0;
    this.network = new NetworkTracker(page, { answer, body: bodyTimeout });
    if (!isAttended) this.#dismissInterruptions();
    const frameUrls = (): string[] =>
      page
        .frames()
        .slice(1)
        .map((frame) => frame.url());
    page.on('crash', () => this.#crashed.abort(new Error('it crashed')));
    page.on('pageerror', (error) => this.#log?.onUncaught(error, frameUrls()));
    page.on('console', (entry) => this.#onConsole(entry));
    page.on('request', (request) => this.#onRequest(request));
    page.on('response', (response) => this.#onResponse(response));
    page.on('requestfailed', (request) => this.#onRequestFailed(request));
    page.on('websocket', (socket) => {
      this.hasSocket = true;
      const isOwn = this.#log && isAppUrl(socket.url(), config) && !this.#log.isIgnored(socket.url());
      if (isOwn) this.network.waitForFirstMessage(socket, firstMessageTimeout(socket.url()));
    });
    page.on('framenavigated', (frame) => {
      if (frame === page.mainFrame()) this.#onNavigated(frame.url());
    });
  }

  get isGone(): boolean {
    return this.#crashed.signal.aborted || this.page.isClosed();
  }

  get isNavigating(): boolean {
    return this.#navigation !== undefined;
  }

  /** Resolves when the tab next asks for a document. */
  get nextNavigation(): Promise<void> {
    return this.#nextNavigation.promise;
  }

  /** Whether the page is still waiting for a response from any site, even past the runner's own timeout. */
  get awaitsAnswer(): boolean {
    const isAwaited = (request: Request): boolean =>
      mayHaveTimeout(request, this.settings.config) && !this.log.isIgnored(request.url());
    return this.network.isBusy || [...this.network.open].some(isAwaited);
  }

  /** Starts a new log, for the page at `url`, which is about to be opened. */
  begin(url: string, ignore?: readonly (string | RegExp)[]): void {
    this.#startLog(ignore);
    this.#wantedUrl = new URL(url);
    this.#isLogging = false;
  }

  /** Forgets the pages so far. Their log gets no more entries, not even for their own requests. */
  forget(): void {
    this.#startLog();
    this.#madeBy = new WeakMap();
    this.requestedUrl = '';
    this.lastSettled = { url: '', nextTimerAt: Number.POSITIVE_INFINITY };
  }

  /** Logs nothing more until the next `begin`. */
  end(): void {
    this.#wantedUrl = undefined;
    this.#isLogging = false;
  }

  /** Loads `url` as a new document, and resolves once that has been parsed. */
  goto(url: string): Promise<void> {
    return loadDocument(this.page, url, this.settings.config.navigationTimeout);
  }

  cdp(): Promise<CDPSession> {
    this.#session ??= this.page.context().newCDPSession(this.page);
    return this.#session;
  }

  /** Evaluates JavaScript in the page, over DevTools if possible. Playwright's `evaluate` injects a slow library. */
  async evaluate<Value>(expression: string, { includeCommandLineAPI = false } = {}): Promise<Value> {
    if (!hasDevTools(this.page)) return this.page.evaluate<Value>(expression).catch(rethrowFromPage);
    const how = { awaitPromise: true, returnByValue: true, userGesture: true, includeCommandLineAPI };
    const answer = this.cdp().then((session) => session.send('Runtime.evaluate', { expression, ...how }));
    const { result, exceptionDetails } = await abortable(answer, this.#crashed.signal);
    if (exceptionDetails) throw new InPageError(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Runs a function in the page. The function can use only its arguments, which must be JSON values. */
  call<Args extends unknown[], Value>(inPage: (...args: Args) => Value, ...args: Args): Promise<Awaited<Value>> {
    return this.evaluate(`(${inPage})(...${JSON.stringify(args)})`);
  }

  /** Awaits a call into the page, and throws if the page hangs. A navigating page gets more time to respond. */
  async answered<Value>(call: Promise<Value>, signal: AbortSignal): Promise<Value> {
    const answer = call.then((value) => ({ value }));
    const wait = (time: number): Promise<{ value: Value } | undefined> => abortable(within(time, answer), signal);
    const done =
      (await wait(HUNG_AFTER)) ?? (await wait(this.isNavigating ? this.settings.config.navigationTimeout : 1000));
    if (!done) throw new BrowserError('it hung');
    return done.value;
  }

  /**
   * Waits until the page has settled: it has loaded, its requests are answered, its scripts have no task left, and its
   * content has stopped changing. Returns false if `atMost` ran out first.
   */
  settle(signal: AbortSignal, options: SettleOptions = {}): Promise<boolean> {
    return settle(this, signal, { ...options, atLeast: options.atLeast ?? this.settings.config.settle });
  }

  /** Polls `find` until it returns a value. Gives up after `quiet` ms of idle network, or after `atMost` ms. */
  until<Found>(
    find: () => Promise<Found>,
    signal: AbortSignal,
    limits: { quiet: number; atMost: number },
  ): Promise<Found | undefined> {
    return poll(find, this.network, signal, limits);
  }

  /** Waits for the pending requests and their follow-up requests, and logs those that time out. */
  async drain(signal: AbortSignal, earliest = Date.now(), quiet = 0): Promise<void> {
    for (const request of await this.network.drain(earliest, quiet, signal)) this.#log?.onUnanswered(request);
  }

  get #log(): PageLog | undefined {
    return this.#isLogging ? this.log : undefined;
  }

  /** Called by `settle` whenever the page's scripts have no task left. */
  onStill(nextTimerAt: number): void {
    this.lastSettled = { url: this.page.url(), nextTimerAt };
  }

  #startLog(ignore?: readonly (string | RegExp)[]): void {
    this.log = new PageLog(this.settings, ignore);
    this.network.reset();
    this.requests.length = 0;
    this.hasSocket = false;
    this.document = undefined;
    this.logOnLeaving = undefined;
    this.status = 0;
  }

  #dismissInterruptions(): void {
    this.page.on('popup', (popup) => popup.close().catch(() => {}));
    answerDialogs(this.page, (dialog) => {
      const dialogs = this.#log?.dialogs;
      if (dialogs && dialogs.length < MAX_DIALOGS) dialogs.push(dialog);
    });
  }

  #onNavigated(url: string): void {
    const wanted = this.#wantedUrl;
    if (!wanted || !this.document?.response) return;
    this.#isLogging = true;
    if (placeOf(URL.parse(url) ?? wanted, false) !== placeOf(wanted, false))
      this.logOnLeaving ??= this.log.copyErrors();
  }

  #onConsole(entry: ConsoleMessage): void {
    const thrown = entry.type() === 'debug' && parseThrownObject(entry.text());
    if (thrown) this.#log?.onThrownObject(...thrown);
    const unparsed = entry.type() === 'debug' && parseUnparsedScript(entry.text());
    if (unparsed) this.#log?.note('script', `A script does not parse at ${unparsed}`);
    if (entry.type() === 'error' || entry.type() === 'assert') this.#log?.onConsoleError(entry);
  }

  #onRequest(request: Request): void {
    if (request.isNavigationRequest() && request.frame() === this.page.mainFrame()) {
      this.#navigation = request;
      this.requestedUrl = request.url();
      this.lastSettled.rollBackLog ??= this.log.checkpoint();
      this.#nextNavigation.resolve();
      this.#nextNavigation = Promise.withResolvers();
      if (!this.#isLogging) this.document = { url: request.url() };
    }
    if (!this.#log) return;
    this.#madeBy.set(request, this.#log);
    if (this.requests.length < MAX_REQUESTS) this.requests.push(request);
  }

  #onResponse(response: Response): void {
    const request = response.request();
    if (request === this.#navigation) {
      this.#navigation = undefined;
      this.status = response.status();
      if (this.document && !this.#isLogging) this.document.response = response;
    }
    this.#madeBy.get(request)?.onResponse(response);
    // Some requests fire `requestfailed` after an error status. Forget the request, so that it is logged once.
    if (response.status() >= 400) this.#madeBy.delete(request);
  }

  #onRequestFailed(request: Request): void {
    if (request === this.#navigation) this.#navigation = undefined;
    this.#madeBy.get(request)?.onRequestError(request, request.failure()?.errorText ?? 'failed');
  }
}

/** Whether the page supports the DevTools protocol, and so `Tab.cdp`. Firefox does not. */
export function hasDevTools(page: Page): boolean {
  return page.context().browser()?.browserType().name() !== 'firefox';
}

function rethrowFromPage(error: unknown): never {
  const isOfBrowser = /Protocol error|context was destroyed|has been closed|frame was detached/i.test(messageOf(error));
  throw isOfBrowser ? error : new InPageError(messageOf(error).replace(/^[\w.]*evaluate: /, ''));
}
