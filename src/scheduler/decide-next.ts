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
import { SETUP_REMEDIES } from './failure-streaks.ts';
import type { ProbeKind } from './probes.ts';

export type Verdict = OutcomeOf<'checked' | 'skipped'>;

export type Step =
  | { do: 'record'; verdict: Verdict }
  /** With `usesRetry`, it counts against the config's `retries`. With `alone`, no other job runs beside it. */
  | { do: 'retry'; usesRetry?: boolean; alone?: boolean }
  /** The attempt met something else than it seemed to. */
  | { do: 'treat-as'; outcome: Outcome }
  | { do: 'check-for-outage'; verdict: OutcomeOf<'checked'>; suspects: FailedRequest[] }
  | { do: 'sign-in' }
  | { do: 'renew-session' }
  | { do: 'restart'; what: 'app' | 'browser' | 'extension'; next: Step }
  /** Restart the dev server and Chrome, and sweep the routes of the crash streak again. */
  | { do: 'recover' }
  | { do: 'wait'; until: number }
  /** Another route tells whether the trouble is this route's own. */
  | { do: 'probe'; route: ProbeKind; ifWorks: Step; otherwise: Step }
  | { do: 'park'; detail: string }
  | { do: 'halt'; detail: string; reopen?: Streak };

export interface Circumstances {
  /** The job's earlier outcomes in this run. */
  earlier: Outcome[];
  retriesUsed: number;
  /** The attempt's failed requests that could still be an outage. */
  suspects: FailedRequest[];
  /** The attempt's errors would block a review, so they have to show twice. */
  needsConfirming: boolean;
  /** The job has a role, whose session has not been renewed for it yet. */
  canRenewSession: boolean;
  /** The length of each streak before this job. */
  streaks: Record<Streak, number>;
  /** Some route of this run has been checked to its end. */
  isSetupProven: boolean;
  /** No route has worked since a full recovery. */
  hasRecovered: boolean;
  /** How the latest sign-in for this job went. */
  signIn?: SignIn;
  /** How long this job has waited for limits. */
  waitedMs: number;
  now: number;
  /** When `until` comes. */
  haltAt: number;
}

export type Policy = Pick<
  Config,
  'driver' | 'retries' | 'maxAuthRetries' | 'maxConsecutiveCrashes' | 'delayAfterCrash' | 'budget'
>;

const RETRY: Step = { do: 'retry' };
/** How often the same trouble is met before it is taken to last. */
const MAX_REPEATS = 3;

/** The whole failure policy: what follows an attempt. */
export function decideNext(outcome: Outcome, circumstances: Circumstances, policy: Policy): Step {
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

function afterChecks(verdict: OutcomeOf<'checked'>, circumstances: Circumstances, { retries }: Policy): Step {
  const { earlier, suspects, canRenewSession, retriesUsed, now } = circumstances;
  if (verdict.checks.failCount === 0) return { do: 'record', verdict };
  if (verdict.wasStalled && countOf('inconclusive', earlier) === 0) {
    return { do: 'treat-as', outcome: { kind: 'inconclusive', detail: 'The browser stood still.' } };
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
  return isRetryable && retriesUsed < retries ? { do: 'retry', usesRetry: true } : { do: 'record', verdict };
}

function afterSkip(verdict: OutcomeOf<'skipped'>, circumstances: Circumstances, policy: Policy): Step {
  const { reason, detail } = verdict;
  const { earlier, streaks, hasRecovered, isSetupProven } = circumstances;
  const record: Step = { do: 'record', verdict };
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
  const otherwise: Step = {
    do: 'halt',
    reopen: 'set-up',
    detail: `The first three routes gave no verdict. ${detail} ${remedy}`,
  };
  return { do: 'probe', route: 'passed', ifWorks: record, otherwise };
}

function afterSignOut(landedOn: string, { earlier, signIn, streaks }: Circumstances, policy: Policy): Step {
  if (signIn?.kind === 'refused') return { do: 'park', detail: signIn.detail };

  const retried = countOf('signed-out', earlier);
  const isAnonymous = signIn?.kind === 'anonymous';
  const maxRetries = isAnonymous ? 1 : policy.maxAuthRetries;
  const trouble = signIn && 'detail' in signIn ? signIn.detail : undefined;
  const remedy = trouble ?? (isAnonymous ? 'Give the section an account under auth.' : 'Check its account under auth.');
  const goOn: Step =
    retried < maxRetries ? { do: 'sign-in' } : { do: 'park', detail: `Signed out, at ${landedOn}. ${remedy}` };

  // With a session that is lost for good, another route that works may just be public.
  const isLost = trouble !== undefined && streaks['signed-out'] > 0;
  if (isLost || retried !== Math.min(MAX_REPEATS - 1, maxRetries)) return goOn;
  // Only a browser of the runner's own can also try a route signed out.
  const route = signIn?.kind === 'unable' && traitsOf(policy).hasOwnBrowser ? 'guarded' : 'same-role';
  const doubt = trouble && route === 'same-role' ? ` If that one is public: ${trouble}` : '';
  const ifWorks = skip(
    'signed-out',
    `It sends this role to sign in, at ${landedOn}, while another route works.${doubt}`,
  );
  return { do: 'probe', route, ifWorks, otherwise: goOn };
}

function countOf(name: Outcome['kind'] | IncidentCause, outcomes: Outcome[]): number {
  return outcomes.filter((outcome) => (outcome.kind === 'incident' ? outcome.cause : outcome.kind) === name).length;
}

function afterIncident(incident: OutcomeOf<'incident'>, circumstances: Circumstances, policy: Policy): Step {
  const { cause, detail } = incident;
  const times = 1 + countOf(cause, circumstances.earlier);

  switch (cause) {
    case 'app-down':
    case 'browser-down': {
      const ifWorks = skip('crashed', `Three times, while other routes work: ${detail}`);
      const otherwise: Step = { do: 'halt', detail: `It went wrong again after each restart. ${detail}` };
      const next: Step = times < MAX_REPEATS ? RETRY : { do: 'probe', route: 'any', ifWorks, otherwise };
      return { do: 'restart', what: cause === 'app-down' ? 'app' : 'browser', next };
    }
    case 'extension-unreachable': {
      const otherwise: Step =
        times <= MAX_REPEATS
          ? { do: 'restart', what: times === 1 ? 'browser' : 'extension', next: RETRY }
          : { do: 'halt', detail: `${detail} Open Chrome, and check that Claude in Chrome is on and signed in.` };
      if (!incident.mayBeThePage || times === 1) return otherwise;
      // The user's Chrome is not restarted for one page that blocks its tab.
      const ifWorks =
        times < MAX_REPEATS ? RETRY : skip('not-a-page', `It blocks its tab, as a dialog does. ${detail}`);
      return { do: 'probe', route: 'any', ifWorks, otherwise };
    }
    case 'usage-limit':
    case 'backend-down':
    case 'rate-limited':
    case 'api-trouble':
    case 'signed-out':
    case 'crashes':
    case 'machine-slept': {
      const step = waitOrHalt(incident, { ...circumstances, times }, policy);
      // Once the machine is awake there is nothing to wait for.
      return cause === 'machine-slept' && step.do === 'wait' ? { do: 'retry', alone: true } : step;
    }
  }
}

function skip(reason: SkipReason, detail: string): Step {
  return { do: 'record', verdict: skipped(reason, detail) };
}
