import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, usesUsersChrome } from '../config/resolve.ts';
import { keepAwakeCommand } from '../recovery/keep-awake.ts';
import { outputOf } from '../system/run-program.ts';
import { type Check, fault, fine, risk } from './check.ts';
import { restartChecks } from './chrome-restart.ts';

type Power = 'no-battery' | 'plugged-in' | 'on-battery';

/** Checks for anything that could put the machine to sleep, or keep Chrome from being restarted. */
export async function* machineChecks(config: Config): AsyncGenerator<Check> {
  const [command = ''] = keepAwakeCommand();
  yield Bun.which(command)
    ? fine('Sleep', `${command} keeps the machine awake during a sweep.`)
    : risk(
        'Sleep',
        `${command} is not installed, so the runner cannot keep the machine awake. Turn off automatic sleep.`,
      );

  const power = await powerOf(process.platform);
  if (power === 'on-battery') yield fault('Power', 'The machine runs on its battery. Plug it in.');
  if (power !== 'no-battery')
    yield risk(
      'Lid',
      'Closing the lid puts a laptop to sleep, and the runner cannot prevent that. Leave the lid open.',
    );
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
