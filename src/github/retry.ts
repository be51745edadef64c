// Retries after rate limits and outages. Octokit's retry plugins cannot be aborted, and would create things twice.

import { RequestError } from '@octokit/request-error';
import { SetupError } from '../system/errors.ts';
import { clockTime, duration } from '../system/text.ts';
import { sleep } from '../system/waiting.ts';
import { explain, GitHubOutage } from './errors.ts';
import type { GitHubSettings } from './settings.ts';

export interface RetryTiming {
  /** The timeout of one request. */
  deadlineMs: number;
  /** The pause after an outage. It doubles with each attempt. */
  outagePauseMs: number;
  /** The pause after a rate limit that gives no reset time. GitHub asks for at least a minute. */
  limitPauseMs: number;
  /** The longest total time to wait between the retries of one request. */
  maxWaitMs: number;
}

export interface RetryContext {
  signal: AbortSignal;
  say(text: string): void;
  timing: RetryTiming;
}

export const TIMING: RetryTiming = {
  deadlineMs: 30_000,
  outagePauseMs: 2000,
  limitPauseMs: 60_000,
  maxWaitMs: 300_000,
};
const MAX_ATTEMPTS = 4;

/**
 * Retries a request. One that creates something is retried only after a rate limit, when GitHub has certainly not
 * carried it out.
 */
export async function withRetries<Answer>(
  send: () => Promise<Answer>,
  { isCreate, settings }: { isCreate: boolean; settings: GitHubSettings },
  { signal, say, timing }: RetryContext,
): Promise<Answer> {
  let waitedMs = 0;
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof RequestError)) throw error;
      const growth = 2 ** (attempt - 1);
      const limitMs = rateLimitMs(error, timing.limitPauseMs * growth);
      const pauseMs = limitMs ?? timing.outagePauseMs * growth;
      waitedMs += pauseMs;
      const isLast = attempt === MAX_ATTEMPTS || waitedMs > timing.maxWaitMs;

      if (limitMs === undefined) {
        const trouble = explain(error, settings);
        if (isLast || isCreate || !(trouble instanceof GitHubOutage)) throw trouble;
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

/**
 * Creates something at most once. The request may have succeeded despite an outage, so it is repeated only if `find`
 * finds nothing.
 */
export async function createOnce<Created>(
  { signal, say, timing }: RetryContext,
  create: () => Promise<Created>,
  find: () => Promise<Created | undefined>,
): Promise<Created> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof GitHubOutage)) throw error;
      const pauseMs = timing.outagePauseMs * 2 ** attempt;
      say(`GitHub did not confirm the post. Checking whether it exists in ${duration(pauseMs)}.`);
      await sleep(pauseMs, signal);
      const found = await find();
      if (found) return found;
      if (attempt === 2) throw error;
    }
  }
}

/** How long to wait before the next request, or undefined if the error is not a rate limit. */
function rateLimitMs({ status, message, response }: RequestError, fallbackMs: number): number | undefined {
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return retryAfter * 1000;

  const resetsAt = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && resetsAt) {
    // Use GitHub's clock, since this machine's may be wrong.
    const now = Date.parse(headers.date ?? '') || Date.now();
    return Math.max(resetsAt - now, 1000);
  }
  return status === 429 || /rate limit/i.test(message) ? fallbackMs : undefined;
}

function limitError(limitMs: number): SetupError {
  const when = `${duration(limitMs)}, until ${clockTime(Date.now() + limitMs)}`;
  return new SetupError(`GitHub's rate limit holds for another ${when}. Try again then, or use another token.`);
}
