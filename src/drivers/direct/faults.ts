import type { ConsoleMessage, Request } from 'playwright-core';
import { getDomain } from 'tldts';
import type { PageChecks } from '../../config/schema.ts';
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
  readonly #faults: Fault[] = [];
  readonly #site: string;

  constructor(private readonly appUrl: string) {
    this.#site = siteOf(appUrl);
  }

  isOwn(url: string): boolean {
    return url.startsWith(`${this.appUrl}/`) || siteOf(url) === this.#site;
  }

  add(fault: Fault): void {
    if (this.#faults.length < MOST_KEPT) this.#faults.push({ ...fault, message: cut(fault.message, 600) });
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
        message: `Uncaught ${name && `${name}: `}${oneLine(message)}`,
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
    const { origin, pathname } = new URL(url);
    const address = this.appUrl.startsWith(origin) ? pathname : origin + pathname;
    this.add({
      check: 'failedRequests',
      message: `Request failed: ${request.method()} ${address} ${how}`,
      source: url,
    });
  }

  /** Each fault once. Frameworks log what they then throw, and the browser logs a request that it blocks. */
  list(checks: PageChecks, ignore: PageChecks['ignore']): Fault[] {
    const heard = this.#faults.filter(({ check }) => checks[check]);
    const isEcho = ({ check, message }: Fault): boolean =>
      check === 'consoleErrors' && heard.some((other) => other.check !== check && echoes(message, other));
    const isIgnored = ({ message, source = '' }: Fault): boolean =>
      [...checks.ignore, ...ignore].some((pattern) =>
        [message, source].some((text) =>
          typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0,
        ),
      );
    const faults = heard.filter((fault) => !isEcho(fault) && !isIgnored(fault));
    // Requests race each other; the order of the results should not.
    return [...new Map(faults.map((fault) => [fault.message, fault])).values()].sort((a, b) =>
      a.message.localeCompare(b.message),
    );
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
  const thrown = message.replace(/^Uncaught (\w+: )?/, '').slice(0, 100);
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
