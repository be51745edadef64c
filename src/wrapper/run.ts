import type { Config } from '../config/resolve.ts';
import type { Route } from '../config/schema.ts';
import type { Driver, Outcome } from '../results/driver.ts';
import type { Job, NewEvent } from '../results/events.ts';
import type { Recovery } from '../results/recovery.ts';
import { dueJobs, type Sweep } from '../results/sweep.ts';
import { sleep } from '../system/waiting.ts';
import { decideNext, SETUP_REMEDIES, type Step, type Streak, type Verdict } from './decide-next.ts';
import { newTask, resultOf, type Task } from './task.ts';
import type { Watch } from './watch.ts';

export interface LoopParts {
  config: Config;
  /** The live fold: `record` brings it up to date before it returns. */
  sweep: Sweep;
  record(event: NewEvent): void;
  driver: Driver;
  recovery: Recovery;
  bail?: boolean;
  /** Abandons the attempts in flight. */
  interrupt: AbortSignal;
}

const PAUSE_POLL = 200;

/** One start of the runner: the tasks that are left, and what the finished ones have shown. */
export class Run {
  /** The share of the plan's usage window that is spent. */
  planUsed = 0;
  hasSeenPanel = false;
  hasRecovered = false;

  /** The next task is the last. */
  #queue: Task[];
  readonly #streaks: Record<Streak, Job[]> = { crashes: [], 'set-up': [], 'signed-out': [] };
  readonly #routes = new Map<string, Map<string, Route>>();

  constructor(
    readonly parts: LoopParts,
    readonly watch: Watch,
  ) {
    this.#queue = dueJobs(parts.sweep).reverse().map(newTask);
  }

  get hasTasks(): boolean {
    return this.#queue.length > 0;
  }

  take(): Task | undefined {
    return this.#queue.pop();
  }

  putBack(task: Task): void {
    this.#queue.push(task);
  }

  routeOf({ section, route }: Job): Route {
    const byPath = (): Map<string, Route> => new Map(this.parts.config.routes[section]?.map((one) => [one.path, one]));
    return this.#routes.getOrInsertComputed(section, byPath).get(route) ?? { path: route };
  }

  /** Whether another attempt may begin now. */
  isClear(): boolean {
    const { maxCostUsd = Number.POSITIVE_INFINITY, maxUsage = Number.POSITIVE_INFINITY } = this.parts.config.budget;
    const { costUsd } = this.parts.sweep.usage;
    this.watch.look();
    if (costUsd >= maxCostUsd) {
      this.watch.endWith('halted', `The sweep has cost $${costUsd.toFixed(2)}. Raise budget.maxCostUsd to go on.`);
    }
    if (this.planUsed >= maxUsage) {
      const share = Math.round(this.planUsed * 100);
      this.watch.endWith('halted', `${share}% of the plan's usage window is spent, which reaches budget.maxUsage.`);
    }
    return !this.watch.signal.aborted && !this.watch.isPaused;
  }

  /** Waits out a pause. Rejects if the run has ended. */
  async untilClear(): Promise<void> {
    if (this.isClear()) return;
    this.watch.signal.throwIfAborted();
    this.parts.record({ type: 'paused' });
    while (!this.isClear()) await sleep(PAUSE_POLL, this.watch.signal);
    this.parts.record({ type: 'continued' });
  }

  /** What follows the task's latest outcome. */
  decide({ job, outcomes, signIn, waitedMs }: Task, outcome: Outcome): Step {
    const streaks = {
      crashes: this.#streaks.crashes.length,
      'set-up': this.#streaks['set-up'].length,
      'signed-out': this.#streaks['signed-out'].filter(({ role }) => role === job.role).length,
    };
    const { hasSeenPanel, hasRecovered } = this;
    const times = { waitedMs, now: Date.now(), haltAt: this.watch.haltAt };
    const circumstances = { earlier: outcomes, streaks, hasSeenPanel, hasRecovered, signIn, ...times };
    return decideNext(outcome, circumstances, this.parts.config);
  }

  finish(task: Task, verdict: Verdict): void {
    const { job, latest } = task;
    const result = resultOf(task, verdict);
    this.parts.record({ type: 'job-finished', job: job.id, route: job.route, attempt: latest?.token ?? '', result });
    if (this.parts.bail && result.status !== 'passed')
      this.watch.endWith('bailed', `--bail: ${job.route} ${result.status}.`);

    const { reason } = result;
    // This verdict may have been reached with no browser at all, and then proves nothing about the next.
    if (reason === 'no-checks') return;
    this.hasSeenPanel ||= verdict.kind === 'audited' && !verdict.lacksPanel;
    this.hasRecovered &&= reason === 'crashed';
    if (reason && reason in SETUP_REMEDIES && !this.hasSeenPanel) this.#streaks['set-up'].push(job);
    this.#extend('crashes', job, reason === 'crashed');
    this.#extend('signed-out', job, reason === 'signed-out');
  }

  /** Takes a streak's results back, and puts its jobs first in line. */
  reopen(streak: Streak, why: string, only: (job: Job) => boolean = () => true): void {
    const jobs = this.#streaks[streak].splice(0).filter(only);
    if (jobs.length > 0) this.parts.record({ type: 'jobs-reopened', jobs: jobs.map(({ id }) => id), why });
    this.#queue.push(...jobs.reverse().map(newTask));
  }

  /** Leaves the role's jobs pending. */
  park(role: string, detail: string): void {
    this.reopen('signed-out', detail, (job) => job.role === role);
    this.#queue = this.#queue.filter(({ job }) => job.role !== role);
    this.parts.record({ type: 'role-parked', role, detail });
  }

  #extend(streak: Streak, job: Job, continues: boolean): void {
    if (continues) this.#streaks[streak].push(job);
    else this.#streaks[streak].length = 0;
  }
}
