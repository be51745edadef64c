import { isError } from '../results/failure.ts';
import { withPlace } from '../results/finding-id.ts';
import type { Attachment, Job, JobResult, Usage } from '../results/job.ts';
import type { FailedRequest, Outcome, SignIn } from '../results/outcome.ts';
import { failedRequestsOf, isPass, MAX_ERRORS, skipped } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import type { Verdict } from './decide-next.ts';

/** A job, and what has become of it in this run. */
export interface Task {
  job: Job;
  /** Those that count against it: one that overlapped another job's incident does not. */
  outcomes: Outcome[];
  attempts: number;
  retriesUsed: number;
  waitedMs: number;
  usage?: Usage;
  /** How its latest sign-in went. */
  signIn?: SignIn;
  /** The role has signed in anew since this job met a 401. */
  hasRenewedSession?: boolean;
  /** It has been put at the end of the queue once, to see whether its API works elsewhere. */
  wasSetAside?: boolean;
  /** It waits to be tried alone. */
  wasDeferred?: boolean;
  /** The failed requests that were found to be no outage, by endpoint and status. */
  confirmed: Set<string>;
  confirmations: number;
  latest?: { token: string; durationMs: number; attachments?: Attachment[] };
}

/** A result keeps this many failures, for the comparison with other sweeps. */
const MAX_FAILURES = 100;

export function newTask(job: Job): Task {
  return { job, outcomes: [], attempts: 0, retriesUsed: 0, waitedMs: 0, confirmed: new Set(), confirmations: 0 };
}

/** Whether the job may be run just to see if the app works. A flow changes data. */
export function canProbe({ subject, hasSideEffects }: Job): boolean {
  return !hasSteps(subject) && !hasSideEffects;
}

export function confirmationKey({ endpoint, status }: FailedRequest): string {
  return `${endpoint} ${status}`;
}

export function resultOf(task: Task, verdict: Verdict): JobResult {
  const { job, outcomes, attempts, usage, latest } = task;
  const attachments = latest?.attachments?.length ? latest.attachments : undefined;
  const facts = {
    attempts,
    durationMs: latest?.durationMs ?? 0,
    finishedAt: Date.now(),
    browser: job.browser,
    device: job.device,
    usage,
    attachments,
  };
  if (verdict.kind === 'skipped') {
    return {
      status: 'skipped',
      passCount: 0,
      failCount: 0,
      reason: verdict.reason,
      errors: [verdict.detail],
      ...facts,
    };
  }

  const { failures: all, incomplete, ...checks } = verdict.checks;
  if (checks.passCount + checks.failCount === 0) return resultOf(task, skipped('no-checks', 'No check ran on it.'));
  const kept = all.slice(0, MAX_FAILURES).map((failure) => withPlace(failure, job.subject.name));
  const failures = kept.length > 0 ? kept : undefined;
  const errors = all.filter(isError).slice(0, MAX_ERRORS);
  const isCutShort = checks.failCount > (failures?.length ?? 0) && errors.length === MAX_ERRORS;
  const found = {
    ...checks,
    errors: errors.map(({ message }) => message),
    failures,
    incomplete: incomplete || isCutShort || undefined,
  };
  if (isPass(verdict)) {
    // Next to an incident, a timeout or a failed request was the start or the end of that incident.
    const hasMetIncident = outcomes.some(({ kind }) => kind === 'incident');
    const own = outcomes.filter(
      (outcome) => !hasMetIncident || (outcome.kind !== 'skipped' && failedRequestsOf(outcome).length === 0),
    );
    const firstError = checks.repaired ? undefined : own.map(firstErrorIn).find(Boolean);
    return { status: 'passed', ...found, flaky: firstError ? true : undefined, firstError, ...facts };
  }
  return { status: 'failed', ...found, lacksPanel: verdict.lacksPanel || undefined, ...facts };
}

function firstErrorIn(outcome: Outcome): string | undefined {
  if (outcome.kind === 'checked') return outcome.checks.failures.find(isError)?.message;
  if (outcome.kind === 'deferred') return outcome.firstError;
  return outcome.kind === 'skipped' && outcome.reason === 'timeout' ? outcome.detail : undefined;
}
