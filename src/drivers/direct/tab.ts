import type { CDPSession, Page, Request, Response, WebSocket } from 'playwright-core';
import { answerDialogs } from '../../browser/dialogs.ts';
import type { Config } from '../../config/resolve.ts';
import type { Route } from '../../config/schema.ts';
import { abortable, sleep, within } from '../../system/waiting.ts';
import { Faults, isOptional } from './faults.ts';
import { Pending } from './pending.ts';

/** One route's stay in a tab. */
export interface Visit {
  faults: Faults;
  pending: Pending;
  dialogs: string[];
  /** The paths of requests that the verdict could wait for no longer. */
  unanswered: Set<string>;
  /** The route's own document, past any redirects. */
  document?: { url: string; status?: number };
  /** Until the new document is in, what the tab says comes from the previous route. */
  hasArrived: boolean;
}

/** For an image and the like, and for a socket's first message, on which a dev server's page may wait to start. */
const ANSWER_PATIENCE = 5000;
/** A body that takes longer is a stream. */
const BODY_PATIENCE = 1000;
const GREETING = 100;
const QUIET = 50;
const MOST_ROUNDS = 5;
const PING_EVERY = 1000;

/** A reusable tab that lays each thing that it hears at the door of the right route. */
export class Tab {
  visits = 0;
  #visit?: Visit;
  readonly #crashed = new AbortController();
  #session?: Promise<CDPSession>;
  /** A navigation that the server has yet to answer. */
  #awaited?: Request;

