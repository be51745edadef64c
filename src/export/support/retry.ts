import { setTimeout as sleep } from 'node:timers/promises';
import type { ExpectMatcherState, MatcherReturnType, Page } from '@playwright/test';
import { trafficOf } from './traffic.ts';

export interface Timeout {
  timeout?: number;
}

/** Returns what is wrong with the page, such as `it reads "0.00"`, or nothing. */
type Check = () => Promise<string | undefined>;

/** The body of a web-first matcher: it waits for the app, and then checks until the check passes or time is up. */
export async function retry(
  { isNot, timeout: usualTimeout }: Pick<ExpectMatcherState, 'isNot' | 'timeout'>,
  { page, expected, timeout = usualTimeout }: { page: Page; expected: string } & Timeout,
  check: Check,
): Promise<MatcherReturnType> {
  await trafficOf(page).idle();
  const deadline = Date.now() + timeout;
  while (true) {
    // A check throws if the page navigates just then. That passes neither the matcher nor its `not`.
    const { wrong, pass } = await check().then(
      (found) => ({ wrong: found, pass: found === undefined }),
      (error: Error) => ({ wrong: error.message, pass: isNot }),
    );
    const message = (): string =>
      `${isNot ? 'Did not expect' : 'Expected'} ${expected}${wrong ? `, but ${wrong}` : ''}.`;
    if (pass !== isNot || Date.now() >= deadline) return { pass, message };
    await sleep(100);
  }
}
