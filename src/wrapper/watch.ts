import type { Config } from '../config/resolve.ts';
import type { Ending } from '../results/events.ts';
import { isRequested } from '../state/control.ts';
import { type StateFolder, stateFolder } from '../state/folder.ts';

export interface End {
  ending: Ending;
  detail?: string;
}

const TICK = 200;
/** No tick is ever this late on a machine that stayed awake. */
const SLEPT_AFTER = 10_000;

/** Keeps an eye on the clock and the control files, and knows why a run has to end. */
export class Watch implements Disposable {
  /** When `until` comes. */
  readonly haltAt: number;
  /** Cuts waits and repairs short. An attempt in flight is left to finish, unless the run is interrupted. */
  readonly signal: AbortSignal;

  readonly #ended = new AbortController();
  readonly #state: StateFolder;
  readonly #ticker = setInterval(() => this.look(), TICK);
  #end?: End;
  #lookedAt = Date.now();
  #wokeAt = 0;

  constructor(
    private readonly config: Config,
    interrupt: AbortSignal,
  ) {
    this.#state = stateFolder(config.stateDir);
    this.haltAt = config.until ? nextTime(config.until, new Date()) : Number.POSITIVE_INFINITY;
    this.signal = AbortSignal.any([interrupt, this.#ended.signal]);
  }

  get end(): End | undefined {
    return this.#end;
  }

  get isPaused(): boolean {
    return isRequested(this.#state, 'pause');
  }

  /** The first reason given is the one that counts. */
  endWith(ending: Ending, detail?: string): void {
    this.#end ??= { ending, detail };
    this.#ended.abort();
  }

  look(): void {
    const now = Date.now();
    if (now - this.#lookedAt > SLEPT_AFTER) this.#wokeAt = now;
    this.#lookedAt = now;
    if (isRequested(this.#state, 'stop')) this.endWith('stopped');
    if (now >= this.haltAt) this.endWith('halted', `It is ${this.config.until}, the time given as until.`);
  }

  hasSleptSince(time: number): boolean {
    this.look();
    return this.#wokeAt > time;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#ticker);
  }
}

/** The next time that a local clock shows `07:30`. */
export function nextTime(time: string, now: Date): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  const on = (days: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hours, minutes).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}
