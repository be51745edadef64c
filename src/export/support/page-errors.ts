import type { BrowserContext, ConsoleMessage, Page, Request, WebError } from '@playwright/test';
import { ABOUT_A_REQUEST, ADDRESS, NOT_A_PAGE_ERROR } from '../../browser/page/page-log.ts';
import { isOptional, matchesAny } from '../../browser/page/requests.ts';
import { isAppUrl, siteOf } from '../../config/app-address.ts';
import type { PageChecks, Pattern } from './options.ts';
import { settled, type Traffic } from './traffic.ts';

interface PageError {
  check: 'uncaughtErrors' | 'consoleErrors' | 'failedRequests';
  message: string;
  /** An address or a stack. */
  source: string;
}

const byContext = new WeakMap<BrowserContext, PageErrors>();

/** Collects the exceptions, console errors and failed requests of a test's pages. */
export class PageErrors {
  /** Each of these may say that a response with an error status is expected. */
  readonly expected = new Set<(request: Request, status: number) => boolean>();
  found: PageError[] = [];

  constructor(
    context: BrowserContext,
    private readonly traffic: Traffic,
    public checks: PageChecks,
  ) {
    byContext.set(context, this);
    // An app may refuse a form with a 4xx, and the test's assertions say whether it should have.
    this.expected.add((request, status) => status < 500 && traffic.writesOfActions.has(request));
    context.on('weberror', (error) => this.#onUncaught(error));
    context.on('console', (entry) => entry.type() === 'error' && this.#onConsoleError(entry));
    context.on('requestfailed', (request) => this.#onRequestError(request, `${request.failure()?.errorText}`));
    context.on('response', (response) => {
      const [request, status] = [response.request(), response.status()];
      if (status >= 400 && ![...this.expected].some((isExpected) => isExpected(request, status)))
        this.#onRequestError(request, `answered ${status}`);
    });
  }

  /** The errors that fail the test. */
  get messages(): string[] {
    const { ignore = [] } = this.checks;
    const failing = this.found.filter(
      ({ check, message, source }) =>
        this.checks[check] !== false && !matchesAny(ignore, message) && !matchesAny(ignore, source),
    );
    return [...new Set(failing.map(({ message }) => message))];
  }

  #onUncaught(webError: WebError): void {
    const { name, message, stack = '' } = webError.error();
    const [thrownAt] = stack.slice(stack.indexOf('\n') + 1).match(ADDRESS) ?? [];
    const frames = webError.page()?.frames().slice(1) ?? [];
    const isOfFrame = thrownAt && frames.some((frame) => siteOf(frame.url()) === siteOf(thrownAt));
    if (isOfFrame && !isAppUrl(thrownAt, this.traffic.app)) return;
    this.found.push({ check: 'uncaughtErrors', message: `Uncaught ${name && `${name}: `}${message}`, source: stack });
  }

  #onConsoleError(entry: ConsoleMessage): void {
    const [text, { url }] = [entry.text(), entry.location()];
    const subject = ABOUT_A_REQUEST.test(text) ? text.match(ADDRESS)?.[0] : url;
    const isForeign = subject && /^(http|ws|chrome-extension)/.test(subject) && !isAppUrl(subject, this.traffic.app);
    // A mail is shown at a data: address, where the browser reports each picture that may not load.
    const isOfMail = entry.page()?.url().startsWith('data:') && !url.startsWith('http');
    if (isForeign || isOfMail || NOT_A_PAGE_ERROR.test(text)) return;
    this.found.push({ check: 'consoleErrors', message: `Console error: ${text}`, source: url });
  }

  #onRequestError(request: Request, how: string): void {
    const url = request.url();
    const matters = url.startsWith('http') && isAppUrl(url, this.traffic.app) && !isOptional(request);
    // The last of these repeats an error status that came with no body.
    if (!matters || /ABORTED|BLOCKED_BY_CLIENT|RESPONSE_CODE_FAILURE/.test(how)) return;
    if (/csp/i.test(how) && request.frame().url().startsWith('data:')) return;
    const message = `Request failed: ${request.method()} ${new URL(url).pathname} ${how}`;
    this.found.push({ check: 'failedRequests', message, source: url });
  }
}

export function errorsOf(page: Page): PageErrors {
  return byContext.get(page.context()) as PageErrors;
}

/** In this test, an error does not count if its message or its address matches one of the patterns. */
export function ignoreErrors(page: Page, ...patterns: Pattern[]): void {
  const errors = errorsOf(page);
  errors.checks = { ...errors.checks, ignore: [...(errors.checks.ignore ?? []), ...patterns] };
}

/** Turns page checks on or off for this test. */
export function setPageChecks(page: Page, checks: Omit<PageChecks, 'ignore'>): void {
  const errors = errorsOf(page);
  errors.checks = { ...errors.checks, ...checks };
}

/** Drops the errors so far. A sign-in page often has some, such as a 401 from asking who is signed in. */
export function forgetErrors(page: Page): void {
  errorsOf(page).found = [];
}

/** Runs an action that the app is expected to answer with a 4xx. */
export async function refused(page: Page, action: () => Promise<unknown>): Promise<void> {
  const isRefusal = (_: Request, status: number): boolean => status < 500;
  errorsOf(page).expected.add(isRefusal);
  await action();
  await settled(page);
  errorsOf(page).expected.delete(isRefusal);
}
