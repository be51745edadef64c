import { diff } from '../results/diff.ts';
import { type Dismissals, dismissalOf } from '../results/dismissals.ts';
import { isError } from '../results/failure.ts';
import type { Job } from '../results/job.ts';
import { observe, observePast } from '../results/observation.ts';
import type { FailedRequest, Outcome } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import { withDifferences } from '../results/with-differences.ts';
import { readDismissals } from '../state/known.ts';
import { SetupError } from '../system/errors.ts';
import { ApiHistory } from './api-history.ts';
import { confirmedResultOf } from './confirmation.ts';
import type { SchedulerContext } from './context.ts';
import type { Decision } from './decide-next.ts';
import { decideNext } from './decide-next.ts';
import type { Streak } from './failure-streaks.ts';
import { FailureStreaks } from './failure-streaks.ts';
import type { JobQueue } from './job-queue.ts';
import type { Pace } from './pace.ts';
import type { SweepControl } from './sweep-control.ts';
import type { Task } from './task.ts';
import { confirmationKey, newTask, resultOf, type Verdict } from './task.ts';

/** The most outage checks for one job. Otherwise a page whose failing URLs change on each load would loop forever. */
const MAX_CONFIRMATIONS = 3;

/** Asks `decideNext` about each attempt, records results, and withdraws those that turn out to come from an incident. */
export class Verdicts {
  readonly streaks = new FailureStreaks();
  readonly apis: ApiHistory;

  constructor(
    private readonly context: SchedulerContext,
    private readonly queue: JobQueue,
    private readonly control: SweepControl,
    private readonly pace: Pace,
  ) {
    const { jobs, results } = context.sweep;
    const passed = [...jobs.values()].filter(({ id }) => results.get(id)?.status === 'passed');
    this.apis = new ApiHistory(passed, context.settings.appUrl);
  }

  decide(task: Task, outcome: Outcome): Decision {
    const { job, outcomes: earlier, signIn, waitedMs, retriesUsed, hasRenewedSession } = task;
    this.apis.addAttempt(outcome);
    const circumstances = {
      ...this.streaks.before(job),
      earlier,
      signIn,
      waitedMs,
      retriesUsed,
      now: Date.now(),
      haltAt: this.context.runControl.haltAt,
      suspects: task.confirmations < MAX_CONFIRMATIONS ? this.#suspects(task, outcome) : [],
      needsConfirming: this.#couldBlockReview(task, outcome),
      needsReplayAlone: this.#needsReplayAlone(task, outcome),
      canRenewSession: job.role !== '' && !hasRenewedSession,
    };
    return decideNext(outcome, circumstances, this.context.settings);
  }

  /** Whether, in a review, a route has an error that the baseline lacks. A flow has `#needsReplayAlone`. */
  #couldBlockReview(task: Task, outcome: Outcome): boolean {
    const { review, baseline = {} } = this.context.sweep;
    const { job } = task;
    if (!review || hasSteps(job.subject) || outcome.kind !== 'checked') return false;
    const stored = baseline[job.subject.name];
    const before = stored ? observePast({ [job.subject.name]: stored }) : [];
    const shown = diff(before, [observe(job, resultOf(task, outcome))]).flatMap((one) => one.shown);
    return shown.some(({ change, fault }) => isError(fault) && change !== 'kept');
  }

  #needsReplayAlone(task: Task, outcome: Outcome): boolean {
    const { job, latest } = task;
    const { settings, trustsFirstReplay } = this.context;
    if (trustsFirstReplay || !hasSteps(job.subject) || outcome.kind !== 'checked') return false;
    if (outcome.checks.failCount === 0 || !(outcome.lacksTrace || latest?.beside.length)) return false;
    // A dismissed error may be on every page, and would then have all flows replayed one by one in every sweep.
    const dismissals = dismissalsIn(settings.configDir);
    const errors = observe(job, resultOf(task, outcome)).faults.filter(isError);
    return errors.some((error) => !dismissalOf(error, job.subject.name, dismissals));
  }

  record(task: Task, verdict: Verdict): void {
    const { job, latest } = task;
    const result = withDifferences(confirmedResultOf(task, verdict), job.id, this.context.sweep);
    this.context.record({
      type: 'job-finished',
      job: job.id,
      route: job.subject.name,
      attempt: latest?.token ?? '',
      result,
    });
    if (this.context.bail && result.status !== 'passed')
      this.control.endWith('bailed', `--bail: ${job.subject.name} ${result.status}.`);
    this.streaks.add(job, verdict);
    this.apis.addVerdict(job, verdict);
    this.pace.addFinishedJob();
  }

  /** Discards the results of a streak of skipped jobs, and puts those jobs first in the queue. */
  reopen(streak: Streak, why: string, only: (job: Job) => boolean = () => true): void {
    const jobs = this.streaks.take(streak).filter(only);
    if (jobs.length > 0) this.context.record({ type: 'jobs-reopened', jobs: jobs.map(({ id }) => id), why });
    this.queue.putFirst(...jobs.map(newTask));
  }

  /** Takes the jobs of a role that cannot sign in out of the queue. They stay pending until the sweep is resumed. */
  park(role: string, detail: string): void {
    this.reopen('signed-out', detail, (job) => job.role === role);
    this.queue.dropRole(role);
    this.context.record({ type: 'role-parked', role, detail });
  }

  #suspects({ job, confirmed }: Task, outcome: Outcome): FailedRequest[] {
    const isSettled = (request: FailedRequest): boolean =>
      confirmed.has(confirmationKey(request)) || this.apis.isConfirmed(job, request);
    return failedRequestsOf(outcome).filter((request) => !isSettled(request));
  }
}

/** A file that someone is in the middle of editing counts as empty, so that it cannot halt the sweep. */
function dismissalsIn(configDir: string): Dismissals {
  try {
    return readDismissals(configDir, () => {});
  } catch (error) {
    if (error instanceof SetupError) return [];
    throw error;
  }
}
