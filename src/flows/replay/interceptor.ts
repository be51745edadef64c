import type { CDPSession, Page } from 'playwright-core';
import { within } from '../../system/waiting.ts';
import type { Step } from '../files/steps.ts';
import type { Sent, Writes } from './writes.ts';

/** What the app answered to a write, in the replay whose `{unique}` this is. */
export interface Answer {
  /** The request's method and path, with each part that may be an id masked. */
  shape: string;
  unique: string;
  status: number;
  headers: { name: string; value: string }[];
  body: Buffer;
}

export interface InterceptorOptions {
  /** For the writes of a step: undefined sends them. With a list they are never sent, and get those answers. */
  fakeFor?(step: Step, write: Sent): Answer[] | undefined;
}

interface Paused {
  requestId: string;
  resourceType: string;
  request: { method: string; url: string; postData?: string };
  responseStatusCode?: number;
  responseHeaders?: Answer['headers'];
  responseErrorReason?: string;
}

const BODY_TIMEOUT = 10_000;
/** A cookie is stored data too, and the others describe the body as it was sent. */
const NOT_REPEATED = /^(set-cookie|content-length|content-encoding|transfer-encoding)$/i;

/** Stores the answers to the writes of a browser context, and fakes writes on request. */
export class Interceptor {
  /** By step. */
  readonly answers = new Map<Step, Answer[]>();
  /** The steps of which a write was not sent. */
  readonly faked = new Set<Step>();
  readonly #stepOfRequest = new Map<string, Step>();
  readonly #given = new Set<Answer>();

  private constructor(
    private readonly replay: { writes: Writes; unique: string },
    private readonly options: InterceptorOptions,
  ) {}

  static async over(
    page: Page,
    replay: { writes: Writes; unique: string },
    options: InterceptorOptions,
  ): Promise<Interceptor> {
    const interceptor = new Interceptor(replay, options);
    await interceptor.#attach(page);
    page.context().on('page', (popup) => interceptor.#attach(popup).catch(() => {}));
    return interceptor;
  }

  // Playwright cannot read an answer before the page does, and by then the page may have left.
  async #attach(page: Page): Promise<void> {
    const cdp = await page.context().newCDPSession(page);
    cdp.on('Fetch.requestPaused', (paused: Paused) => {
      const isAnswer = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      // The page may have dropped the request meanwhile.
      (isAnswer ? this.#onAnswer(paused, cdp) : this.#onRequest(paused, cdp)).catch(() => {});
    });
    await cdp.send('Fetch.enable');
  }

  #onRequest({ requestId, request, resourceType }: Paused, cdp: CDPSession): Promise<unknown> {
    const { writes, unique } = this.replay;
    const { method, url, postData: body } = request;
    const { step } = writes;
    const sent = { method, url, body, type: resourceType };
    if (step === undefined || !writes.isWrite(sent)) return cdp.send('Fetch.continueRequest', { requestId });

    const earlier = this.options.fakeFor?.(step, sent);
    if (!earlier) {
      this.#stepOfRequest.set(requestId, step);
      return cdp.send('Fetch.continueRequest', { requestId, interceptResponse: true });
    }
    this.faked.add(step);
    const alike = earlier.filter(({ shape }) => shape === shapeOf(sent, unique));
    const answer = alike.find((one) => !this.#given.has(one)) ?? alike.at(-1) ?? earlier.at(-1);
    if (!answer) return cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    this.#given.add(answer);
    // The answer names what this replay has typed, as the real one would.
    const renewed = (text: string): string => text.replaceAll(answer.unique, unique);
    return cdp.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: answer.status,
      responseHeaders: answer.headers.map(({ name, value }) => ({ name, value: renewed(value) })),
      body: Buffer.from(renewed(answer.body.toString('latin1')), 'latin1').toString('base64'),
    });
  }

  async #onAnswer(paused: Paused, cdp: CDPSession): Promise<void> {
    const { requestId, request, responseStatusCode: status, responseHeaders = [] } = paused;
    const step = this.#stepOfRequest.get(requestId);
    if (status && step !== undefined) {
      // A redirect has no body to ask for, and a stream's never ends.
      const read = await within(BODY_TIMEOUT, cdp.send('Fetch.getResponseBody', { requestId })).catch(() => undefined);
      const { unique } = this.replay;
      this.answers.getOrInsert(step, []).push({
        shape: shapeOf(request, unique),
        unique,
        status,
        headers: responseHeaders.filter(({ name }) => !NOT_REPEATED.test(name)),
        body: Buffer.from(read?.body ?? '', read?.base64Encoded ? 'base64' : 'utf8'),
      });
    }
    await cdp.send('Fetch.continueRequest', { requestId });
  }
}

function shapeOf({ method, url }: Pick<Sent, 'method' | 'url'>, unique: string): string {
  return `${method} ${new URL(url).pathname.replaceAll(unique, '0').replace(/[^/]*\d[^/]*/g, '*')}`;
}
