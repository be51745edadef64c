// Deadlines for the browser calls that have no timeout of their own.

import { within } from '../system/waiting.ts';
import { BrowserError } from './browser-error.ts';

const OPEN_TIMEOUT = 90_000;
const CLOSE_TIMEOUT = 5000;

/** Rejects with a `BrowserError` if `work`, such as opening or resetting a tab, takes longer than `OPEN_TIMEOUT`. */
export async function withTimeout<Value>(work: Promise<Value>): Promise<Value> {
  const done = await within(
    OPEN_TIMEOUT,
    work.then((value) => ({ value })),
  );
  if (!done) throw new BrowserError('it does not answer');
  return done.value;
}

/** Closes a page or a context, with a timeout and without throwing, in case the browser hangs or has died. */
export async function closeQuickly(target: { close(): Promise<void> }): Promise<void> {
  await within(CLOSE_TIMEOUT, target.close()).catch(() => {});
}
