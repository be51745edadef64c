import type { Config } from '../config/resolve.ts';
import { isRetryable, smellsOfOutage, suspicionOf } from '../results/classify.ts';
import type { Outcome, SignIn, Suspicion } from '../results/driver.ts';
import type { SkipReason } from '../results/events.ts';
import { clockTime, plural } from '../results/wording.ts';

export type Verdict = Extract<Outcome, { kind: 'audited' | 'unaudited' }>;
type Incident = Extract<Outcome, { kind: 'incident' }>;

/** Routes in a row whose skips may yet turn out to be the surroundings' fault. */
export type Streak = 'crashes' | 'set-up' | 'signed-out';

/** A `proven` route has passed in this sweep. A `guarded` one opens for the role, and not for a stranger. */
export type Control = 'proven' | 'same-role' | 'guarded' | 'any';

export type Step =
  | { do: 'record'; verdict: Verdict }
  | { do: 'retry' }
  /** Make sure of the app's backend and of the sign-in, and try once more. */
  | { do: 'confirm'; suspicion: Suspicion }
  | { do: 'sign-in' }
  | { do: 'repair'; what: 'app' | 'browser' | 'extension'; next: Step }
  /** Restart the dev server and Chrome, and sweep the routes of the crash streak again. */
  | { do: 'recover' }
  | { do: 'wait'; until: number }
  /** Another route tells whether the trouble is this route's own. */
  | { do: 'control'; route: Control; ifWorks: Step; otherwise: Step }
  | { do: 'park'; detail: string }
  | { do: 'halt'; detail: string; reopen?: Streak };

