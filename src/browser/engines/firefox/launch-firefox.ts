import type { Browser } from 'playwright-core';
import { SetupError } from '../../../system/errors.ts';
import type { PageSettings } from '../../page/page-log.ts';
import { causeOfLaunchError, LAUNCH_OPTIONS } from '../launch-chrome.ts';
import { throwawayAppData } from './app-data.ts';
import { type Bidi, bidiOf } from './bidi.ts';
import { reportLikeChrome } from './reports.ts';
import { applyStandingRulesInFirefox } from './standing-rules.ts';

/** The oldest Firefox version that is known to support every BiDi command that Playwright needs. */
const OLDEST_VERSION = 153;

/** Stops Firefox from contacting Mozilla's settings server. A release build accepts the dummy URL only with `env`. */
const NO_REMOTE_SETTINGS = {
  env: { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  prefs: { 'services.settings.server': 'data:,#remote-settings-dummy/v1' },
};

/** An init script that starts with this marker runs in an isolated world, separate from the page's scripts. */
export const ISOLATED_MARK = '/* claude-runner:isolated */';

/** Starts the installed Firefox with a temporary profile. Firefox is killed if the runner dies. */
export async function launchFirefox(executable: string, settings: PageSettings): Promise<Browser> {
  const { firefox } = await import('playwright-core');
  const { headless } = settings.config.chrome;
  const browser = await firefox
    .launch({
      ...LAUNCH_OPTIONS,
      channel: 'moz-firefox',
      executablePath: executable,
      headless,
      firefoxUserPrefs: NO_REMOTE_SETTINGS.prefs,
      env: { ...process.env, ...NO_REMOTE_SETTINGS.env, ...throwawayAppData() },
    })
    .catch((error: unknown) => {
      const hint = headless
        ? `Firefox must be version ${OLDEST_VERSION} or later, and not the Snap package.`
        : 'A visible browser window needs a display.';
      throw new SetupError(`${executable} did not start: ${causeOfLaunchError(error)}. ${hint}`);
    });
  const bidi = bidiOf(browser);
  endWithRunner(browser, bidi.processId);
  if (Number.parseInt(browser.version(), 10) < OLDEST_VERSION) {
    await browser.close();
    throw new SetupError(`${executable} is Firefox ${browser.version()}. Install ${OLDEST_VERSION} or later.`);
  }
  allowUnknownColorScheme(bidi);
  isolateMarkedScripts(bidi);
  reportLikeChrome(bidi);
  await applyStandingRulesInFirefox(bidi, settings);
  return browser;
}

/** Hides the error for the BiDi command with which Playwright sets the color scheme. Firefox 157 lacks it. */
function allowUnknownColorScheme({ incoming }: Bidi): void {
  incoming.push((answer) => {
    if (answer.error === 'unknown command' && answer.message?.includes('setMediaFeaturesOverride'))
      answer.type = 'success';
    return true;
  });
}

function isolateMarkedScripts({ outgoing }: Bidi): void {
  outgoing.push(({ method, params }) => {
    const isMarked = method === 'script.addPreloadScript' && params.functionDeclaration.includes(ISOLATED_MARK);
    if (isMarked) params.sandbox = 'claude-runner';
    return true;
  });
}

/** Starts a small process that kills Firefox when the runner dies. Chrome needs none: it exits when its pipe closes. */
function endWithRunner(browser: Browser, processId: number): void {
  const script = `await Bun.stdin.text(); process.kill(${processId})`;
  const watcher = Bun.spawn([process.execPath, '-e', script], {
    // In the project's folder, Bun would run the `preload` of its bunfig.toml.
    cwd: import.meta.dir,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.unref();
  browser.once('disconnected', () => watcher.kill());
}
