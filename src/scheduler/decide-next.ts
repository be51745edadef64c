import { traitsOf } from '../config/driver-traits.ts';
import type { Config } from '../config/resolve.ts';
import type { IncidentCause } from '../results/events.ts';
import { isError } from '../results/failure.ts';
import type { SkipReason } from '../results/job.ts';
import type { FailedRequest, Outcome, OutcomeOf, SignIn } from '../results/outcome.ts';
import { skipped } from '../results/outcome.ts';
import { retryTime } from '../results/traffic.ts';
import { waitOrHalt } from '../run/backoff.ts';
import { plural } from '../system/text.ts';
import type { Streak } from './failure-streaks.ts';
import { SETUP_REMEDIES, type StreakState } from './failure-streaks.ts';
import type { ProbeKind } from './probes.ts';
import type { Verdict } from './task.ts';

/** What the scheduler does after an attempt. */
export type Decision =
  | { do: 'record'; verdict: Verdict }
  /** Run the job again. `usesRetry` counts this against `retries`. With `alone`, no other job runs meanwhile. */
  | { do: 'retry'; usesRetry?: boolean; alone?: boolean }
  /** Replay a failed flow alone, with a trace. `confirmedResultOf` says what the two replays add up to. */
  | { do: 'confirm'; usesRetry: boolean }
  /** Call `decideNext` again, with this outcome in place of the attempt's real one. */
  | { do: 'treat-as'; outcome: Outcome }
  | { do: 'check-for-outage'; verdict: OutcomeOf<'checked'>; suspects: FailedRequest[] }
  | { do: 'sign-in' }
  | { do: 'renew-session' }
  | { do: 'restart'; what: 'app' | 'browser' | 'extension'; next: Decision }
  /** After several crashes in a row: restart the dev server and the browser, and sweep the crashed routes again. */
  | { do: 'recover' }
  | { do: 'wait'; until: number }
  /** Open another route, to find out whether only this job's route is broken. */
  | { do: 'probe'; route: ProbeKind; ifWorks: Decision; otherwise: Decision }
  /** Leave all jobs of this job's role pending, because the role cannot sign in. */
  | { do: 'park'; detail: string }
  | { do: 'halt'; detail: string; reopen?: Streak };

export interface Circumstances extends StreakState {
  /** The job's earlier outcomes in this run. */
  earlier: Outcome[];
  retriesUsed: number;
  /** The attempt's failed requests for which an outage has not been ruled out yet. */
  suspects: FailedRequest[];
  /** The attempt's errors would block a review, so the job must fail twice before they count. */
  needsConfirming: boolean;
  /** The attempt was a flow's replay beside other flows, or one that kept no trace. */
  needsReplayAlone: boolean;
  /** The job runs signed in, and has not yet triggered a new sign-in after an HTTP 401. */
  canRenewSession: boolean;
  /** The result of the latest sign-in for this job. */
  signIn?: SignIn;
  /** How long this job has waited for outages and limits to pass. */
  waitedMs: number;
  now: number;
  /** The time at which the config's `until` halts the run. */
  haltAt: number;
}

export type FailurePolicy = Pick<
  Config,
  'driver' | 'retries' | 'maxAuthRetries' | 'maxConsecutiveCrashes' | 'delayAfterCrash' | 'budget'
>;

const RETRY: Decision = { do: 'retry' };
/** A problem that occurs this many times in a row no longer counts as temporary. */
const MAX_REPEATS = 3;

/** Decides what to do after an attempt: record its result, retry, restart something, wait or halt. A pure function. */
export function decideNext(outcome: Outcome, circumstances: Circumstances, policy: FailurePolicy): Decision {
  switch (outcome.kind) {
    case 'checked':
      return afterChecks(outcome, circumstances, policy);
    case 'skipped':
      return afterSkip(outcome, circumstances, policy);
    case 'inconclusive':
      return countOf('inconclusive', circumstances.earlier) > 0
        ? skip('unverified', outcome.detail)
        : { do: 'retry', alone: true };
    case 'deferred':
      return { do: 'retry', alone: true };
    case 'signed-out':
      return afterSignOut(outcome.landedOn, circumstances, policy);
    case 'incident':
      return afterIncident(outcome, circumstances, policy);
    case 'locked-out':
      return { do: 'park', detail: outcome.detail };
    case 'fatal':
      return { do: 'halt', detail: outcome.detail };
  }
}

function afterChecks(
  verdict: OutcomeOf<'checked'>,
  circumstances: Circumstances,
  { retries }: FailurePolicy,
): Decision {
  const { earlier, suspects, canRenewSession, retriesUsed, now } = circumstances;
  if (verdict.checks.failCount === 0) return { do: 'record', verdict };
  if (verdict.wasStalled && countOf('inconclusive', earlier) === 0) {
    return { do: 'treat-as', outcome: { kind: 'inconclusive', detail: 'The browser stopped responding for a while.' } };
  }

  const limited = suspects.filter(({ status }) => status === 429);
  if (limited.length > 0 && countOf('rate-limited', earlier) < MAX_REPEATS) {
    const detail = `The app limits the rate of requests: ${limited[0]?.endpoint || 'it'} answers 429.`;
    return {
      do: 'treat-as',
      outcome: { kind: 'incident', cause: 'rate-limited', detail, resetsAt: retryTime(limited, now) },
    };
  }
  if (canRenewSession && suspects.some(({ status }) => status === 401)) return { do: 'renew-session' };
  if (suspects.length > 0) return { do: 'check-for-outage', verdict, suspects };

  if (circumstances.needsConfirming && countOf('checked', earlier) === 0) return RETRY;

  const isRetryable = verdict.checks.failures.filter(isError).every(({ retryable }) => retryable);
  const usesRetry = isRetryable && retriesUsed < retries;
  if (circumstances.needsReplayAlone) return { do: 'confirm', usesRetry };
  return usesRetry ? { do: 'retry', usesRetry } : { do: 'record', verdict };
}

