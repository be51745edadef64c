import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { findBrowser } from '../browser/engines/find-browser.ts';
import type { Config } from '../config/resolve.ts';
import { appBundleOf } from '../recovery/chrome-platforms.ts';
import { controlsFor } from '../recovery/users-chrome.ts';
import { isDenied, readJson } from '../system/files.ts';
import { outputOf } from '../system/run-program.ts';
import { type Check, fault, fine, risk } from './check.ts';

const TOPIC = 'Chrome restart';

const localState = z.object({
  profile: z.object({
    info_cache: z.record(z.string(), z.unknown()),
    show_picker_on_startup: z.boolean().default(true),
  }),
});

/** Checks whether the runner will be able to restart the user's Chrome. */
export async function* restartChecks(config: Config): AsyncGenerator<Check> {
  const { restart, profile, userDataDir, executable } = config.chrome;
  if (!restart)
    return yield risk(TOPIC, 'chrome.restart is off, so the sweep halts if Chrome dies or its extension hangs.');
  const chrome = await controlsFor(config).catch(() => undefined);
  if (!chrome) return;

  yield checkProfiles(chrome.dataDir, profile);

  const bundle = appBundleOf(await findBrowser(executable));
  if (process.platform !== 'darwin' || !bundle || userDataDir || !(await chrome.isRunning())) return;
  // The first Apple event makes macOS ask for permission. Trigger that now, while the user is there to answer.
  const windows = await outputOf([
    'osascript',
    '-e',
    `tell app ${JSON.stringify(basename(bundle, '.app'))} to count windows`,
  ]);
  yield windows
    ? fine(TOPIC, 'This terminal has permission to ask Chrome to quit.')
    : fault(
        TOPIC,
        'This terminal has no permission to control Chrome. Allow it in System Settings, Privacy & Security, Automation.',
      );
}

export function checkProfiles(dataDir: string, profile: string | undefined): Check {
  const file = join(dataDir, 'Local State');
  if (isUnreadable(file)) {
    const doubt = profile ? `the profile ${profile} exists` : 'Chrome would stop at its profile picker';
    const remedy = 'On macOS, give this terminal Full Disk Access in System Settings, Privacy & Security.';
    return risk(TOPIC, `The system denies access to ${dataDir}, so doctor cannot check whether ${doubt}. ${remedy}`);
  }
  const known = readJson(file, localState)?.profile;
  const profiles = Object.keys(known?.info_cache ?? {});
  const remedy = `Set chrome.profile to the profile that has Claude in Chrome and the audit extension: ${profiles.join(', ')}.`;
  if (profile && known && !profiles.includes(profile))
    return fault(TOPIC, `Chrome has no profile folder ${profile}. ${remedy}`);
  if (!profile && profiles.length > 1 && known?.show_picker_on_startup)
    return fault(TOPIC, `Chrome would stop at its profile picker. ${remedy}`);
  return fine(TOPIC, 'Chrome will not stop at its profile picker.');
}

/** macOS 27 lets a terminal list the files in a browser's folder, but not open them. */
function isUnreadable(file: string): boolean {
  try {
    readFileSync(file);
    return false;
  } catch (error) {
    return isDenied(error);
  }
}
