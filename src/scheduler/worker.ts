import type { AttemptReport } from '../drivers/driver.ts';
import type { AgentStep } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import { addUsage, NO_USAGE } from '../results/job.ts';
import type { Outcome, SignIn } from '../results/outcome.ts';
import { failedRequestsOf, fatal, isPass } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import { newToken } from '../state/artifacts.ts';
import { SetupError } from '../system/errors.ts';
import { sleep } from '../system/waiting.ts';
import type { SchedulerContext } from './context.ts';
import type { Pace } from './pace.ts';
import type { SweepControl } from './sweep-control.ts';
import { firstErrorIn, type Task } from './task.ts';

interface Company {
  /** The scheduler starts no other job until this attempt is over. */
  isAlone?: boolean;
  /** The names of the other jobs in flight. The caller adds those that start during the attempt. */
  beside?: Set<string>;
}

/** Runs one job attempt at a time, with the configured delay between attempts. */
export class Worker {
  /** How long to wait before the next attempt. */
  #restMs = 0;

  constructor(
    private readonly number: number,
    private readonly context: SchedulerContext,
    private readonly control: SweepControl,
    private readonly pace: Pace,
  ) {
    context.record({ type: 'worker-started', worker: number });
  }

  async rest(): Promise<void> {
    await sleep(this.#restMs, this.control.signal);
    this.#restMs = 0;
  }

  /** Runs the job once. If it does not pass and the app was down or the machine slept, returns an incident instead. */
  async attempt(task: Task, company: Company): Promise<Outcome> {
    const { settings, recovery, interrupt } = this.context;
    const before = await recovery.checkPort(interrupt);
    if (!before.up) return { kind: 'incident', cause: 'app-down', detail: before.detail };

    const startedAt = Date.now();
    const outcome = await this.#execute(task, company);
    const reason = outcome.kind === 'skipped' ? outcome.reason : undefined;
    if (reason === 'no-checks') return outcome;
    const between = hasSteps(task.job.subject) ? 0 : settings.delayBetweenRoutes;
    this.#restMs = (reason === 'crashed' ? settings.delayAfterCrash : between) + this.pace.current.delayMs;
    if (isPass(outcome) || outcome.kind === 'fatal' || outcome.kind === 'inconclusive') return outcome;

    if (this.context.runControl.hasSleptSince(startedAt)) {
      return { kind: 'incident', cause: 'machine-slept', detail: 'The machine slept during an attempt.' };
    }
    // An app that answers 429 is up, and a health check would only use up more of its rate limit.
    if (outcome.kind === 'incident' || failedRequestsOf(outcome).some(({ status }) => status === 429)) return outcome;
    const after = await recovery.probeApp(interrupt);
    return after.up ? outcome : { kind: 'incident', cause: 'app-down', detail: after.detail };
  }

  signIn(job: Job, options: { discardSession: boolean }): Promise<SignIn> {
    return this.context.driverFor(job).signIn(job, options, this.control.signal);
  }

  stop(): void {
    this.context.record({ type: 'worker-stopped', worker: this.number });
  }

  async #execute(task: Task, { isAlone = false, beside = new Set() }: Company): Promise<Outcome> {
    const { record, interrupt, runControl } = this.context;
    const { job } = task;
    const driver = this.context.driverFor(job);
    const token = newToken();
    const names = { job: job.id, route: job.subject.name, attempt: token };
    const onStep = (step: AgentStep): void => record({ type: 'agent-step', ...names, step });

    record({ type: 'attempt-started', ...names, worker: this.number });
    interrupt.throwIfAborted();
    const startedAt = performance.now();
    const { costLeft } = runControl;
    const report = await driver.run({ token, job, isAlone, onStep, costLeft }, interrupt).catch(asFatal);
    const { outcome, usage, attachments, remarks = [] } = report;
    // Ctrl+C reaches the child processes too, so any failure that they report after an interrupt is ignored.
    if (interrupt.aborted && !isPass(outcome)) {
      if (usage) record({ type: 'attempt-ended', ...names, outcome: 'interrupted', usage });
      throw interrupt.reason;
    }

    if (outcome.kind !== 'deferred') task.attempts++;
    // The duration excludes any sign-in, which may wait 30 seconds for a one-time code and make the route look slow.
    const ownStart = Math.max(startedAt, this.context.sessions.signInEndedAt(job.role));
    task.latest = { token, durationMs: Math.round(performance.now() - ownStart), attachments, beside: [...beside] };
    const hasFailedBefore = task.firstFailure && task.outcomes.includes(task.firstFailure.outcome);
    if (hasSteps(job.subject) && firstErrorIn(outcome) && !hasFailedBefore)
      task.firstFailure = { ...task.latest, outcome };
    if (usage) task.usage = addUsage(task.usage ?? NO_USAGE, usage);
    const warning = runControl.addUsage(report);
    if (warning) record({ type: 'note', level: 'warning', text: warning });
    for (const remark of remarks) record({ type: 'note', level: 'detail', text: `${job.subject.name}: ${remark}` });
    record({ type: 'attempt-ended', ...names, outcome: nameOf(outcome), usage });
    return outcome;
  }
}

function asFatal(error: unknown): AttemptReport {
  if (error instanceof SetupError) return { outcome: fatal(error.message) };
  throw error;
}

function nameOf(outcome: Outcome): string {
  if (outcome.kind === 'incident') return outcome.cause;
  return outcome.kind === 'skipped' ? outcome.reason : outcome.kind;
}
