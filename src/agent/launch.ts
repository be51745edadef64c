import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { addFound, secretsAmong } from '../config/environment-secrets.ts';
import type { Config } from '../config/resolve.ts';
import { shellEnvironment } from '../system/environment.ts';
import { type Redact, Redactor } from '../system/redactor.ts';
import { claudeEnv, isBilledByUse } from './environment.ts';
import { connectionSettings, type Environment, readSettings } from './user-settings.ts';

/** The login and connection settings for starting claude. `doctor` uses the same ones, so it tests the real set-up. */
export interface Launch extends Disposable {
  env: Environment;
  /** The arguments `--settings <file>` for claude, or an empty list if there are no settings to pass. */
  settingsFlag: string[];
  /** The caller's arguments, with any `--settings` removed. */
  args: string[];
  isBilled: boolean;
  /** The value of `--max-budget-usd` in the caller's arguments, or infinity. */
  maxCostUsd: number;
  /** Masks the keys and passwords in the settings, which a gateway's or a proxy's error may quote. */
  redact: Redact;
}

export function prepareLaunch(config: Config, withChrome: boolean, givenArgs: readonly string[], cwd: string): Launch {
  const { apiKeyHelper, ...connection } = connectionSettings({ ...shellEnvironment(), ...config.claude.env });
  const env = claudeEnv(config, withChrome, connection.env);
  // claude takes only the last --settings, so the one in claude.args is merged in.
  const { value: source, others: args } = takeFlag('--settings', givenArgs);
  const given = source ? readSettings(/^\s*\{/.test(source) ? source : resolve(cwd, source)) : undefined;
  const variables = Object.keys(connection.env).flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]]));
  const settings = {
    ...connection,
    // Leave out `apiKeyHelper` when Claude in Chrome is needed, because an API key turns that extension off.
    ...(apiKeyHelper !== undefined && !withChrome && { apiKeyHelper }),
    ...given,
    env: { ...Object.fromEntries(variables), ...given?.env },
  };
  const redactor = new Redactor();
  addFound(redactor, secretsAmong(Object.entries(settings.env)), () => false);
  const launch = {
    env,
    args,
    redact: redactor.redact,
    isBilled: 'apiKeyHelper' in settings || isBilledByUse({ ...env, ...settings.env }),
    maxCostUsd: Number(takeFlag('--max-budget-usd', args).value ?? Number.POSITIVE_INFINITY),
  };
  const hasSettings = apiKeyHelper || given || !Bun.deepEquals(connection, { env: {} });
  if (!hasSettings) return { ...launch, settingsFlag: [], [Symbol.dispose]: () => {} };

  // Pass the settings in a file, because every user of the machine can read a command line.
  const folder = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-settings-'));
  const file = join(folder.path, 'settings.json');
  writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
  return { ...launch, settingsFlag: ['--settings', file], [Symbol.dispose]: () => folder.remove() };
}

function takeFlag(flag: string, given: readonly string[]): { value?: string; others: string[] } {
  const args = given.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  const value = args.findLast((_, index) => args[index - 1] === flag);
  return { value, others: args.filter((arg, index) => arg !== flag && args[index - 1] !== flag) };
}
