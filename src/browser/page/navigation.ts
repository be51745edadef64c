import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import type { Outcome } from '../../results/outcome.ts';
import { fatal, skipped } from '../../results/outcome.ts';
import { duration } from '../../system/text.ts';

const APP_IS_DOWN = /ERR_(CONNECTION|EMPTY_RESPONSE|NAME_NOT|ADDRESS|INTERNET|NETWORK|TIMED_OUT|SOCKET|PROXY|TUNNEL)/;
const BLANK = 'about:blank';
const CUT_OFF = /ERR_ABORTED|interrupted by another navigation/;

/**
 * Loads `url` as a new document, even if only its fragment differs from the current URL. If the current page cancels
 * the load with a navigation of its own, the load is retried from a blank page.
 */
export async function loadDocument(page: Page, url: string, timeout: number): Promise<void> {
  const open = () => page.goto(url, { waitUntil: 'domcontentloaded', timeout });
  const wasBlank = page.url() === BLANK;
  try {
    if (url.includes('#') && !wasBlank) await page.goto(BLANK);
    await open();
  } catch (error) {
    if (wasBlank || !CUT_OFF.test(`${error}`)) throw error;
    await page.goto(BLANK);
    await open();
  }
}

/** Extracts Chrome's error code, such as `net::ERR_FAILED`, from a Playwright message, or else its first line. */
export function errorCodeIn(message: string): string {
  return /net::\w+/.exec(message)?.[0] ?? message.replace(/\n.*/s, '');
}

/** Turns Playwright's navigation error into a job outcome, if the cause is not the page, such as a server outage. */
export function obstacleToOpening(message: string, path: string, config: Config): Outcome | undefined {
  const code = errorCodeIn(message);
  if (/Timeout \d+ms/.test(message)) {
    const detail = `The page did not load within ${duration(config.navigationTimeout)} (net::ERR_TIMED_OUT; see navigationTimeout).`;
    return { ...skipped('timeout', detail), mayBeOutage: true };
  }
  if (/ERR_CERT|ERR_SSL/.test(message)) {
    const remedy = 'If the certificate is your own, set chrome.ignoreCertErrors: true.';
    return fatal(`The browser does not trust the app's certificate (${code}). ${remedy}`);
  }
  if (/ERR_UNSAFE_PORT/.test(message))
    return fatal(`The browser refuses the port of ${config.appUrl} as unsafe. Run the app on another port.`);
  if (!APP_IS_DOWN.test(message)) return undefined;
  return { kind: 'incident', cause: 'app-down', detail: `The app did not answer ${path} (${code}).` };
}