  constructor(
    readonly page: Page,
    private readonly config: Config,
    private readonly silent: Set<string>,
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
    page.on('crash', () => this.#crashed.abort(new Error('it crashed')));
    page.on('pageerror', (error) => arrived()?.faults.onUncaught(error, frames()));
    page.on('console', (entry) => arrived()?.faults.onConsole(entry));
    page.on('request', (request) => this.#onRequest(request));
    page.on('response', (response) => this.#onResponse(response));
    page.on('requestfinished', (request) => this.#onEnd(request));
    page.on('requestfailed', (request) => this.#onEnd(request, request.failure()?.errorText ?? 'failed'));
    page.on('websocket', (socket) => awaitGreeting(socket, arrived()));
    page.on('framenavigated', (frame) => {
      if (frame === page.mainFrame() && this.#visit?.document?.status) this.#visit.hasArrived = true;
    });
  }

  get isGone(): boolean {
    return this.#crashed.signal.aborted || this.page.isClosed();
  }

  begin(route: Route): Visit {
    this.visits++;
    this.#visit = this.#newVisit(route);
    return this.#visit;
  }

  /** Forgets what the visit has heard so far, which came from a page that the previous route went on to. */
  startOver(visit: Visit, route: Route): void {
    Object.assign(visit, this.#newVisit(route), { document: undefined });
  }

  /** Playwright's own first puts a library into each new document, which costs more than the expression does. */
  async evaluate<Value>(expression: string): Promise<Value> {
    this.#session ??= this.page.context().newCDPSession(this.page);
    const how = { awaitPromise: true, returnByValue: true, userGesture: true };
    const answer = this.#session.then((session) => session.send('Runtime.evaluate', { expression, ...how }));
    const { result, exceptionDetails } = await abortable(answer, this.#crashed.signal);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Waits for `settle`, and until neither the page's requests nor its scripts have work left. Each can start the other. */
  async settle(visit: Visit, signal: AbortSignal): Promise<void> {
    const earliest = Date.now() + this.config.settle;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      await this.drain(visit, signal, earliest, Math.min(this.config.settle, QUIET));
      const { lastActive } = visit.pending;
      // It fails if the document is replaced, which the page script goes on to find out.
      await within(
        2 * ANSWER_PATIENCE,
        this.evaluate(IDLE).catch(() => {}),
      );
      if (!visit.pending.isBusy && visit.pending.lastActive === lastActive) return;
    }
  }

  /** Waits for the requests that are out, and those that they lead to. */
  async drain({ pending, unanswered }: Visit, signal: AbortSignal, earliest = Date.now(), quiet = 0): Promise<void> {
    for (const call of await pending.drain(earliest, quiet, signal)) {
      const isRequest = 'resourceType' in call;
      if (isRequest && this.#isOwnScript(call)) this.#onEnd(call, 'net::ERR_TIMED_OUT');
      else pending.rememberAsSilent(call);
      if (isRequest && pending.has(call)) unanswered.add(new URL(call.url()).pathname);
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

  #newVisit({ ignore = [] }: Route): Visit {
    const { appUrl, pageChecks } = this.config;
    const faults = new Faults(appUrl, { ...pageChecks, ignore: [...pageChecks.ignore, ...ignore] });
    return { faults, pending: new Pending(this.silent), dialogs: [], unanswered: new Set(), hasArrived: false };
  }

  // A worker's script, or a frame's, may go away without a word.
  #isOwnScript(request: Request): boolean {
    return request.resourceType() === 'script' && request.frame() === this.page.mainFrame();
  }

  /** A dev server may have to compile a script or an API route first. Only the latter could be a long poll. */
  #patienceFor(request: Request, { faults }: Visit): number {
    const type = request.resourceType();
    if (!faults.isOwn(request.url()) || isOptional(request) || /eventsource|media/.test(type)) return 0;
    if (this.#isOwnScript(request)) return this.config.navigationTimeout;
    return /fetch|xhr/.test(type) ? this.config.navigationTimeout / 3 : ANSWER_PATIENCE;
  }

  #onRequest(request: Request): void {
    const visit = this.#visit;
    if (!visit) return;
    if (request.isNavigationRequest() && request.frame() === this.page.mainFrame()) {
      this.#awaited = request;
      if (!visit.hasArrived) visit.document = { url: request.url() };
      visit.pending.abandon();
    }
    if (visit.hasArrived) visit.pending.start(request, this.#patienceFor(request, visit));
  }

  #onResponse(response: Response): void {
    const request = response.request();
    const status = response.status();
    const visit = this.#visit;
    if (request === this.#awaited) {
      this.#awaited = undefined;
      if (visit?.document && !visit.hasArrived) visit.document.status = status;
    }
    if (!visit?.pending.has(request)) return;

    const content = response.headers()['content-type'] ?? '';
    // A script that asks for data and is sent on to a page has most likely met the sign-in.
    if (request.redirectedFrom() && /html/.test(content) && /fetch|xhr/.test(request.resourceType())) {
      visit.faults.suspicion ??= 'sign-out';
    }
    const forBody = this.#isOwnScript(request) ? ANSWER_PATIENCE : BODY_PATIENCE;
    visit.pending.answer(request, /event-stream|ndjson|x-mixed/.test(content) ? 0 : forBody);
    if (status >= 400) this.#onEnd(request, `answered ${status}`);
  }

  #onEnd(request: Request, failure?: string): void {
    if (request === this.#awaited) this.#awaited = undefined;
    const visit = this.#visit;
    if (!visit?.pending.has(request)) return;
    if (failure) visit.faults.onFailedRequest(request, failure);
    visit.pending.end(request);
  }
}

function awaitGreeting(socket: WebSocket, visit: Visit | undefined): void {
  if (!visit?.faults.isOwn(socket.url())) return;
  const { pending } = visit;
  pending.start(socket, ANSWER_PATIENCE);
  socket.once('framereceived', () => pending.answer(socket, GREETING));
  socket.on('close', () => pending.end(socket));
}

// A background task runs once the page has no other left. Another site's slow image can hold `load` back.
const IDLE = `(async () => {
  if (document.readyState !== 'complete') {
    await new Promise((loaded) => (addEventListener('load', loaded), setTimeout(loaded, 2000)));
  }
  await scheduler.postTask(() => {}, { priority: 'background' });
})()`;
