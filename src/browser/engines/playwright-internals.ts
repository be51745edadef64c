// The way into Playwright's internals, and the reason why package.json names its exact version.
import type { Browser } from 'playwright-core';

/** Playwright's server-side object for a browser that this process has launched. */
export function internalsOf<Internals>(browser: Browser): Internals {
  const client = browser as unknown as { _connection: { toImpl(browser: Browser): Internals } };
  return client._connection.toImpl(browser);
}