export interface Circumstances {
  /** The job's earlier outcomes in this run. */
  earlier: Outcome[];
  /** The length of each streak before this job. */
  streaks: Record<Streak, number>;
  /** The panel has answered on some route of this run. */
  hasSeenPanel: boolean;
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

type Policy = Pick<
  Config,
  'driver' | 'retries' | 'maxAuthRetries' | 'maxConsecutiveCrashes' | 'delayAfterCrash' | 'budget'
>;

const RETRY: Step = { do: 'retry' };
const STRIKES = 3;
const MOST_BACKOFFS = 8;
const LONGEST_BACKOFF = 5 * 60_000;
const LIMIT_POLL = 15 * 60_000;
/** The service's clock and ours differ a little. */
const RESET_MARGIN = 2000;

/** The whole failure policy: what follows an attempt. */
export function decideNext(outcome: Outcome, circumstances: Circumstances, policy: Policy): Step {
  switch (outcome.kind) {
    case 'audited':
      return afterChecks(outcome, circumstances, policy);
    case 'unaudited':
      return afterGap(outcome, circumstances, policy);
    case 'inconclusive':
      return circumstances.earlier.some(({ kind }) => kind === 'inconclusive')
        ? skip('unverified', outcome.detail)
        : RETRY;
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

function afterChecks(verdict: Verdict & { kind: 'audited' }, { earlier }: Circumstances, { retries }: Policy): Step {
  const { failCount, errors } = verdict.checks;
  if (failCount === 0) return { do: 'record', verdict };

  const failures = earlier.filter(({ kind }) => kind === 'audited');
  const wasConfirmed = failures.some(suspicionOf);
  const suspicion = suspicionOf(verdict);
  if (!wasConfirmed && suspicion) return { do: 'confirm', suspicion };
  const retried = failures.length - Number(wasConfirmed);
  return retried < retries && errors.every(isRetryable) ? RETRY : { do: 'record', verdict };
}

function afterGap(verdict: Verdict & { kind: 'unaudited' }, circumstances: Circumstances, policy: Policy): Step {
  const { reason, detail } = verdict;
  const { earlier, streaks, hasRecovered, hasSeenPanel } = circumstances;
  const record: Step = { do: 'record', verdict };
  const repeats = earlier.filter((outcome) => outcome.kind === 'unaudited' && outcome.reason === reason).length;

  if (reason === 'crashed' && streaks.crashes + 1 >= policy.maxConsecutiveCrashes) {
    if (!hasRecovered) return { do: 'recover' };
    const routes = plural(streaks.crashes + 1, 'route');
    return {
      do: 'halt',
      reopen: 'crashes',
      detail: `${routes} in a row crashed, also after a full recovery. ${detail}`,
    };
  }
  if (repeats === 0 && (reason === 'unverified' || reason === 'navigated' || smellsOfOutage(detail))) return RETRY;
  if (reason === 'timeout' && repeats < policy.retries) return RETRY;

  const remedy = SETUP_REMEDIES[reason];
  if (!remedy || hasSeenPanel || streaks['set-up'] + 1 < STRIKES) return record;
  const otherwise: Step = {
    do: 'halt',
    reopen: 'set-up',
    detail: `The first three routes gave no verdict. ${detail} ${remedy}`,
  };
  return { do: 'control', route: 'proven', ifWorks: record, otherwise };
}

export const SETUP_REMEDIES: Partial<Record<SkipReason, string>> = {
  'no-panel': "Check that the audit extension is on, that its manifest matches appUrl, and auditPanel's ids.",
  unverified: 'runner.log has each step.',
};

function afterSignOut(landedOn: string, { earlier, signIn, streaks }: Circumstances, policy: Policy): Step {
  if (signIn?.kind === 'refused') return { do: 'park', detail: signIn.detail };

  const retried = earlier.filter(({ kind }) => kind === 'signed-out').length;
  const isAnonymous = signIn?.kind === 'anonymous';
  const mostRetries = isAnonymous ? 1 : policy.maxAuthRetries;
  const trouble = signIn && 'detail' in signIn ? signIn.detail : undefined;
  const remedy = trouble ?? (isAnonymous ? 'Give the section an account under auth.' : 'Check its account under auth.');
  const goOn: Step =
    retried < mostRetries ? { do: 'sign-in' } : { do: 'park', detail: `Signed out, at ${landedOn}. ${remedy}` };

  // With a session that is lost for good, a control route that works may just be public.
  const isLost = trouble !== undefined && streaks['signed-out'] > 0;
  if (isLost || retried !== Math.min(STRIKES - 1, mostRetries)) return goOn;
  // Only the direct driver can look as a stranger.
  const route = signIn?.kind === 'unable' && policy.driver === 'direct' ? 'guarded' : 'same-role';
  const doubt = trouble && route === 'same-role' ? ` If that one is public: ${trouble}` : '';
  const ifWorks = skip(
    'signed-out',
    `It sends this role to sign in, at ${landedOn}, while another route works.${doubt}`,
  );
  return { do: 'control', route, ifWorks, otherwise: goOn };
}

function afterIncident(incident: Incident, circumstances: Circumstances, policy: Policy): Step {
  const { cause, detail, resetsAt } = incident;
  const { earlier, now } = circumstances;
  const times = 1 + earlier.filter((outcome) => outcome.kind === 'incident' && outcome.cause === cause).length;
  const backoff = (longest: number): number => now + Math.min(policy.delayAfterCrash * 2 ** (times - 1), longest);

  switch (cause) {
    case 'app-down':
    case 'browser-down': {
      const ifWorks = skip('crashed', `Three times, while other routes work: ${detail}`);
      const otherwise: Step = { do: 'halt', detail: `It went wrong again after each repair. ${detail}` };
      const next: Step = times < STRIKES ? RETRY : { do: 'control', route: 'any', ifWorks, otherwise };
      return { do: 'repair', what: cause === 'app-down' ? 'app' : 'browser', next };
    }
    case 'extension-unreachable': {
      const otherwise: Step =
        times <= STRIKES
          ? { do: 'repair', what: times === 1 ? 'browser' : 'extension', next: RETRY }
          : { do: 'halt', detail: `${detail} Open Chrome, and check that Claude in Chrome is on and signed in.` };
      if (!incident.mayBeThePage || times === 1) return otherwise;
      // The user's Chrome is not restarted for one page that blocks its tab.
      const ifWorks = times < STRIKES ? RETRY : skip('not-a-page', `It blocks its tab, as a dialog does. ${detail}`);
      return { do: 'control', route: 'any', ifWorks, otherwise };
    }
    case 'usage-limit': {
      const until =
        resetsAt && resetsAt > now
          ? resetsAt + RESET_MARGIN
          : Math.max(now + 1000, resetsAt ? backoff(LIMIT_POLL) : now + LIMIT_POLL);
      const obstacle = obstacleTo(until, circumstances, policy);
      if (!obstacle) return { do: 'wait', until };
      const when = resetsAt
        ? `It resets at ${clockTime(resetsAt)}, which is`
        : 'Its reset is unknown, and the next try would be';
      return { do: 'halt', detail: `The plan's usage limit is reached. ${when} past ${obstacle}.` };
    }
    default:
      return times <= MOST_BACKOFFS
        ? { do: 'wait', until: cause === 'machine-slept' ? now : backoff(LONGEST_BACKOFF) }
        : { do: 'halt', detail: `It went wrong ${times} times in a row. ${detail}` };
  }
}

function obstacleTo(until: number, { now, waitedMs, haltAt }: Circumstances, { budget }: Policy): string | undefined {
  if (until > haltAt) return `until (${clockTime(haltAt)})`;
  return waitedMs + until - now > budget.maxWait ? 'budget.maxWait' : undefined;
}

function skip(reason: SkipReason, detail: string): Step {
  return { do: 'record', verdict: { kind: 'unaudited', reason, detail } };
}
