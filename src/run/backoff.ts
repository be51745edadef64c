// How long to wait for an outage or a usage limit to pass, and when to give up. Shared by jobs and claude's tasks.
import type { Config } from '../config/resolve.ts';
import type { OutcomeOf } from '../results/outcome.ts';
import { clockTime } from '../system/text.ts';

export interface WaitHistory {
  /** How many times an incident with this cause has occurred, including this time. */
  times: number;
  /** How long the job or task has waited so far. */
  waitedMs: number;
  now: number;
  /** The time at which the config's `until` halts the run. */
  haltAt: number;
}

export type WaitSettings = Pick<Config, 'delayAfterCrash' | 'budget'>;
export type WaitOrHalt = { do: 'wait'; until: number } | { do: 'halt'; detail: string };

const MAX_BACKOFFS = 8;
/** The minimum first wait in ms, by cause. Starting at 60 ms, eight doubling waits add up to 15 seconds. */
const SHORTEST_BACKOFF: Partial<Record<OutcomeOf<'incident'>['cause'], number>> = {
  'backend-down': 60,
  'rate-limited': 1000,
};
const LONGEST_BACKOFF = 5 * 60_000;
/** How often to try again when a usage limit does not say when it resets. */
const LIMIT_POLL = 15 * 60_000;
/** Extra wait after a usage limit resets, in case the server's clock differs from this machine's. */
const RESET_MARGIN = 2000;

export function waitOrHalt(incident: OutcomeOf<'incident'>, history: WaitHistory, settings: WaitSettings): WaitOrHalt {
  const { cause, detail, resetsAt } = incident;
  if (cause === 'usage-limit') return afterUsageLimit(resetsAt, history, settings);
  if (history.times > MAX_BACKOFFS)
    return { do: 'halt', detail: `The same problem came up ${history.times} times in a row. ${detail}` };

  const shortest = SHORTEST_BACKOFF[cause];
  const hasRetryAfter = shortest !== undefined && resetsAt !== undefined && resetsAt > history.now;
  if (!hasRetryAfter) return { do: 'wait', until: backoff(history, settings, LONGEST_BACKOFF, shortest) };
  const limit = limitPassedBy(resetsAt, history, settings);
  if (!limit) return { do: 'wait', until: resetsAt };
  return {
    do: 'halt',
    detail: `${detail} The app asks for a wait until ${clockTime(resetsAt)}, which is past ${limit}.`,
  };
}

function afterUsageLimit(resetsAt: number | undefined, history: WaitHistory, settings: WaitSettings): WaitOrHalt {
  const { now } = history;
  const until =
    resetsAt && resetsAt > now
      ? resetsAt + RESET_MARGIN
      : Math.max(now + 1000, resetsAt ? backoff(history, settings, LIMIT_POLL) : now + LIMIT_POLL);
  const limit = limitPassedBy(until, history, settings);
  if (!limit) return { do: 'wait', until };
  const when = resetsAt
    ? `It resets at ${clockTime(resetsAt)}, which is`
    : 'Its reset time is unknown, and the next attempt would be';
  return { do: 'halt', detail: `The plan's usage limit is reached. ${when} past ${limit}.` };
}

function backoff({ now, times }: WaitHistory, settings: WaitSettings, longest: number, shortest = 0): number {
  return now + Math.min(Math.max(settings.delayAfterCrash, shortest) * 2 ** (times - 1), longest);
}

/** The name of the setting (`until` or `budget.maxWait`) that a wait until this time would exceed, if any. */
function limitPassedBy(until: number, history: WaitHistory, { budget }: WaitSettings): string | undefined {
  const { now, waitedMs, haltAt } = history;
  if (until > haltAt) return `until (${clockTime(haltAt)})`;
  return waitedMs + until - now > budget.maxWait ? 'budget.maxWait' : undefined;
}
