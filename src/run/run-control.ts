import { MAX_COST_REACHED } from '../agent/budget.ts';
import type { Config } from '../config/resolve.ts';
import type { Ending, NewEvent } from '../results/events.ts';
import type { Usage } from '../results/job.ts';
import type { StateFolder } from '../state/folder.ts';
import { isRequested } from '../state/requests.ts';
import { sleep } from '../system/waiting.ts';

export interface RunEnd {
  ending: Ending;
  detail?: string;
}

/** The start or the end of a pause, or of a wait for an outage or a limit to pass. */
export type Delay = Extract<NewEvent, { type: 'paused' | 'waiting' | 'continued' }>;

interface ControlParts {
  /** The folder in which the `stop` and `pause` commands leave their request files. */
  state: StateFolder;
  interrupt: AbortSignal;
  announce(delay: Delay): void;
}

const NO_FIGURE =
  "claude gave no figure for the plan's usage, so budget.maxUsage cannot halt this run until one comes. An API key " +
  'never gives one. To set a limit that always holds, use budget.maxCostUsd.';
const TICK = 200;
/** A gap this long between two ticks means that the machine was asleep. */
const SLEPT_AFTER = 10_000;

/** Decides whether the run may continue, from the clock, the budget, and requests to stop or pause. */
export class RunControl implements Disposable {
  /** The time at which the config's `until` halts the run. */
  readonly haltAt: number;
  /** Aborts once the run has to end. Waits are then cancelled, but a running attempt may finish. */
  readonly signal: AbortSignal;

  readonly #ended = new AbortController();
  readonly #ticker = setInterval(() => this.#tick(), TICK);
  #end?: RunEnd;
  #tickedAt = Date.now();
  #wokeAt = 0;
  #costUsd = 0;
  #planUsed?: number;

  constructor(
    private readonly config: Pick<Config, 'until' | 'budget'>,
    private readonly parts: ControlParts,
  ) {
    this.haltAt = config.until ? nextTime(config.until, new Date()) : Number.POSITIVE_INFINITY;
    this.signal = AbortSignal.any([parts.interrupt, this.#ended.signal]);
  }

  /** The reason why the run has to end. Not set by an interrupt such as Ctrl+C. */
  get end(): RunEnd | undefined {
    return this.#end;
  }

  /** The dollars left of `budget.maxCostUsd`. Undefined if that is not set. */
  get costLeft(): number | undefined {
    const { maxCostUsd } = this.config.budget;
    return maxCostUsd === undefined ? undefined : maxCostUsd - this.#costUsd;
  }

  /** Adds the cost that a resumed sweep or fix had in earlier runs, so that the budget covers it too. */
  addEarlierCost({ costUsd }: Usage): void {
    this.#costUsd += costUsd;
  }

  /** Adds one claude call to the budget. Returns a warning, once, if claude gives no figure for `budget.maxUsage`. */
  addUsage({ planUsed, usage }: { planUsed?: number; usage?: Usage }): string | undefined {
    if (planUsed === undefined && !usage?.costUsd) return undefined;
    const isFirstMiss = planUsed === undefined && this.#planUsed === undefined;
    this.#costUsd += usage?.costUsd ?? 0;
    this.#planUsed = planUsed ?? this.#planUsed ?? 0;
    return isFirstMiss && this.config.budget.maxUsage !== undefined ? NO_FIGURE : undefined;
  }

  /** Whether the budget is spent. If it is, this call also ends the run. */
  isOverBudget(): boolean {
    const reason = this.#whyOverBudget();
    if (reason) this.#endWith('halted', reason);
    return reason !== undefined;
  }

  /** Whether new work may begin now. */
  mayStart(): boolean {
    this.#tick();
    return !this.isOverBudget() && !this.signal.aborted && !isRequested(this.parts.state, 'pause');
  }

  /** Waits until a pause is over. Rejects if the run has to end. */
  async untilMayStart(announce = this.parts.announce, signal = this.signal): Promise<void> {
    if (this.mayStart()) return;
    signal.throwIfAborted();
    announce({ type: 'paused' });
    while (!this.mayStart()) await sleep(TICK, signal);
    announce({ type: 'continued' });
  }

  hasSleptSince(time: number): boolean {
    this.#tick();
    return this.#wokeAt > time;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#ticker);
  }

  #whyOverBudget(): string | undefined {
    const { maxUsage = Number.POSITIVE_INFINITY } = this.config.budget;
    const { costLeft = Number.POSITIVE_INFINITY } = this;
    if (costLeft <= 0) return MAX_COST_REACHED;
    if (this.#planUsed === undefined || this.#planUsed < maxUsage) return undefined;
    return `${Math.round(this.#planUsed * 100)}% of the plan's usage window is spent, which reaches budget.maxUsage.`;
  }

  #tick(): void {
    const now = Date.now();
    if (now - this.#tickedAt > SLEPT_AFTER) this.#wokeAt = now;
    this.#tickedAt = now;
    if (isRequested(this.parts.state, 'stop')) this.#endWith('stopped');
    if (now >= this.haltAt)
      this.#endWith('halted', `It is ${this.config.until}, the time given as until (--until, or until in the config).`);
  }

  /** Ends the run. If it is called more than once, the first reason is kept. */
  #endWith(ending: Ending, detail?: string): void {
    this.#end ??= { ending, detail };
    this.#ended.abort();
  }
}

/** The timestamp at which the local clock next shows `time`, such as `07:30`. */
export function nextTime(time: string, now: Date): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  const on = (days: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hours, minutes).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}
