import { basename, join } from 'node:path';
import { z } from 'zod';
import { findBrowser } from '../browser/engines/find-browser.ts';
import type { Config } from '../config/resolve.ts';
import { appBundleOf } from '../recovery/chrome-platforms.ts';
import { controlsFor } from '../recovery/users-chrome.ts';
import { readJson } from '../system/files.ts';
import { outputOf } from '../system/shell.ts';
import { type Check, fault, fine, risk } from './check.ts';

const localState = z.object({
  profile: z.object({
    info_cache: z.record(z.string(), z.unknown()),
    show_picker_on_startup: z.boolean().default(true),
  }),
});

/** What could keep the runner from restarting the user's Chrome. */
export async function* restartChecks(config: Config): AsyncGenerator<Check> {
  const topic = 'Chrome restart';
  const { restart, profile, userDataDir, executable } = config.chrome;
  if (!restart)
    return yield risk(topic, 'chrome.restart is off, so the sweep halts if Chrome dies or its extension hangs.');
  const chrome = await controlsFor(config).catch(() => undefined);
  if (!chrome) return;

  const known = readJson(join(chrome.dataDir, 'Local State'), localState)?.profile;
  const profiles = Object.keys(known?.info_cache ?? {});
  const remedy = `Set chrome.profile to the one with the extensions: ${profiles.join(', ')}.`;
  if (profile && known && !profiles.includes(profile))
    yield fault(topic, `Chrome has no profile folder ${profile}. ${remedy}`);
  else if (!profile && profiles.length > 1 && known?.show_picker_on_startup)
    yield fault(topic, `Chrome would stop at its profile picker. ${remedy}`);
  else yield fine(topic, 'No profile picker is in the way.');

  const bundle = appBundleOf(await findBrowser(executable));
  if (process.platform !== 'darwin' || !bundle || userDataDir || !(await chrome.isRunning())) return;
  // Any Apple event raises the system's question, which is better answered now than at night.
  const windows = await outputOf([
    'osascript',
    '-e',
    `tell app ${JSON.stringify(basename(bundle, '.app'))} to count windows`,
  ]);
  yield windows
    ? fine(topic, 'This terminal may ask Chrome to quit.')
    : fault(
        topic,
        'This terminal may not control Chrome. Allow it in System Settings, Privacy & Security, Automation.',
      );
}
