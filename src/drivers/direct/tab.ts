import type { Page, Request, Response } from 'playwright-core';
import { answerDialogs } from '../../browser/dialogs.ts';
import type { Config } from '../../config/resolve.ts';
import type { Route } from '../../config/schema.ts';
import { sleep, within } from '../../system/waiting.ts';
import { Faults, isOptional } from './faults.ts';

/** One route's stay in a tab. */
export class Visit {
  readonly dialogs: string[] = [];
  /** The route's own document, past any redirects. */
  document?: { url: string; status?: number };
  /** Until the new document is in, what the tab says comes from the previous route. */
  hasArrived = false;
  /** The requests that are still out, each with the time at which waiting for it ends. */
  readonly open = new Map<Request, number>();
  /** The app's own scripts that the server has yet to answer, each with its deadline. */
  readonly scripts = new Map<Request, number>();
  lastActive = 0;
  onQuieter?: () => void;

  constructor(readonly faults: Faults) {}
}

/** A long poll is never answered. */
const ANSWER_PATIENCE = 5000;
/** A body that takes longer is a stream. */
const BODY_PATIENCE = 1000;
const QUIET = 50;
const PING_EVERY = 1000;

/** A reusable tab that lays each thing that it hears at the door of the right route. */
export class Tab {
  visits = 0;
  #visit?: Visit;
  #crashed = false;
  /** A navigation that the server has yet to answer. */
  #awaited?: Request;

  constructor(
    readonly page: Page,
    private readonly config: Config,
  ) {
    const arrived = (): Visit | undefined => (this.#visit?.hasArrived ? this.#visit : undefined);
    const frames = (): string[] =>
      page
        .mainFrame()
        .childFrames()
        .map((frame) => frame.url());
    answerDialogs(page, ({ type, message, accepted }) => {
      const dialogs = arrived()?.dialogs;
      if (dialogs && dialogs.length < 5)
        dialogs.push(`${type} ${JSON.stringify(message.slice(0, 100))} was ${accepted ? 'accepted' : 'declined'}`);
    });
    page.on('popup', (popup) => popup.close().catch(() => {}));
    page.on('crash', () => (this.#crashed = true));
    page.on('pageerror', (error) => arrived()?.faults.onUncaught(error, frames()));
    page.on('console', (entry) => arrived()?.faults.onConsole(entry));
    page.on('request', (request) => this.#onRequest(request));
    page.on('response', (response) => this.#onResponse(response));
    page.on('requestfinished', (request) => this.#onEnd(request));
    page.on('requestfailed', (request) => this.#onEnd(request, request.failure()?.errorText ?? 'failed'));
    page.on('framenavigated', (frame) => {
      if (frame === page.mainFrame() && this.#visit?.document?.status) this.#visit.hasArrived = true;
    });
  }

  get isGone(): boolean {
    return this.#crashed || this.page.isClosed();
  }

  begin({ ignore = [] }: Route): Visit {
    const { appUrl, pageChecks } = this.config;
    this.visits++;
    this.#visit = new Visit(new Faults(appUrl, { ...pageChecks, ignore: [...pageChecks.ignore, ...ignore] }));
    return this.#visit;
  }

  /** Waits for the requests that the page has started, and those that they lead to, but for `settle` at least. */
  async settle(visit: Visit, settle: number, signal: AbortSignal): Promise<void> {
    const earliest = Date.now() + settle;
    const latest = earliest + 2 * ANSWER_PATIENCE;
    while (true) {
      const end = Math.min(
        latest,
        Math.max(earliest, visit.lastActive + Math.min(settle, QUIET), ...visit.open.values()),
      );
      if (end <= Date.now()) return this.#awaitScripts(visit, signal);
      await within(end - Date.now(), new Promise<void>((resolve) => (visit.onQuieter = resolve)));
      signal.throwIfAborted();
    }
  }

  /** Resolves if the page stops answering. Waiting for a slow server is no hang. */
  async hangs(patience: number, signal: AbortSignal): Promise<void> {
    while (true) {
      await sleep(PING_EVERY, signal);
      if (this.#awaited) continue;
      const ping = this.page.evaluate('1').catch(() => 1);
      if (!(await within(patience, ping)) && !this.#awaited && !(await within(PING_EVERY, ping))) return;
    }
  }

  async close(): Promise<void> {
    await within(
      5000,
      this.page.close().catch(() => {}),
    );
  }

  /** A script is no long poll: the page is not whole without it, however long it takes to compile. */
  async #awaitScripts(visit: Visit, signal: AbortSignal): Promise<void> {
    for (const [request, deadline] of visit.scripts) {
      while (visit.scripts.has(request) && Date.now() < deadline) await sleep(QUIET, signal);
      if (visit.scripts.has(request)) this.#onEnd(request, 'net::ERR_TIMED_OUT');
    }
  }

  #onRequest(request: Request): void {
    const visit = this.#visit;
    if (!visit) return;
    if (request.isNavigationRequest() && request.frame() === this.page.mainFrame()) {
      this.#awaited = request;
      if (!visit.hasArrived) visit.document = { url: request.url() };
      // A document that is left never reports on its requests.
      for (const left of visit.open.keys()) visit.open.set(left, 0);
      visit.scripts.clear();
    }
    if (!visit.hasArrived) return;
    const matters =
      visit.faults.isOwn(request.url()) && !isOptional(request) && !/eventsource|media/.test(request.resourceType());
    visit.open.set(request, matters ? Date.now() + ANSWER_PATIENCE : 0);
    // A worker's script, or a frame's, may go away without a word.
    if (matters && request.resourceType() === 'script' && request.frame() === this.page.mainFrame()) {
      visit.scripts.set(request, Date.now() + this.config.navigationTimeout);
    }
  }

  #onResponse(response: Response): void {
    const request = response.request();
    const status = response.status();
    const visit = this.#visit;
    if (request === this.#awaited) {
      this.#awaited = undefined;
      if (visit?.document && !visit.hasArrived) visit.document.status = status;
    }
    if (!visit?.open.has(request)) return;

    visit.scripts.delete(request);
    // A script that asks for data and is sent on to a page has most likely met the sign-in.
    const gotPage = request.redirectedFrom() && /html/.test(response.headers()['content-type'] ?? '');
    if (gotPage && /fetch|xhr/.test(request.resourceType())) visit.faults.suspicion ??= 'sign-out';
    if (status >= 400) {
      visit.faults.onFailedRequest(request, `answered ${status}`);
      this.#onEnd(request);
    } else if (visit.open.get(request)) {
      const isStream = /event-stream|ndjson|x-mixed/.test(response.headers()['content-type'] ?? '');
      visit.open.set(request, isStream ? 0 : Date.now() + BODY_PATIENCE);
      visit.onQuieter?.();
    }
  }

  #onEnd(request: Request, failure?: string): void {
    if (request === this.#awaited) this.#awaited = undefined;
    const visit = this.#visit;
    if (!visit?.open.has(request)) return;
    if (visit.open.get(request)) visit.lastActive = Date.now();
    visit.open.delete(request);
    visit.scripts.delete(request);
    if (failure) visit.faults.onFailedRequest(request, failure);
    visit.onQuieter?.();
  }
}
