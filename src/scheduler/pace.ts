const FIRST_DELAY = 250;
const LONGEST_DELAY = 10_000;
/** After this many jobs with no HTTP 429, the latest slowdown is undone. */
const JOBS_TO_SPEED_UP = 50;

/** Slows the sweep when the app rate-limits it. Each HTTP 429 halves the workers or, at one worker, doubles a delay. */
export class Pace {
  #steps: { workers: number; delayMs: number }[];
  #jobsSinceChange = 0;

  constructor(workers: number) {
    this.#steps = [{ workers, delayMs: 0 }];
  }

  get current(): { workers: number; delayMs: number } {
    return this.#steps.at(-1) ?? { workers: 1, delayMs: 0 };
  }

  slowDown(): void {
    const { workers, delayMs } = this.current;
    const longer = Math.min(Math.max(FIRST_DELAY, 2 * delayMs), LONGEST_DELAY);
    this.#steps.push(workers > 1 ? { workers: Math.floor(workers / 2), delayMs } : { workers, delayMs: longer });
    this.#jobsSinceChange = 0;
  }

  addFinishedJob(): void {
    if (++this.#jobsSinceChange < JOBS_TO_SPEED_UP || this.#steps.length === 1) return;
    this.#steps.pop();
    this.#jobsSinceChange = 0;
  }
}
