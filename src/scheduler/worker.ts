import { randomBytes } from 'node:crypto';
import type { AttemptReport, Executor } from '../drivers/driver.ts';
import type { AgentStep } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import { addUsage, NO_USAGE } from '../results/job.ts';
import type { Outcome, SignIn } from '../results/outcome.ts';
import { failedRequestsOf, fatal, isPass } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import { SetupError } from '../system/errors.ts';
import { sleep } from '../system/waiting.ts';
import type { SchedulerContext } from './context.ts';
import type { Pace } from './pace.ts';
import type { SweepControl } from './sweep-control.ts';
import type { Task } from './task.ts';

/** Makes one attempt at a time, with an executor that it keeps for as long as the jobs have the same role and target. */
export class Worker {
  #open?: { key: string; executor: Executor };
  /** The delay that the last attempt calls for before the next. */
  #restMs = 0;

  constructor(
    private readonly number: number,
    private readonly run: SchedulerContext,
    private readonly control: SweepControl,
    private readonly pace: Pace,
  ) {
    run.record({ type: 'worker-started', worker: number });
  }

  async rest(): Promise<void> {
    await sleep(this.#restMs, this.control.signal);
    this.#restMs = 0;
  }

  /** An attempt that did not pass while the app was down, or the machine asleep, gives an incident. */
  async attempt(task: Task, { isAlone = false } = {}): Promise<Outcome> {
    const { settings, recovery, interrupt } = this.run;
    const before = await recovery.checkPort(interrupt);
    if (!before.up) return { kind: 'incident', cause: 'app-down', detail: before.detail };

    const startedAt = Date.now();
    const outcome = await this.#execute(task, isAlone);
    const reason = outcome.kind === 'skipped' ? outcome.reason : undefined;
    if (reason === 'no-checks') return outcome;
    const between = hasSteps(task.job.subject) ? 0 : settings.delayBetweenRoutes;
    this.#restMs = (reason === 'crashed' ? settings.delayAfterCrash : between) + this.pace.current.delayMs;
    if (isPass(outcome) || outcome.kind === 'fatal' || outcome.kind === 'inconclusive') return outcome;

    if (this.run.runControl.hasSleptSince(startedAt)) {
      return { kind: 'incident', cause: 'machine-slept', detail: 'The machine slept during an attempt.' };
    }
    // An app that limits requests is up, and another request would only use up more of the limit.
    if (outcome.kind === 'incident' || failedRequestsOf(outcome).some(({ status }) => status === 429)) return outcome;
    const after = await recovery.probeApp(interrupt);
    return after.up ? outcome : { kind: 'incident', cause: 'app-down', detail: after.detail };
  }

  async signIn(job: Job, options: { anew: boolean }): Promise<SignIn> {
    return (await this.#executorFor(job)).signIn(job, options, this.control.signal);
  }

  /** Its last executor ends with the driver, which is quicker than closing each tab first. */
  stop(): void {
    this.run.record({ type: 'worker-stopped', worker: this.number });
  }

  async #execute(task: Task, isAlone: boolean): Promise<Outcome> {
    const { record, interrupt, runControl } = this.run;
    const { job } = task;
    const executor = await this.#executorFor(job);
    const token = newToken();
    const names = { job: job.id, route: job.subject.name, attempt: token };
    const onStep = (step: AgentStep): void => record({ type: 'agent-step', ...names, step });

    record({ type: 'attempt-started', ...names, worker: this.number });
    interrupt.throwIfAborted();
    const startedAt = performance.now();
    const { costLeft } = runControl;
    const report = await executor.run({ token, job, isAlone, onStep, costLeft }, interrupt).catch(asFatal);
    const { outcome, usage, attachments, remarks = [] } = report;
    // A Ctrl+C reaches the child processes too, so what they report then is no verdict.
    if (interrupt.aborted && !isPass(outcome)) {
      if (usage) record({ type: 'attempt-ended', ...names, outcome: 'interrupted', usage });
      throw interrupt.reason;
    }

    if (outcome.kind !== 'deferred') task.attempts++;
    // A sign-in may wait half a minute for a one-time code, which would make its route look slow.
    const ownStart = Math.max(startedAt, this.run.sessions.signInEndedAt(job.role));
    task.latest = { token, durationMs: Math.round(performance.now() - ownStart), attachments };
    if (usage) task.usage = addUsage(task.usage ?? NO_USAGE, usage);
    const warning = runControl.addUsage(report);
    if (warning) record({ type: 'note', level: 'warning', text: warning });
    for (const remark of remarks) record({ type: 'note', level: 'detail', text: `${job.subject.name}: ${remark}` });
    record({ type: 'attempt-ended', ...names, outcome: nameOf(outcome), usage });
    return outcome;
  }

  async #executorFor(job: Job): Promise<Executor> {
    const { subject, section, role, browser, device } = job;
    const key = JSON.stringify([subject.kind, role, browser, device]);
    if (this.#open?.key !== key) {
      await this.#open?.executor[Symbol.asyncDispose]();
      this.#open = { key, executor: this.run.driverFor(job).open({ section, role, browser, device }) };
    }
    return this.#open.executor;
  }
}

/** Short, because a model retypes it, and shaped like nothing that Claude in Chrome withholds. */
export function newToken(): string {
  return `k${randomBytes(5).readUIntBE(0, 5).toString(36).padStart(8, '0')}`;
}

function asFatal(error: unknown): AttemptReport {
  if (error instanceof SetupError) return { outcome: fatal(error.message) };
  throw error;
}

function nameOf(outcome: Outcome): string {
  if (outcome.kind === 'incident') return outcome.cause;
  return outcome.kind === 'skipped' ? outcome.reason : outcome.kind;
}
