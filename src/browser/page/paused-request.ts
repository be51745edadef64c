import type { CDPSession } from 'playwright-core';

/** Answers a `Fetch.requestPaused` event: aborts the request, or lets it go on. */
export function answerPausedRequest(cdp: CDPSession, requestId: string, { abort }: { abort: boolean }): void {
  const answer = abort
    ? cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
    : cdp.send('Fetch.continueRequest', { requestId });
  // The page may have dropped the request meanwhile.
  answer.catch(() => {});
}
