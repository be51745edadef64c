import type { ConsoleMessage, Request, Response } from 'playwright-core';
import { isAppUrl, siteOf } from '../../config/app-address.ts';
import type { Config } from '../../config/resolve.ts';
import type { Traffic } from '../../results/outcome.ts';
import { dataRequest, fileRequest } from '../../results/traffic.ts';
import { type PageSandbox, sandboxRefusal } from '../gate/sandbox.ts';
import {
  isCallToOtherSite,
  isDataRequest,
  isLongPoll,
  isOptional,
  isPageScript,
  matchesAny,
  retryAfterMs,
  sentOf,
  signatureOf,
} from './requests.ts';

/** The settings that apply to every page of a browser. */
export interface PageSettings {
  config: Config;
  sandbox: PageSandbox;
}

export interface AnsweredDialog {
  /** `alert`, `confirm`, `prompt` or `beforeunload`. */
  type: string;
  message: string;
  accepted: boolean;
}

export interface UncaughtError {
  /** Such as `TypeError: x is not a function`. */
  text: string;
  stack: string;
  /** The class name, such as `Object`, if the thrown value is not an `Error`. */
  className?: string;
}

export interface ConsoleError {
  text: string;
  url: string;
}

export interface RequestError {
  method: string;
  url: string;
  /** How the request failed, such as `answered 500` or `net::ERR_FAILED`. */
  how: string;
  /** The HTTP status, or undefined if there was no response. */
  status?: number;
}

