// Works out how much the next run of claude may cost.
import type { Children } from '../system/children.ts';
import type { Transcript } from './transcript.ts';

const DEFAULT_CAP_USD = 20;
export const MAX_COST_REACHED = 'The cost has reached budget.maxCostUsd. Raise it to continue.';
const DEFAULT_CAP_REACHED =
  `claude is billed by an API key or on extra usage, and this run has reached the default cap of $${DEFAULT_CAP_USD}. ` +
  'Run the command again to continue, or set budget.maxCostUsd.';

export interface Allowance {
  usd: number;
  /** The message that the run halts with once claude has spent `usd` dollars. */
  whenSpent: string;
}

/** Adds up what claude has cost in real money during one run. Usage that a subscription covers does not count. */
export class Bill {
  static readonly #ofRun = new WeakMap<Children, Bill>();
  #usd = 0;
  /** True if claude's output showed that its usage is billed, although its environment has no API key. */
  #hasSeenBilling = false;

  /** The `Bill` of the current run. `children` identifies the run, since a sweep and the fix after it share one. */
  static of(children: Children): Bill {
    return Bill.#ofRun.getOrInsertComputed(children, () => new Bill());
  }

  /** How much claude may still spend, or undefined for no limit. `costLeft` (from `maxCostUsd`) is used if set. */
  allowance(costLeft: number | undefined, isBilled: boolean): Allowance | undefined {
    if (costLeft !== undefined) return { usd: costLeft, whenSpent: MAX_COST_REACHED };
    if (!isBilled && !this.#hasSeenBilling) return undefined;
    return { usd: DEFAULT_CAP_USD - this.#usd, whenSpent: DEFAULT_CAP_REACHED };
  }

  add({ usage, isBilled, planUsed }: Transcript, isKnownToBeBilled: boolean): void {
    // Billing for extra usage lasts until the plan's limit resets, which shows only as a new `planUsed` from claude.
    if (!isKnownToBeBilled) this.#hasSeenBilling = isBilled || (this.#hasSeenBilling && planUsed === undefined);
    if (isKnownToBeBilled || this.#hasSeenBilling) this.#usd += usage?.costUsd ?? 0;
  }
}
