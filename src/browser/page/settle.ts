// The waits behind `Tab.settle` and `Tab.until`.
import { abortable, sleep, within } from '../../system/waiting.ts';
import { ACTIVITY } from './activity.ts';
import type { NetworkTracker } from './network-tracker.ts';

export interface SettleOptions {
  /** The minimum wait in milliseconds. The default is the config's `settle`. */
  atLeast?: number;
  /** How long the network must be idle. The default is `atLeast`, up to 50 ms. */
  quiet?: number;
  /** The maximum wait in milliseconds. Without it, only the timeouts of the individual requests apply. */
  atMost?: number;
}

interface SettlingTab {
  network: NetworkTracker;
  drain(signal: AbortSignal, earliest: number, quiet: number): Promise<void>;
  evaluate<Value>(expression: string): Promise<Value>;
  onStill(nextTimerAt: number): void;
}

const QUIET = 50;
const MAX_ROUNDS = 5;
const STILL_TIMEOUT = 10_000;
const POLL = 40;

export async function settle(
  tab: SettlingTab,
  signal: AbortSignal,
  { atLeast = 0, quiet = Math.min(atLeast, QUIET), atMost }: SettleOptions,
): Promise<boolean> {
  if (atMost === undefined) return untilStill(tab, signal, atLeast, quiet);
  const enough = new AbortController();
  const settled = untilStill(tab, AbortSignal.any([signal, enough.signal]), atLeast, quiet);
  return (await abortable(within(atMost, settled), signal).finally(() => enough.abort())) ?? false;
}

export async function poll<Found>(
  find: () => Promise<Found>,
  network: NetworkTracker,
  signal: AbortSignal,
  { quiet, atMost }: { quiet: number; atMost: number },
): Promise<Found | undefined> {
  const start = Date.now();
  while (true) {
    const isQuiet = !network.isBusy && Date.now() - Math.max(start, network.lastActive) >= quiet;
    const isLast = isQuiet || Date.now() - start >= atMost;
    // `find` throws if the page navigates while it runs.
    const found = await find().catch(() => undefined);
    if (found || isLast) return found;
    await sleep(POLL, signal);
  }
}

// Alternates between waiting for the network and for scripts, since each can trigger the other.
async function untilStill(tab: SettlingTab, signal: AbortSignal, atLeast: number, quiet: number): Promise<true> {
  const earliest = Date.now() + atLeast;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await tab.drain(signal, earliest, quiet);
    const { lastActive } = tab.network;
    const still = tab.evaluate<number | null>(`${ACTIVITY}?.untilStill(${Math.min(quiet, QUIET)})`);
    // The call throws if the page navigates. The new document may have a timer, so assume that one is due.
    const dueIn = await abortable(within(STILL_TIMEOUT, still), signal).catch(() => 0);
    signal.throwIfAborted();
    tab.onStill(Date.now() + (dueIn ?? Number.POSITIVE_INFINITY));
    if (!tab.network.isBusy && tab.network.lastActive === lastActive) break;
  }
  return true;
}