const MAX_LINES = 200;
const MAX_ENTRIES = 1000;
const MAX_TEXT = 20_000;
export const ADDRESS = /\b(?:https?|wss?):\/\/[^\s'")]+/g;
/** Console errors that the browser itself writes about a request. */
export const ABOUT_A_REQUEST =
  /^(Access to \w+ at|WebSocket connection to|Refused to|Loading the \w+|Connecting to|Framing)/;

/** Failed requests are logged separately, and the scripts that a sandboxed frame blocks may be Playwright's own. */
export const NOT_A_PAGE_ERROR = /^(Failed to load resource|Blocked script execution in .* frame is sandboxed)/;

/** The errors, requests and dialogs that the app caused on one page. The page checks decide which are failures. */
export class PageLog {
  readonly uncaughtErrors: UncaughtError[] = [];
  readonly consoleErrors: ConsoleError[] = [];
  readonly requestErrors: RequestError[] = [];
  /** Data requests that failed at a site that is not known to be the app's. */
  readonly otherSiteErrors: RequestError[] = [];
  /** The app's data requests that got no answer in time, and are not known to be long polls. */
  readonly hangingRequests: Request[] = [];
  /** Whether any data request of the app has been answered without an error. */
  hasReceivedData = false;
  readonly traffic: Traffic = { working: [], failed: [] };
  /** The raw log lines, kept as evidence. They include errors from other sites, and are not redacted yet. */
  readonly lines = new Set<string>();
  readonly dialogs: AnsweredDialog[] = [];
  /** The URL paths of the requests that got no response within their timeout. */
  readonly unanswered = new Set<string>();
  // Errors seen so far. Ignored errors have a separate size limit, so that they cannot crowd out a real error.
  readonly #seen = { ignored: new Set<string>(), others: new Set<string>() };
  #hearsConsole = true;
  #isClosed = false;

  constructor(
    private readonly settings: PageSettings,
    private readonly ignore: readonly (string | RegExp)[] = [],
  ) {}

  isIgnored(...texts: string[]): boolean {
    return texts.some((text) => matchesAny(this.ignore, text));
  }

  /** From now on, console errors go only into the raw `lines`, and cannot fail the page. */
  ignoreConsole(): void {
    this.#hearsConsole = false;
  }

  /** From now on, errors of every kind go only into the raw `lines`, and cannot fail the page. */
  close(): void {
    this.#isClosed = true;
  }

  /** Returns a function that removes every error logged after this call, and closes the log. */
  checkpoint(): () => void {
    const lists = [
      this.uncaughtErrors,
      this.consoleErrors,
      this.requestErrors,
      this.otherSiteErrors,
      this.traffic.failed,
    ];
    const lengths = lists.map(({ length }) => length);
    return () => {
      this.close();
      for (const [index, list] of lists.entries()) list.splice(lengths[index] ?? 0);
    };
  }

  note(source: string, text: string): void {
    if (this.lines.size < MAX_LINES) this.lines.add(`${source.padEnd(9)} ${text.slice(0, MAX_TEXT)}`);
  }

  /** Logs an uncaught exception, unless it is from another site's frame. App scripts may be on any host. */
  onUncaught({ name, message, stack = '' }: Error, frameUrls: string[]): void {
    this.note('uncaught', stack || message);
    const [thrownAt] = stack.slice(stack.indexOf('\n') + 1).match(ADDRESS) ?? [];
    const isOfFrame = thrownAt && frameUrls.some((url) => siteOf(url) === siteOf(thrownAt));
    if (isOfFrame && !isAppUrl(thrownAt, this.#config)) return;
    const text = `${name && `${name}: `}${message}`.replace(/^Uncaught /, '').slice(0, MAX_TEXT);
    if (this.#isNew(text, stack)) this.uncaughtErrors.push({ text, stack: stack.slice(0, MAX_TEXT) });
  }

  onThrownObject(className: string, text: string): void {
    this.note('uncaught', text);
    if (this.#isNew(text, '')) this.uncaughtErrors.push({ text: text.slice(0, MAX_TEXT), stack: '', className });
  }

  onConsoleError(entry: ConsoleMessage): void {
    const text = this.#withSandboxCause(entry.text().slice(0, MAX_TEXT));
    const { url } = entry.location();
    this.note('console', `${text} (${url})`);
    const subject = ABOUT_A_REQUEST.test(text) ? text.match(ADDRESS)?.[0] : url;
    const isForeign = subject && /^(http|ws|chrome-extension)/.test(subject) && !isAppUrl(subject, this.#config);
    if (!this.#hearsConsole || isForeign || NOT_A_PAGE_ERROR.test(text)) return;
    if (this.#isNew(`Console error: ${text}`, url)) this.consoleErrors.push({ text, url });
  }

  /** Logs the response for the route's own document. An error status is left for the `status` check to report. */
  onDocument(response: Response, expectStatus?: number): void {
    const status = response.status();
    if (status >= 400) this.note('network', `GET ${response.url()} answered ${status}`);
    this.#addTraffic(response.request(), status === expectStatus ? 200 : status, response);
  }

  onResponse(response: Response): void {
    const request = response.request();
    const status = response.status();
    // A data request that is redirected to an HTML page has most likely hit the sign-in page, so count it as a 401.
    const first = request.redirectedFrom();
    const isSignIn = first && isDataRequest(request) && /html/.test(response.headers()['content-type'] ?? '');
    if (status >= 400) this.onRequestError(request, `answered ${status}`, response);
    else if (this.#matters(request)) this.#addTraffic(isSignIn ? first : request, isSignIn ? 401 : status);
  }

  onRequestError(request: Request, how: string, response?: Response): void {
    const [method, url] = [request.method(), request.url()];
    const refusal = sandboxRefusal(url, this.settings.sandbox);
    this.note('network', `${method} ${url} ${refusal ?? how}`);
    if (refusal) {
      // A request that the sandbox blocked is not added to `traffic`, since it does not indicate an outage.
      const isNew = !isOptional(request) && this.#isNew(`Request failed: ${method} ${url} ${refusal}`, url);
      if (isNew) this.requestErrors.push({ method, url, how: refusal });
      return;
    }
    if (this.#isClosed || /ERR_(ABORTED|BLOCKED_BY_CLIENT)/.test(how)) return;
    if (isCallToOtherSite(request, this.#config) && this.#isNew(`Request failed: ${method} ${url} ${how}`, url))
      this.otherSiteErrors.push({ method, url, how });
    if (!this.#matters(request)) return;
    const message = `Request failed: ${method} ${new URL(url).pathname} ${how}`;
    // The user expects an ignored request to fail, so it is kept out of `traffic`, which is used to detect outages.
    if (!this.isIgnored(message, url)) this.#addTraffic(request, response?.status() ?? 0, response);
    if (this.#isNew(`${message} ${new URL(url).origin}`, url))
      this.requestErrors.push({ method, url, how, status: response?.status() });
  }

  /** Logs a request that got no response within its timeout. */
  onUnanswered(request: Request): void {
    const url = request.url();
    if (isPageScript(request)) {
      this.onRequestError(request, 'net::ERR_TIMED_OUT');
      return;
    }
    if (!this.#matters(request) || this.#isClosed) return;
    this.unanswered.add(new URL(url).pathname);
    // Skip requests from iframes: the browser never reports the end of a request whose frame was removed.
    const isOfPage = isDataRequest(request) && !request.frame().parentFrame();
    if (isOfPage && !isLongPoll(url, this.#config) && !this.isIgnored(url)) this.hangingRequests.push(request);
  }

  /** Removes a request's failure from the log, for a check that reports it with a message of its own. */
  takeRequestError(url: string): RequestError | undefined {
    const index = this.requestErrors.findIndex((error) => error.url === url);
    return index < 0 ? undefined : this.requestErrors.splice(index, 1)[0];
  }

  /** A copy of the exceptions and failed requests so far. */
  copyErrors(): PageLog {
    const copy = new PageLog(this.settings, this.ignore);
    copy.uncaughtErrors.push(...this.uncaughtErrors);
    copy.requestErrors.push(...this.requestErrors);
    return copy;
  }

  get #config(): Config {
    return this.settings.config;
  }

  /** Adds the sandbox's reason to a console error about a WebSocket, which is the only report of its failure. */
  #withSandboxCause(text: string): string {
    const [, socket] = /^WebSocket connection to '(.*?)' failed/.exec(text) ?? [];
    const refusal = socket && sandboxRefusal(socket, this.settings.sandbox);
    return refusal ? `WebSocket connection to '${socket}' ${refusal}` : text;
  }

  #matters(request: Request): boolean {
    return request.url().startsWith('http') && isAppUrl(request.url(), this.#config) && !isOptional(request);
  }

  #addTraffic(request: Request, status: number, response?: Response): void {
    const { working, failed } = this.traffic;
    const url = request.url();
    const asked = isDataRequest(request) ? dataRequest(url, this.#config.appUrl) : fileRequest(url);
    const hasFailed = status === 0 || status >= 400;
    this.hasReceivedData ||= !hasFailed && isDataRequest(request);
    if (!hasFailed && working.length < MAX_ENTRIES) working.push(asked);
    if (!hasFailed || failed.length >= MAX_ENTRIES) return;
    const signature = signatureOf(sentOf(request));
    failed.push({ ...asked, signature, status, retryAfterMs: response && retryAfterMs(response) });
  }

  #isNew(text: string, source: string): boolean {
    const seen = this.#seen[this.isIgnored(text, source) ? 'ignored' : 'others'];
    if (this.#isClosed || seen.has(text) || seen.size >= MAX_ENTRIES) return false;
    seen.add(text);
    return true;
  }
}
