import { isError } from '../results/failure.ts';
import { withPlace } from '../results/finding-id.ts';
import type { Attachment, Job, JobResult, Usage } from '../results/job.ts';
import type { FailedRequest, Outcome, SignIn } from '../results/outcome.ts';
import { failedRequestsOf, isPass, MAX_ERRORS, type OutcomeOf, skipped } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';

/** An outcome that can be recorded as a job's result. */
export type Verdict = OutcomeOf<'checked' | 'skipped'>;

/** A job, with the history of its attempts in this run. */
export interface Task {
  job: Job;
  /** The outcomes of the job's attempts, except for any attempt that overlapped another job's incident. */
  outcomes: Outcome[];
  attempts: number;
  retriesUsed: number;
  waitedMs: number;
  usage?: Usage;
  /** The result of the latest sign-in for this job. */
  signIn?: SignIn;
  /** The role has signed in again since this job got a 401. */
  hasRenewedSession?: boolean;
  /** The job was moved to the end of the queue, so that other routes could first show whether its API works. */
  wasSetAside?: boolean;
  /** The job needs claude, and will run again while no other job does. */
  wasDeferred?: boolean;
  /** The failed requests that are known not to come from an outage, each as `"<endpoint> <status>"`. */
  confirmed: Set<string>;
  confirmations: number;
  latest?: AttemptFacts;
  /** A flow's first replay that failed, not counting one that was put down to an incident. */
  firstFailure?: FailedReplay;
  /** The job is being run again only to confirm its failure, and not because `retries` gives it another chance. */
  isConfirming?: boolean;
}

interface AttemptFacts {
  token: string;
  durationMs: number;
  attachments?: Attachment[];
  /** The names of the jobs that ran during some of the attempt. */
  beside: string[];
}

export interface FailedReplay extends AttemptFacts {
  outcome: Outcome;
}

/** The most failures that a result stores for comparison with other sweeps. */
const MAX_FAILURES = 100;

export function newTask(job: Job): Task {
  return { job, outcomes: [], attempts: 0, retriesUsed: 0, waitedMs: 0, confirmed: new Set(), confirmations: 0 };
}

/** Whether the job may be run just to see if the app works. A flow may not, since it changes data. */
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
  if (checks.passCount + checks.failCount === 0)
    return resultOf(task, skipped('no-checks', 'No check ran on the page.'));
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
    // If the job met an incident, its timeouts and failed requests were part of that incident, and do not make it flaky.
    const hasMetIncident = outcomes.some(({ kind }) => kind === 'incident');
    const own = outcomes.filter(
      (outcome) => !hasMetIncident || (outcome.kind !== 'skipped' && failedRequestsOf(outcome).length === 0),
    );
    const firstError = checks.repaired ? undefined : own.map(firstErrorIn).find(Boolean);
    return { status: 'passed', ...found, flaky: firstError ? true : undefined, firstError, ...facts };
  }
  return { status: 'failed', ...found, lacksPanel: verdict.lacksPanel || undefined, ...facts };
}

export function firstErrorIn(outcome: Outcome): string | undefined {
  if (outcome.kind === 'checked') return outcome.checks.failures.find(isError)?.message;
  if (outcome.kind === 'deferred') return outcome.firstError;
  return outcome.kind === 'skipped' && outcome.reason === 'timeout' ? outcome.detail : undefined;
}
