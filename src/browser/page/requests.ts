// Tells which of a page's requests matter, and how long each is waited for.

import type { Request, Response } from 'playwright-core';
import { isAppUrl } from '../../config/app-address.ts';
import type { Config } from '../../config/resolve.ts';
import { classifyRequest } from '../gate/classify.ts';
import type { Sent } from '../gate/rules.ts';

/** How long an image, a stylesheet or another file is waited for. */
const FILE_TIMEOUT = 5000;
/** A body that takes longer is a stream. */
const BODY_TIMEOUT = 1000;
const LONG_POLL_TIMEOUT = 1000;
const LONG_POLL =
  /[?&](transport=(long-?)?polling|feed=longpoll|watch=(true|1)\b|wait=\d)|\/long[_-]?poll|\/poll(ing)?\/?(\?|$)/i;
/** For data from another site, which may be a hosted API that `appOrigins` does not name yet. */
const OTHER_SITE_TIMEOUT = 2000;
/** A page of a dev server may not start before the first message on its hot-reload socket. */
const HOT_RELOAD_SOCKET = /\b(hmr|hot|_next|_nuxt|sockjs-node)\b/;

export function sentOf(request: Request): Sent {
  return { method: request.method(), url: request.url(), type: typeOf(request), body: request.postData() };
}

/** The same for two requests that ask exactly the same. */
export function signatureOf({ method, url, body }: Sent): string {
  return `${method} ${url} ${Bun.hash(body ?? '')}`;
}

/** Chrome's name for what a request asks for. Firefox calls whatever it has no name for a document. */
function typeOf(request: Request): string {
  if (request.resourceType() !== 'document' || request.isNavigationRequest()) return request.resourceType();
  const { accept, 'sec-websocket-key': socketKey } = request.headers();
  if (socketKey) return 'websocket';
  if (accept === 'text/event-stream') return 'eventsource';
  return request.method() === 'POST' ? 'ping' : 'other';
}

/** A request whose failure no visitor would notice, or which the console reports instead. */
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

/** Scripts of frames are left out, since the browser reports nothing more about one whose frame is removed. */
export function isPageScript(request: Request): boolean {
  return request.resourceType() === 'script' && !request.frame().parentFrame();
}

/** A request that the server keeps open on purpose, until it has news. */
export function isLongPoll(url: string, { longPolls }: Config): boolean {
  return LONG_POLL.test(url) || matchesAny(longPolls, url);
}

/** How long to wait for a request's answer. With 0 it is not waited for. */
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

/** Whether the page may have set a timer that gives up on this request. The requests inside its frames do not count. */
export function mayHaveTimeout(request: Request, config: Config): boolean {
  const frame = request.frame();
  const isOfPage = request.isNavigationRequest() ? !frame.isDetached() : !frame.parentFrame();
  const isNeeded = /^(fetch|xhr|script|stylesheet|font|document)$/.test(typeOf(request)) && !isOptional(request);
  return isOfPage && isNeeded && !isLongPoll(request.url(), config);
}

/** Whether the app's own page asks another site for data. Telemetry does not count. */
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

/** `Retry-After` holds seconds, or a date. */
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
