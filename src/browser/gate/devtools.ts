// Intercepts requests and applies rules to them over Chrome's DevTools protocol, which pauses each hop of a redirect.

import type { CDPSession } from 'playwright-core';
import { within } from '../../system/waiting.ts';
import {
  answerOf,
  type GatedRequest,
  type Header,
  type HttpAnswer,
  headerList,
  judge,
  type LiftableGate,
  type Rule,
} from './rules.ts';

/** Limits which requests a gate intercepts. All other requests go through at no cost. */
export interface Only {
  origin?: string;
  documentsOnly?: boolean;
}

export interface SessionOptions extends Only {
  /** Returns whether the frame id belongs to a top-level page, an iframe or a popup. */
  placeOf?(frameId: string): GatedRequest['opens'] | Promise<GatedRequest['opens']>;
}

/** The event `Fetch.requestPaused`. */
interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  redirectedRequestId?: string;
  request: { method: string; url: string; headers: Record<string, string>; postData?: string };
  responseStatusCode?: number;
  responseHeaders?: Header[];
  responseErrorReason?: string;
}

const BODY_TIMEOUT = 10_000;

/** Applies the rules to the requests of the page or browser that the DevTools session is attached to. */
export async function gateSession(
  session: CDPSession,
  rules: readonly Rule[],
  { origin, documentsOnly, placeOf }: SessionOptions = {},
): Promise<LiftableGate> {
  const held: string[] = [];
  const listeners = new Map<string, (answer: HttpAnswer) => void>();
  const abort = (requestId: string): Promise<unknown> =>
    session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });

  async function onRequest(paused: Paused): Promise<unknown> {
    const { requestId, request } = paused;
    const type = paused.resourceType.toLowerCase();
    const gated: GatedRequest = {
      method: request.method,
      url: request.url,
      type,
      body: request.postData,
      headers: headerList(request.headers),
      isRedirect: paused.redirectedRequestId !== undefined,
      opens: type === 'document' ? await placeOf?.(paused.frameId) : undefined,
    };
    const verdict = await judge(gated, rules);
    switch (verdict.kind) {
      case 'hold':
        return held.push(requestId);
      case 'abort':
        return abort(requestId);
      case 'fake': {
        const { status: responseCode, headers: responseHeaders, body } = verdict.answer;
        const answer = { responseCode, responseHeaders, body: body.toString('base64') };
        return session.send('Fetch.fulfillRequest', { requestId, ...answer });
      }
      case 'pass': {
        const { headers, onAnswer } = verdict;
        if (onAnswer) listeners.set(requestId, onAnswer);
        return session.send('Fetch.continueRequest', { requestId, headers, interceptResponse: onAnswer && true });
      }
    }
  }

  async function onResponse({ requestId, responseStatusCode: status, responseHeaders = [] }: Paused): Promise<void> {
    const listener = listeners.get(requestId);
    listeners.delete(requestId);
    if (status && listener) {
      // Reading the body fails for a redirect, and never finishes for a stream.
      const reading = session.send('Fetch.getResponseBody', { requestId });
      const read = await within(BODY_TIMEOUT, reading).catch(() => undefined);
      listener(
        answerOf(status, responseHeaders, Buffer.from(read?.body ?? '', read?.base64Encoded ? 'base64' : 'utf8')),
      );
    }
    await session.send('Fetch.continueRequest', { requestId });
  }

  const onPaused = (paused: Paused): void => {
    const isResponse = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
    // The command fails if the page has cancelled the request meanwhile.
    (isResponse ? onResponse(paused) : onRequest(paused)).catch(() => {});
  };
  session.on('Fetch.requestPaused', onPaused);
  await session.send('Fetch.enable', {
    patterns: [{ urlPattern: origin ? `${origin}/*` : '*', resourceType: documentsOnly ? 'Document' : undefined }],
  });
  return {
    [Symbol.asyncDispose]: async () => void (await Promise.allSettled(held.splice(0).map(abort))),
    async lift() {
      await session.send('Fetch.disable').catch(() => {});
      session.off('Fetch.requestPaused', onPaused);
    },
  };
}
