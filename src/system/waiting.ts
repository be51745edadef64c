import { setTimeout as timer } from 'node:timers/promises';

/** Waits for `milliseconds`. Rejects as soon as `signal` aborts. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (milliseconds > 0) await timer(milliseconds, undefined, { signal });
}

/** Sleeps until a time on the wall clock. One long timer would not do, since timers pause while the machine sleeps. */
export async function sleepUntil(time: number, signal: AbortSignal): Promise<void> {
  while (Date.now() < time) await sleep(Math.min(time - Date.now(), 1000), signal);
}

/** Rejects when `signal` aborts. `work` itself is not cancelled, and its later result or error is ignored. */
export function abortable<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** The result of `work`, or undefined if it takes longer than `milliseconds`. */
export function within<Value>(milliseconds: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timeout = setTimeout(() => resolve(undefined), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timeout));
  });
}
