import type { Ending } from '../results/events.ts';
import type { RunEnd } from '../run/run-control.ts';
import { sleepUntil } from '../system/waiting.ts';
import type { SchedulerContext } from './context.ts';

/** Decides whether one sweep may continue. A sweep can bail or halt while the run that it is part of goes on. */
export class SweepControl {
  /** Aborts once the sweep has to end. Restarts and sign-ins are then cancelled, but a running attempt may finish. */
  readonly signal: AbortSignal;

  readonly #ended = new AbortController();
  /** Cancels waits for outages or limits. Those can take hours, so the run's end aborts it, even under `mustFinish`. */
  readonly #waitSignal: AbortSignal;
  #end?: RunEnd;

  constructor(private readonly context: SchedulerContext) {
    const { runControl, interrupt, mustFinish } = context;
    this.signal = AbortSignal.any([interrupt, this.#ended.signal, ...(mustFinish ? [] : [runControl.signal])]);
    this.#waitSignal = AbortSignal.any([this.signal, runControl.signal]);
  }

  /** The reason why the sweep ended early. Not set by an interrupt such as Ctrl+C. */
  get end(): RunEnd | undefined {
    const { runControl, mustFinish } = this.context;
    return this.#end ?? (mustFinish ? undefined : runControl.end);
  }

  /** Ends the sweep early. If it is called more than once, the first reason is kept. */
  endWith(ending: Ending, detail?: string): void {
    this.#end = this.end ?? { ending, detail };
    this.#ended.abort();
  }

  /** Whether another attempt may begin now. */
  mayStart(): boolean {
    const { runControl, mustFinish } = this.context;
    return (mustFinish || runControl.mayStart()) && !this.signal.aborted;
  }

  /** Waits until a pause is over. Rejects if the sweep has to end. */
  async untilMayStart({ usesClaude = false } = {}): Promise<void> {
    const { runControl, mustFinish, record } = this.context;
    if (!mustFinish) await runControl.untilMayStart(record, this.signal);
    else if (usesClaude && runControl.isOverBudget()) this.#endWithRun();
    this.signal.throwIfAborted();
  }

  /** Sleeps until `time`. Rejects if the sweep or the run ends first. */
  async waitUntil(time: number): Promise<void> {
    try {
      await sleepUntil(time, this.#waitSignal);
    } catch (error) {
      this.#endWithRun();
      throw error;
    }
  }

  #endWithRun(): void {
    this.#end ??= this.context.runControl.end;
    this.#ended.abort();
  }
}
