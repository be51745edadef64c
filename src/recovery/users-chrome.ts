import { findBrowser } from '../browser/engines/find-browser.ts';
import { type Config, usesUsersChrome } from '../config/resolve.ts';
import { messageOf } from '../system/errors.ts';
import { outputOf, startDetached } from '../system/run-program.ts';
import { sleep } from '../system/waiting.ts';
import type { Restart } from './app.ts';
import { type ChromeControls, chromeControls } from './chrome-platforms.ts';

const TIMEOUT = 30_000;

export async function controlsFor({ chrome }: Config): Promise<ChromeControls> {
  return chromeControls(process.platform, await findBrowser(chrome.executable), chrome.userDataDir, outputOf);
}

/**
 * Starts the user's Chrome with their own profile, which has Claude in Chrome and the audit extension. With `force`, a
 * running Chrome is asked to quit first.
 */
export async function restoreUsersChrome(config: Config, force: boolean, signal: AbortSignal): Promise<Restart> {
  if (!usesUsersChrome(config) || !config.chrome.restart)
    return { isUp: true, detail: 'The config does not let the runner restart the browser.' };
  try {
    const chrome = await controlsFor(config);
    const wasRunning = await chrome.isRunning();
    if (wasRunning && !force) return { isUp: true, detail: 'Chrome is running.' };
    if (wasRunning) {
      await chrome.askToQuit();
      if (!(await waitForRunningState(chrome, false, signal))) {
        return { isUp: false, detail: 'Chrome was asked to quit, and did not. A page may be holding it open.' };
      }
    }

    startDetached(chrome.commandLine([...flagsOf(config), ...(wasRunning ? ['--restore-last-session'] : [])]));
    if (await waitForRunningState(chrome, true, signal))
      return { isUp: true, detail: `Chrome was ${wasRunning ? 'restarted' : 'started'}.` };
    return { isUp: false, detail: 'Chrome did not start. Start it by hand, or check chrome.userDataDir.' };
  } catch (error) {
    signal.throwIfAborted();
    return { isUp: false, detail: messageOf(error) };
  }
}

function flagsOf({ chrome: { userDataDir, profile, args } }: Config): string[] {
  const asRoot = process.getuid?.() === 0 && '--no-sandbox';
  const flags = [userDataDir && `--user-data-dir=${userDataDir}`, profile && `--profile-directory=${profile}`, asRoot];
  return [...flags.flatMap((flag) => flag || []), ...args];
}

async function waitForRunningState(chrome: ChromeControls, running: boolean, signal: AbortSignal): Promise<boolean> {
  for (const deadline = Date.now() + TIMEOUT; Date.now() < deadline; await sleep(200, signal)) {
    if ((await chrome.isRunning()) === running) return true;
  }
  return false;
}
