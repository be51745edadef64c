import { basicCredentials } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import { SetupError } from '../../system/errors.ts';
import { abortable, sleep, within } from '../../system/waiting.ts';
import { isLocalChrome } from '../engines/browser-names.ts';
import { findBrowser } from '../engines/find-browser.ts';
import { launchChrome } from '../engines/launch-chrome.ts';
import { applyStandingRules } from '../gate/standing-rules.ts';
import { landingOf } from '../page/landing.ts';
import { captureSession, type StoredSession } from './stored-session.ts';

interface Terminal {
  signal: AbortSignal;
  /** Resolves when the user confirms in the terminal that they have signed in. `over` cancels the wait. */
  untilDone(over: AbortSignal): Promise<unknown>;
  warn(text: string): void;
}

const TIMEOUT = 30 * 60_000;
const CAPTURE_EVERY = 300;
const CAPTURE_TIMEOUT = 5000;

/** Opens a window for a person to sign in, and returns the session that they end up with. */
export async function signInByHand(
  config: Config,
  section: string,
  { signal, untilDone, warn }: Terminal,
): Promise<StoredSession> {
  const { chrome, appUrl, auth } = config;
  const executable = await findBrowser(config.browsers.find(isLocalChrome) ?? chrome.executable);
  // Identity providers reject a browser that says it is automated.
  const args = [...chrome.args, '--disable-blink-features=AutomationControlled'];
  await using browser = await launchChrome({ executable, headless: false, args });
  await applyStandingRules(browser, { config, sandbox: {} });
  const context = await browser.newContext({
    viewport: null,
    ignoreHTTPSErrors: chrome.ignoreCertErrors,
    httpCredentials: basicCredentials(config),
  });
  const page = await context.newPage();
  const url = routeUrl(appUrl, config.routes[section]?.[0]?.path ?? auth.authPaths[0] ?? '/');
  await page.goto(url, { waitUntil: 'commit', timeout: config.navigationTimeout });

  const over = new AbortController();
  let isDone = false;
  untilDone(over.signal).then(
    () => (isDone = true),
    () => {},
  );
  // A closed window's storage is gone, so the session is copied repeatedly while the window is open.
  let latest: { session: StoredSession; isSignedIn: boolean } | undefined;
  const capture = async (): Promise<void> => {
    if (routeOf(new URL(appUrl).origin, page.url()) === undefined) return;
    const isSignedIn = (await landingOf(page, config, url)) !== 'signed-out';
    const storage = await page.evaluate(() =>
      Object.entries<string>(localStorage).map(([name, value]) => ({ name, value })),
    );
    latest = {
      isSignedIn,
      session: {
        cookies: await context.cookies(),
        origins: [{ origin: new URL(appUrl).origin, localStorage: storage }],
      } as StoredSession,
    };
  };
  const tryCapture = (): Promise<unknown> => within(CAPTURE_TIMEOUT, capture()).catch(() => {});
  try {
    const deadline = Date.now() + TIMEOUT;
    for (; !isDone && !page.isClosed(); await sleep(CAPTURE_EVERY, signal)) {
      if (Date.now() > deadline) throw new SetupError('Nobody signed in within 30 minutes. Nothing was saved.');
      await tryCapture();
    }
  } finally {
    over.abort();
  }

  await tryCapture();
  const session = (await abortable(captureSession(page), signal).catch(() => undefined)) ?? latest?.session;
  const isEmpty = !session || session.cookies.length + session.origins.length === 0;
  if (isEmpty || !latest?.isSignedIn)
    throw new SetupError('The app still asks for a sign-in, or has set no session. Nothing was saved.');
  if (page.isClosed())
    warn(
      'If the app keeps its session in sessionStorage, sign in again and press Enter instead of closing the window.',
    );
  return session;
}
