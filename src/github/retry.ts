// Waits out rate limits and outages. Octokit's own plugins for this take no signal, and would repeat a create.

import { RequestError } from '@octokit/request-error';
import { SetupError } from '../system/errors.ts';
import { clockTime, duration } from '../system/text.ts';
import { sleep } from '../system/waiting.ts';
import { explain, Outage } from './errors.ts';
import type { Settings } from './settings.ts';

export interface Timing {
  /** For one answer. */
  deadlineMs: number;
  /** The pause after an outage. It doubles with each try. */
  outagePauseMs: number;
  /** The same after a rate limit that names no time. GitHub asks for at least a minute. */
  limitPauseMs: number;
  /** For all the pauses of one request. */
  maxWaitMs: number;
}

export interface RetryContext {
  signal: AbortSignal;
  say(text: string): void;
  timing: Timing;
}

export const TIMING: Timing = { deadlineMs: 30_000, outagePauseMs: 2000, limitPauseMs: 60_000, maxWaitMs: 300_000 };
const MAX_TRIES = 4;

/** A request that met a rate limit was not carried out, so even a create is sent again after one. */
export async function withRetries<Answer>(
  send: () => Promise<Answer>,
  { isCreate, settings }: { isCreate: boolean; settings: Settings },
  { signal, say, timing }: RetryContext,
): Promise<Answer> {
  let waitedMs = 0;
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof RequestError)) throw error;
      const growth = 2 ** (tries - 1);
      const limitMs = rateLimitMs(error, timing.limitPauseMs * growth);
      const pauseMs = limitMs ?? timing.outagePauseMs * growth;
      waitedMs += pauseMs;
      const isLast = tries === MAX_TRIES || waitedMs > timing.maxWaitMs;

      if (limitMs === undefined) {
        const trouble = explain(error, settings);
        if (isLast || isCreate || !(trouble instanceof Outage)) throw trouble;
        const cause = error.response ? `answered ${error.status}` : 'did not answer';
        say(`GitHub ${cause}. Trying again in ${duration(pauseMs)}.`);
      } else {
        if (isLast) throw limitError(limitMs);
        say(`GitHub's rate limit is reached. Trying again in ${duration(pauseMs)}.`);
      }
      await sleep(pauseMs, signal);
    }
  }
}

/** A create that met an outage may have been carried out. So it is sent again only if `find` does not find it. */
export async function createOnce<Created>(
  { signal, say, timing }: RetryContext,
  create: () => Promise<Created>,
  find: () => Promise<Created | undefined>,
): Promise<Created> {
  for (let tries = 1; ; tries++) {
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      const pauseMs = timing.outagePauseMs * 2 ** tries;
      say(`GitHub did not confirm what was posted. Looking for it in ${duration(pauseMs)}.`);
      await sleep(pauseMs, signal);
      const found = await find();
      if (found) return found;
      if (tries === 2) throw error;
    }
  }
}

/** How long GitHub wants to be left alone, or undefined if the error is no rate limit. */
function rateLimitMs({ status, message, response }: RequestError, fallbackMs: number): number | undefined {
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return retryAfter * 1000;

  const resetsAt = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && resetsAt) {
    // By GitHub's clock, since this machine's may be off.
    const now = Date.parse(headers.date ?? '') || Date.now();
    return Math.max(resetsAt - now, 1000);
  }
  return status === 429 || /rate limit/i.test(message) ? fallbackMs : undefined;
}

function limitError(limitMs: number): SetupError {
  const when = `${duration(limitMs)}, until ${clockTime(Date.now() + limitMs)}`;
  return new SetupError(`GitHub's rate limit holds for another ${when}. Try again then, or use another token.`);
}
