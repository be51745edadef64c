import { randomBytes } from 'node:crypto';
import { routeUrl } from '../config/routes.ts';
import { SetupError } from '../config/setup-error.ts';
import type { Observation, Outcome, Seat, Session, SignIn } from '../results/driver.ts';
import type { AgentStep, Job } from '../results/events.ts';
import { addUsage, NO_USAGE } from '../results/sweep.ts';
import { sleep } from '../system/waiting.ts';
import { type Place, placesOf } from './plan.ts';
import type { Run } from './run.ts';
import { isPass, type Task } from './task.ts';

/** Makes one attempt at a time, in a session that it keeps for as long as the jobs suit it. */
export class Worker implements AsyncDisposable {
  #open?: { key: string; session: Session };
  /** What the last route has earned the app, or claude, in rest. */
  #restMs = 0;

  constructor(
    readonly number: number,
    private readonly run: Run,
  ) {
    run.parts.record({ type: 'worker-started', worker: number });
  }

  async rest(): Promise<void> {
    await sleep(this.#restMs, this.run.watch.signal);
    this.#restMs = 0;
  }

  /** What came of it, with the surroundings' faults told from the page's. */
  async attempt(task: Task): Promise<Outcome> {
    const { config, recovery, interrupt } = this.run.parts;
    const before = await recovery.glanceAtApp(interrupt);
    if (!before.up) return { kind: 'incident', cause: 'app-down', detail: before.detail };

    const startedAt = Date.now();
    const outcome = await this.#audit(task);
    const reason = outcome.kind === 'unaudited' ? outcome.reason : undefined;
    if (reason === 'no-checks') return outcome;
    this.#restMs = reason === 'crashed' ? config.delayAfterCrash : config.delayBetweenRoutes;
    if (isPass(outcome) || outcome.kind === 'fatal' || outcome.kind === 'inconclusive') return outcome;

    if (this.run.watch.hasSleptSince(startedAt)) {
      return { kind: 'incident', cause: 'machine-slept', detail: 'The machine slept during an attempt.' };
    }
    if (outcome.kind === 'incident') return outcome;
    const after = await recovery.probeApp(interrupt);
    return after.up ? outcome : { kind: 'incident', cause: 'app-down', detail: after.detail };
  }

  async signIn(job: Job): Promise<SignIn> {
    const session = await this.#sessionFor(job);
    return session.signIn(routeUrl(this.run.parts.config.appUrl, job.route), this.run.watch.signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#open?.session[Symbol.asyncDispose]();
    this.run.parts.record({ type: 'worker-stopped', worker: this.number });
  }

  async #audit(task: Task): Promise<Outcome> {
    const { config, sweep, record, interrupt } = this.run.parts;
    const { job } = task;
    const session = await this.#sessionFor(job);
    const token = newToken();
    const names = { job: job.id, route: job.route, attempt: token };
    const onStep = (step: AgentStep): void => record({ type: 'agent-step', ...names, step });
    const attempt = {
      sweep: sweep.id,
      token,
      job,
      route: this.run.routeOf(job),
      url: routeUrl(config.appUrl, job.route),
      onStep,
    };

    record({ type: 'attempt-started', ...names, worker: this.number });
    interrupt.throwIfAborted();
    const startedAt = performance.now();
    const {
      outcome,
      usage,
      planUsed,
      artifacts,
      remarks = [],
    } = await session.audit(attempt, interrupt).catch(asFatal);
    // A Ctrl+C reaches the children too, and what they make of it is no verdict.
    if (interrupt.aborted && !isPass(outcome)) {
      if (usage) record({ type: 'attempt-ended', ...names, outcome: 'interrupted', usage });
      throw interrupt.reason;
    }

    task.attempts++;
    task.latest = { token, durationMs: Math.round(performance.now() - startedAt), artifacts, ...this.#placeOf(job) };
    if (usage) task.usage = addUsage(task.usage ?? NO_USAGE, usage);
    this.run.planUsed = planUsed ?? this.run.planUsed;
    for (const remark of remarks) record({ type: 'note', level: 'detail', text: `${job.route}: ${remark}` });
    record({ type: 'attempt-ended', ...names, outcome: nameOf(outcome), usage });
    return outcome;
  }

  async #sessionFor(job: Job): Promise<Session> {
    const seat: Seat = { section: job.section, role: job.role, ...this.#placeOf(job) };
    const key = JSON.stringify(seat);
    if (this.#open?.key !== key) {
      await this.#open?.session[Symbol.asyncDispose]();
      this.#open = { key, session: this.run.parts.driver.open(seat) };
    }
    return this.#open.session;
  }

  #placeOf({ browser, device }: Job): Place {
    const { config } = this.run.parts;
    if (config.strategy !== 'parallel') return { browser, device };
    const places = placesOf(config);
    return places[(this.number - 1) % places.length] ?? {};
  }
}

/** Short, because a model retypes it, and shaped like nothing that Claude in Chrome withholds. */
function newToken(): string {
  return `k${randomBytes(5).readUIntBE(0, 5).toString(36).padStart(8, '0')}`;
}

function asFatal(error: unknown): Observation {
  if (error instanceof SetupError) return { outcome: { kind: 'fatal', detail: error.message } };
  throw error;
}

function nameOf(outcome: Outcome): string {
  if (outcome.kind === 'incident') return outcome.cause;
  return outcome.kind === 'unaudited' ? outcome.reason : outcome.kind;
}
