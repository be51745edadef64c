import { classifyFailure } from '../results/classify.ts';
import type { Outcome, SignIn } from '../results/driver.ts';
import type { Artifacts, Job, JobResult, Usage } from '../results/events.ts';
import { MAX_ERRORS } from '../results/summary.ts';
import type { Verdict } from './decide-next.ts';
import type { Place } from './plan.ts';

/** A job, and what has become of it in this run. */
export interface Task {
  job: Job;
  /** Those that count against it: one that overlapped another route's trouble does not. */
  outcomes: Outcome[];
  attempts: number;
  waitedMs: number;
  usage?: Usage;
  signIn?: SignIn;
  latest?: Place & { token: string; durationMs: number; artifacts?: Artifacts };
}

export function newTask(job: Job): Task {
  return { job, outcomes: [], attempts: 0, waitedMs: 0 };
}

export function isPass(outcome: Outcome): boolean {
  return outcome.kind === 'audited' && outcome.checks.failCount === 0 && outcome.checks.passCount > 0;
}

export function resultOf({ outcomes, attempts, usage, latest }: Task, verdict: Verdict): JobResult {
  const { browser, device, artifacts, durationMs = 0 } = latest ?? {};
  const facts = { attempts, durationMs, finishedAt: Date.now(), browser, device, usage, artifacts };
  if (verdict.kind === 'unaudited') {
    return {
      status: 'skipped',
      passCount: 0,
      failCount: 0,
      reason: verdict.reason,
      errors: [verdict.detail],
      ...facts,
    };
  }

  const { checks } = verdict;
  if (isPass(verdict)) {
    const firstError = outcomes.map(failureIn).find(Boolean);
    return { status: 'passed', ...checks, flaky: firstError ? true : undefined, firstError, ...facts };
  }
  const errors = checks.errors.slice(0, MAX_ERRORS);
  return {
    status: 'failed',
    ...checks,
    errors,
    lacksPanel: verdict.lacksPanel || undefined,
    kinds: [...new Set(errors.map(classifyFailure))],
    ...facts,
  };
}

function failureIn(outcome: Outcome): string | undefined {
  if (outcome.kind === 'audited') return outcome.checks.errors[0];
  return outcome.kind === 'unaudited' && outcome.reason === 'timeout' ? outcome.detail : undefined;
}
