import type { ConsoleMessage, Request } from 'playwright-core';
import { getDomain } from 'tldts';
import type { PageChecks } from '../../config/schema.ts';
import { smellsOfOutage } from '../../results/classify.ts';
import type { Suspicion } from '../../results/driver.ts';
import { cut, oneLine } from '../../results/wording.ts';

export type Check = Exclude<keyof PageChecks, 'ignore' | 'status'>;

export interface Fault {
  check: Check;
  message: string;
  /** What `ignore` also sees: the full address, or the stack. */
  source?: string;
}

const MOST_KEPT = 200;
const ADDRESS = /\b(?:https?|wss?):\/\/[^\s'")]+/g;
/** The browser's own words about a request. A request of the app's is reported as such. */
const ABOUT_A_REQUEST = /^(Access to \w+ at|WebSocket connection to|Refused to|Loading the \w+|Connecting to|Framing)/;

/** What went wrong on one page, as far as it is the app's doing. */
export class Faults {
  /** Everything that was heard, the overlooked too. */
  readonly evidence: string[] = [];
  /** Why the page's failures may be none of its own making, whatever is checked or ignored. */
  suspicion?: Suspicion;
  // Apart, so that no flood of ignored noise leaves a real fault without room.
  readonly #counted = new Map<string, Fault>();
  readonly #ignored = new Map<string, Fault>();
  readonly #site: string;

  constructor(
    private readonly appUrl: string,
    private readonly checks: PageChecks,
  ) {
    this.#site = siteOf(appUrl);
  }

  isOwn(url: string): boolean {
    return url.startsWith(`${this.appUrl}/`) || siteOf(url) === this.#site;
  }

  add(fault: Fault): void {
    if (!this.checks[fault.check]) return;
    const message = cut(fault.message, 600);
    const matches = (pattern: string | RegExp): boolean =>
      [message, fault.source ?? ''].some((text) =>
        typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0,
      );
    const kept = this.checks.ignore.some(matches) ? this.#ignored : this.#counted;
    if (kept.size < MOST_KEPT) kept.set(message, { ...fault, message });
  }

  note(line: string): void {
    if (this.evidence.length < MOST_KEPT) this.evidence.push(cut(line, 2000));
  }

  /** `frames` are the page's own. The app's scripts may live on any site, so only a foreign frame's are excused. */
  onUncaught({ name, message, stack = '' }: Error, frames: string[]): void {
    this.note(`uncaught  ${stack || message}`);
    const [thrownAt] = stack.slice(stack.indexOf('\n') + 1).match(ADDRESS) ?? [];
    const isForeign = thrownAt && !this.isOwn(thrownAt) && frames.some((url) => siteOf(url) === siteOf(thrownAt));
    if (!isForeign)
      this.add({
        check: 'uncaughtErrors',
        message: `Uncaught ${name && `${name}: `}${oneLine(message)}`.replace(/^Uncaught (?=Uncaught)/, ''),
        source: stack,
      });
  }

  onConsole(entry: ConsoleMessage): void {
    if (entry.type() !== 'error' && entry.type() !== 'assert') return;
    const text = entry.text();
    const { url } = entry.location();
    this.note(`console   ${text} (${url})`);
    const subject = ABOUT_A_REQUEST.test(text) ? text.match(ADDRESS)?.[0] : url;
    const isForeign = subject && /^(http|ws|chrome-extension)/.test(subject) && !this.isOwn(subject);
    if (isForeign || text.startsWith('Failed to load resource')) return;
    this.add({ check: 'consoleErrors', message: `Console error: ${readable(text)}`, source: url });
  }

  onFailedRequest(request: Request, how: string): void {
    const url = request.url();
    this.note(`network   ${request.method()} ${url} ${how}`);
    if (!this.isOwn(url) || isOptional(request) || /ERR_(ABORTED|BLOCKED_BY_CLIENT)/.test(how)) return;
    if (smellsOfOutage(how)) this.suspicion = how.endsWith(' 401') ? (this.suspicion ?? 'sign-out') : 'outage';
    const { origin, pathname } = new URL(url);
    const address = this.appUrl.startsWith(origin) ? pathname : origin + pathname;
    this.add({
      check: 'failedRequests',
      message: `Request failed: ${request.method()} ${address} ${how}`,
      source: url,
    });
  }

  /** Each fault once. Frameworks log what they then throw, and the browser logs a request that it blocks. */
  list(): Fault[] {
    const heard = [...this.#counted.values(), ...this.#ignored.values()];
    const isEcho = ({ check, message }: Fault): boolean =>
      check === 'consoleErrors' && heard.some((other) => other.check !== check && echoes(message, other));
    // Requests race each other; the order of the results should not.
    return [...this.#counted.values()]
      .filter((fault) => !isEcho(fault))
      .sort((a, b) => a.message.localeCompare(b.message));
  }
}

/** A request whose failure no visitor would notice. */
export function isOptional(request: Request): boolean {
  const headers = request.headers();
  const isPrefetch =
    /prefetch/.test(`${headers.purpose}${headers['sec-purpose']}`) || 'next-router-prefetch' in headers;
  return (
    isPrefetch || /^(ping|prefetch|cspreport)/.test(request.resourceType()) || request.url().endsWith('/favicon.ico')
  );
}

function echoes(logged: string, { check, message, source }: Fault): boolean {
  if (check === 'failedRequests') return logged.includes(`'${source}'`);
  const thrown = message.replace(/^Uncaught (\(in promise\) )?(\w+: )?/, '').slice(0, 100);
  return thrown.length > 3 && logged.includes(thrown);
}

// Without its stack, and without the format that React puts first.
function readable(text: string): string {
  return oneLine(text.replace(/^(%[a-zO]\s*)+/, '').replace(/\n\s+at .*/g, ''));
}

/** A site is a registrable domain: the app's API on another port or subdomain is the app's own. */
function siteOf(url: string): string {
  const host = URL.parse(url)?.hostname ?? '';
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}
