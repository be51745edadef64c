import type { BrowserContext, Request } from 'playwright-core';
import { isOwnUrl, typeOf } from '../../browser/page/requests.ts';
import type { Step } from '../files/steps.ts';

/** A request as both Playwright and the DevTools protocol tell of it. */
export interface Sent {
  method: string;
  url: string;
  /** Such as `fetch` or `ping`, in either case. */
  type: string;
  body?: string | null;
}

const TELEMETRY = /\/(analytics|telemetry|beacon|rum|__nextjs[\w-]*)(\/|$)/i;

/** Knows which requests are a step's own writes. What a page sends as it loads does not count. */
export class Writes {
  /** The step whose action is under way, or was the last one on this page. */
  step?: Step;
  /** By step, each such as `POST /orders`. */
  readonly sent = new Map<Step, string[]>();
  /** The steps of which a write held `{unique}`. */
  readonly withUnique = new Set<Step>();
  /** The steps that sent `{unique}` over a WebSocket. Such a write cannot be faked. */
  readonly overSockets = new Set<Step>();
  readonly #own = new WeakSet<Request>();
  readonly #unanswered = new Set<Request>();
  /** How many pages have been loaded. */
  pages = 0;
  /** The HTTP status of the latest. */
  pageStatus = 0;

  constructor(
    context: BrowserContext,
    private readonly appUrl: string,
    private readonly unique: string,
  ) {
    context.on('request', (request) => this.#onRequest(request));
    context.on('page', (page) =>
      page.on('websocket', (socket) =>
        socket.on(
          'framesent',
          ({ payload }) => this.step && payload.includes(unique) && this.overSockets.add(this.step),
        ),
      ),
    );
    context.on('requestfailed', (request) => this.#unanswered.delete(request));
    context.on('response', (response) => {
      const request = response.request();
      this.#unanswered.delete(request);
      if (!isPage(request) || (response.status() >= 300 && response.status() < 400)) return;
      this.pages++;
      this.pageStatus = response.status();
      this.step = undefined;
      this.#unanswered.clear();
    });
  }

  get areUnderWay(): boolean {
    return this.#unanswered.size > 0;
  }

  has(request: Request): boolean {
    return this.#own.has(request);
  }

  /** Whether a request that is sent now is a write of the current step. */
  isWrite({ method, url, type, body }: Sent): boolean {
    if (this.step === undefined || /^(GET|HEAD|OPTIONS)$/.test(method) || /^(ping|csp)/i.test(type)) return false;
    if (isGraphQlQuery(body)) return false;
    // Another site may hold the app's data, or only count its visitors.
    const mayOnlyCount = !isOwnUrl(url, this.appUrl) || TELEMETRY.test(new URL(url).pathname);
    return !mayOnlyCount || method !== 'POST' || this.#holdsUnique({ url, body });
  }

  #holdsUnique({ url, body }: Pick<Sent, 'url' | 'body'>): boolean {
    return `${url}${body}`.includes(this.unique);
  }

  #onRequest(request: Request): void {
    const sent = {
      method: request.method(),
      url: request.url(),
      type: typeOf(request),
      body: request.postData(),
    };
    if (this.step === undefined || !this.isWrite(sent)) return;
    if (this.#holdsUnique(sent)) this.withUnique.add(this.step);
    this.#own.add(request);
    this.#unanswered.add(request);
    this.sent.getOrInsert(this.step, []).push(`${sent.method} ${new URL(sent.url).pathname}`);
  }
}

function isGraphQlQuery(body: Sent['body']): boolean {
  const documents = [...(body ?? '').matchAll(/"query"\s*:\s*"((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    text.replace(/\\[nrt]/g, ' ').trim(),
  );
  const isQuery = (text: string): boolean => /^(query\b|fragment\b|#|\{).*\}$/.test(text) && !/\bmutation\b/.test(text);
  return documents.length > 0 && documents.every(isQuery);
}

function isPage(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // A popup's first request has no frame yet.
    return true;
  }
}