function afterSkip(verdict: OutcomeOf<'skipped'>, circumstances: Circumstances, policy: FailurePolicy): Decision {
  const { reason, detail } = verdict;
  const { earlier, streaks, hasRecovered, isSetupProven } = circumstances;
  const record: Decision = { do: 'record', verdict };
  const repeats = earlier.filter((outcome) => outcome.kind === 'skipped' && outcome.reason === reason).length;

  if (reason === 'crashed' && streaks.crashes + 1 >= policy.maxConsecutiveCrashes) {
    if (!hasRecovered) return { do: 'recover' };
    const routes = plural(streaks.crashes + 1, 'route');
    return {
      do: 'halt',
      reopen: 'crashes',
      detail: `${routes} in a row crashed, also after a full recovery. ${detail}`,
    };
  }
  if (repeats === 0 && (reason === 'unverified' || reason === 'navigated' || verdict.mayBeOutage)) return RETRY;
  if (reason === 'timeout' && circumstances.retriesUsed < policy.retries) return { do: 'retry', usesRetry: true };

  const remedy = SETUP_REMEDIES[reason];
  if (!remedy || isSetupProven || streaks['set-up'] + 1 < MAX_REPEATS) return record;
  const otherwise: Decision = {
    do: 'halt',
    reopen: 'set-up',
    detail: `None of the first three routes could be checked. ${detail} ${remedy}`,
  };
  return { do: 'probe', route: 'passed', ifWorks: record, otherwise };
}

function afterSignOut(landedOn: string, { earlier, signIn, streaks }: Circumstances, policy: FailurePolicy): Decision {
  if (signIn?.kind === 'refused') return { do: 'park', detail: signIn.detail };

  const retried = countOf('signed-out', earlier);
  const isAnonymous = signIn?.kind === 'anonymous';
  const maxRetries = isAnonymous ? 1 : policy.maxAuthRetries;
  const trouble = signIn && 'detail' in signIn ? signIn.detail : undefined;
  const remedy =
    trouble ??
    (isAnonymous
      ? 'Add a login for this section of routes under auth in runner.config.ts.'
      : 'Check the login of this role under auth in runner.config.ts.');
  const goOn: Decision =
    retried < maxRetries ? { do: 'sign-in' } : { do: 'park', detail: `Signed out, at ${landedOn}. ${remedy}` };

  // If signing in fails and an earlier route was signed out, skip the probe: a route that opens may just be public.
  const isLost = trouble !== undefined && streaks['signed-out'] > 0;
  if (isLost || retried !== Math.min(MAX_REPEATS - 1, maxRetries)) return goOn;
  // A `guarded` probe also opens the route signed out, to show it is not public. That needs the runner's own browser.
  const route = signIn?.kind === 'unable' && traitsOf(policy).hasOwnBrowser ? 'guarded' : 'same-role';
  const doubt =
    trouble && route === 'same-role' ? ` If that other route is public, the session may have ended: ${trouble}` : '';
  const ifWorks = skip(
    'signed-out',
    `The route sends this role to the sign-in at ${landedOn}, while another route works.${doubt}`,
  );
  return { do: 'probe', route, ifWorks, otherwise: goOn };
}

function countOf(name: Outcome['kind'] | IncidentCause, outcomes: Outcome[]): number {
  return outcomes.filter((outcome) => (outcome.kind === 'incident' ? outcome.cause : outcome.kind) === name).length;
}

function afterIncident(incident: OutcomeOf<'incident'>, circumstances: Circumstances, policy: FailurePolicy): Decision {
  const { cause, detail } = incident;
  const times = 1 + countOf(cause, circumstances.earlier);

  switch (cause) {
    case 'app-down':
    case 'browser-down': {
      const ifWorks = skip(
        'crashed',
        `The app or the browser went down three times on this route, while other routes work: ${detail}`,
      );
      const otherwise: Decision = {
        do: 'halt',
        detail: `The app or the browser went down again after each restart. ${detail}`,
      };
      const next: Decision = times < MAX_REPEATS ? RETRY : { do: 'probe', route: 'any', ifWorks, otherwise };
      return { do: 'restart', what: cause === 'app-down' ? 'app' : 'browser', next };
    }
    case 'extension-unreachable': {
      const otherwise: Decision =
        times <= MAX_REPEATS
          ? { do: 'restart', what: times === 1 ? 'browser' : 'extension', next: RETRY }
          : { do: 'halt', detail: `${detail} Open Chrome, and check that Claude in Chrome is on and signed in.` };
      if (!incident.mayBeThePage || times === 1) return otherwise;
      // The page itself may be blocking its tab, so try another route before restarting the user's Chrome.
      const ifWorks =
        times < MAX_REPEATS ? RETRY : skip('not-a-page', `The page blocks its tab, as an open dialog does. ${detail}`);
      return { do: 'probe', route: 'any', ifWorks, otherwise };
    }
    case 'usage-limit':
    case 'backend-down':
    case 'rate-limited':
    case 'api-trouble':
    case 'signed-out':
    case 'crashes':
    case 'machine-slept': {
      const decision = waitOrHalt(incident, { ...circumstances, times }, policy);
      // The machine has already woken up, so retry at once instead of waiting.
      return cause === 'machine-slept' && decision.do === 'wait' ? { do: 'retry', alone: true } : decision;
    }
  }
}

function skip(reason: SkipReason, detail: string): Decision {
  return { do: 'record', verdict: skipped(reason, detail) };
}
