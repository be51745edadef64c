import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { findBrowser } from '../browser/engines/find-browser.ts';
import { type Config, usesUsersChrome } from '../config/resolve.ts';
import { keepAwakeCommand } from '../recovery/keep-awake.ts';
import { controlsFor } from '../recovery/users-chrome.ts';
import { readJson } from '../state/folder.ts';
import { outputOf } from '../system/shell.ts';
import { type Check, fault, fine, risk } from './check.ts';

type Power = 'no-battery' | 'plugged-in' | 'on-battery';

const localState = z.object({
  profile: z.object({
    info_cache: z.record(z.string(), z.unknown()),
    show_picker_on_startup: z.boolean().default(true),
  }),
});

/** What could put the machine to sleep, or keep Chrome from being restarted. */
export async function* machineChecks(config: Config): AsyncGenerator<Check> {
  const [keeper = ''] = keepAwakeCommand();
  yield Bun.which(keeper)
    ? fine('Sleep', `${keeper} keeps the machine awake during a sweep.`)
    : risk('Sleep', `There is no ${keeper} to keep the machine awake. If it can sleep, turn that off.`);

  const power = await powerOf(process.platform);
  if (power === 'on-battery') yield fault('Power', 'The machine runs on its battery. Plug it in.');
  if (power !== 'no-battery')
    yield risk('Lid', 'A closed lid puts a laptop to sleep, whatever the runner asks. Leave it open.');
  if (usesUsersChrome(config)) yield* restartChecks(config);
}

export async function powerOf(
  platform: string,
  shell = outputOf,
  supplies = '/sys/class/power_supply',
): Promise<Power> {
  const power = (hasBattery: boolean, isDraining: boolean): Power =>
    hasBattery ? (isDraining ? 'on-battery' : 'plugged-in') : 'no-battery';
  if (platform === 'darwin') {
    const said = await shell(['pmset', '-g', 'batt']);
    return power(said.includes('InternalBattery'), said.includes("'Battery Power'"));
  }
  if (platform === 'win32') {
    const said = await shell(['powershell', '-NoProfile', '-Command', '(Get-CimInstance Win32_Battery).BatteryStatus']);
    return power(said.trim() !== '', /^[145]\b/.test(said.trim()));
  }
  const statuses = (existsSync(supplies) ? readdirSync(supplies) : [])
    .filter((name) => /^BAT/.test(name))
    .map((name) => join(supplies, name, 'status'));
  return power(
    statuses.length > 0,
    statuses.some((file) => existsSync(file) && readFileSync(file, 'utf8').startsWith('Discharging')),
  );
}

async function* restartChecks(config: Config): AsyncGenerator<Check> {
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

  const bundle = /^.*\.app(?=\/)/.exec(await findBrowser(executable))?.[0];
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
