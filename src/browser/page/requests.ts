// Tells which of a page's requests matter, and how long each is waited for.

import type { Request, Response } from 'playwright-core';
import { isAppUrl } from '../../config/app-address.ts';
import type { Config } from '../../config/resolve.ts';
import { classifyRequest } from '../gate/classify.ts';
import type { Sent } from '../gate/rules.ts';

/** How many milliseconds to wait for an image, a stylesheet or another static file. */
const FILE_TIMEOUT = 5000;
/** How long to wait for a response body. A body that takes longer is assumed to be a stream. */
const BODY_TIMEOUT = 1000;
const LONG_POLL_TIMEOUT = 1000;
export const LONG_POLL =
  /[?&](transport=(long-?)?polling|feed=longpoll|watch=(true|1)\b|wait=\d)|\/long[_-]?poll|\/poll(ing)?\/?(\?|$)/i;
/** How long to wait for data from another site, which may be a hosted API that is missing from `appOrigins`. */
const OTHER_SITE_TIMEOUT = 2000;
/** Matches a dev server's hot-reload WebSocket. The page may not render before the socket's first message. */
const HOT_RELOAD_SOCKET = /\b(hmr|hot|_next|_nuxt|sockjs-node)\b/;

export function sentOf(request: Request): Sent {
  return { method: request.method(), url: request.url(), type: typeOf(request), body: request.postData() };
}

/** A string that is equal for two requests with the same method, URL and body. */
export function signatureOf({ method, url, body }: Sent): string {
  return `${method} ${url} ${Bun.hash(body ?? '')}`;
}

/** The request's resource type as Chrome names it. Firefox reports every type that it does not know as `document`. */
function typeOf(request: Request): string {
  if (request.resourceType() !== 'document' || request.isNavigationRequest()) return request.resourceType();
  const { accept, 'sec-websocket-key': socketKey } = request.headers();
  if (socketKey) return 'websocket';
  if (accept === 'text/event-stream') return 'eventsource';
  return request.method() === 'POST' ? 'ping' : 'other';
}

/** Whether a failure of the request is invisible to users (prefetch, beacon, favicon) or is a console error anyway. */
export function isOptional(request: Request): boolean {
  const headers = request.headers();
  const isPrefetch =
    /prefetch/.test(`${headers.purpose}${headers['sec-purpose']}`) || 'next-router-prefetch' in headers;
  return (
    isPrefetch || /^(ping|prefetch|cspreport|websocket)/.test(typeOf(request)) || request.url().endsWith('/favicon.ico')
  );
}

export function isDataRequest(request: Request): boolean {
  return /^(fetch|xhr)$/.test(request.resourceType());
}

/** Whether the request is for a script of the top frame. A removed iframe's requests never report their end. */
export function isPageScript(request: Request): boolean {
  return request.resourceType() === 'script' && !request.frame().parentFrame();
}

/** Whether the URL is a long poll: a request that the server deliberately keeps open until it has new data. */
export function isLongPoll(url: string, { longPolls }: Config): boolean {
  return LONG_POLL.test(url) || matchesAny(longPolls, url);
}

/** Milliseconds to wait for the response to this request. 0 means no wait. */
export function answerTimeout(
  request: Request,
  config: Config,
  { isIgnored = false, waitsForOtherSites = false },
): number {
  const { navigationTimeout } = config;
  if (isOptional(request) || /eventsource|media/.test(typeOf(request))) return 0;
  const isNextPage = request.isNavigationRequest() && !request.frame().parentFrame();
  if (!isAppUrl(request.url(), config)) {
    const isPartOfPage = isDataRequest(request) || /^(document|script)$/.test(typeOf(request));
    if (!waitsForOtherSites || !isPartOfPage) return isCallToOtherSite(request, config) ? OTHER_SITE_TIMEOUT : 0;
  }
  // A dev server may have to compile a script or an API route first.
  if (isPageScript(request)) return navigationTimeout;
  if (isIgnored || isLongPoll(request.url(), config)) return LONG_POLL_TIMEOUT;
  return isDataRequest(request) || isNextPage ? navigationTimeout / 3 : FILE_TIMEOUT;
}

/** Whether the page may have set a timeout timer for this request. Requests made inside iframes do not count. */
export function mayHaveTimeout(request: Request, config: Config): boolean {
  const frame = request.frame();
  const isOfPage = request.isNavigationRequest() ? !frame.isDetached() : !frame.parentFrame();
  const isNeeded = /^(fetch|xhr|script|stylesheet|font|document)$/.test(typeOf(request)) && !isOptional(request);
  return isOfPage && isNeeded && !isLongPoll(request.url(), config);
}

/** Whether the request is a fetch or XHR from the app's page to another site. Telemetry does not count. */
export function isCallToOtherSite(request: Request, config: Config): boolean {
  const url = request.url();
  if (!isDataRequest(request) || !url.startsWith('http') || isAppUrl(url, config) || isOptional(request)) return false;
  return isAppUrl(request.frame().url(), config) && classifyRequest(sentOf(request), config) !== 'report';
}

export function bodyTimeout(response: Response): number {
  const isStream = /event-stream|ndjson|x-mixed/.test(response.headers()['content-type'] ?? '');
  if (isStream || response.status() >= 400) return 0;
  return isPageScript(response.request()) ? FILE_TIMEOUT : BODY_TIMEOUT;
}

export function firstMessageTimeout(socketUrl: string): number {
  return HOT_RELOAD_SOCKET.test(new URL(socketUrl).pathname) ? FILE_TIMEOUT : LONG_POLL_TIMEOUT;
}

/** The response's `Retry-After` header in milliseconds. The header holds either seconds or a date. */
export function retryAfterMs(response: Response): number | undefined {
  const header = response.headers()['retry-after']?.trim() ?? '';
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Whether a page or its data could be taken from the browser's cache next time, without asking the server. */
export function isCacheableContent(response: Response): boolean {
  if (!/^(document|fetch|xhr)$/.test(response.request().resourceType())) return false;
  const { 'cache-control': control = '', expires, 'last-modified': lastModified } = response.headers();
  if (/no-store|no-cache/.test(control)) return false;
  if (control.includes('stale-while-revalidate')) return true;
  const [, maxAge] = /max-age=(\d+)/.exec(control) ?? [];
  return maxAge ? Number(maxAge) > 0 : Boolean(expires || lastModified) || [301, 308, 410].includes(response.status());
}

export function matchesAny(patterns: readonly (string | RegExp)[], text: string): boolean {
  return patterns.some((pattern) => (typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0));
}
