// Runs the config's `resetData` for one version of the app.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/resolve.ts';
import type { Child, SpawnOptions } from '../system/children.ts';
import { messageOf } from '../system/errors.ts';
import { boundedLog } from '../system/files.ts';
import type { Redact } from '../system/redactor.ts';
import { type CommandFailure, describeFailure, waitForCommand } from '../system/run-command.ts';
import { duration, printable, shellQuote } from '../system/text.ts';
import { abortable, within } from '../system/waiting.ts';
import type { ResetCall } from './call-reset-function.ts';

/** Where `resetData` runs for one version of the app. */
export interface ResetShell {
  /** This version's counterpart of `projectDir`. */
  dir: string;
  /** Set if commands run in a sandbox: this version's counterpart of the config's folder. */
  sandboxedConfigDir?: string;
  /** Starts a shell command in `dir`. `env` is for variables that this version does not set itself. */
  spawn(command: string, options: ResetOptions): Promise<Child>;
  redact: Redact;
  /** Suggests why the command failed, based on its output. */
  explain?(output: string): string | undefined;
}

export interface ResetOptions extends Pick<SpawnOptions, 'env' | 'input'> {
  /** Paths that a sandbox has to show. */
  read?: string[];
}

interface ResetFailure {
  detail: string;
  /** Another attempt could work, as when the database was locked. */
  mayPass: boolean;
}

const LOG_BYTES = 2 * 1024 * 1024;

/** Runs `resetData` once for the app at `config.appUrl`, and appends its output to `logFile`. */
export async function runReset(
  config: Config,
  shell: ResetShell,
  logFile: string,
  signal: AbortSignal,
): Promise<ResetFailure | undefined> {
  const { resetData, resetTimeout: timeout } = config;
  const { redact } = shell;
  await using child = await spawnReset(config, shell);
  const { output, failure } = child
    ? await waitForCommand(child, { timeout, key: 'resetTimeout' }, signal)
    : { output: '', failure: await callInProcess(config, shell, signal) };
  const name = typeof resetData === 'string' ? resetData : 'resetData()';
  boundedLog(logFile, LOG_BYTES)(`${printable(redact(`Resetting the data: ${name}\n${output}`)).trim()}\n`);
  if (!failure) return undefined;

  const text = describeFailure(name, failure, redact);
  const hint = shell.explain?.(text);
  return {
    detail: [`The data of ${config.appUrl} could not be reset. Check resetData. ${text}`, hint ?? []].flat().join('\n'),
    mayPass: !failure.isUnknown && !failure.hasTimedOut,
  };
}

/** Undefined for a function that was passed to the library, since no other process can load that. */
function spawnReset({ resetData, configFile, appUrl: url }: Config, shell: ResetShell): Promise<Child> | undefined {
  if (typeof resetData === 'string') return shell.spawn(resetData, { input: '' });
  if (!configFile) return undefined;

  const { dir, sandboxedConfigDir: configDir } = shell;
  const moved = configDir ? { source: readFileSync(configFile, 'utf8'), configDir } : undefined;
  const input = JSON.stringify({ url, dir, configFile, moved } satisfies ResetCall);
  const program = [process.execPath, '--no-install', join(import.meta.dir, 'call-reset-function.ts')];
  const command = program.map((word) => (process.platform === 'win32' ? `"${word}"` : shellQuote(word))).join(' ');
  // The function is part of the config, so it gets the config's variables, unless it may run claude's code.
  const access = moved ? { read: [process.execPath, join(import.meta.dir, '..')] } : { env: process.env };
  return shell.spawn(command, { input, ...access });
}

async function callInProcess(
  { resetData, resetTimeout, appUrl: url }: Config,
  { dir }: ResetShell,
  signal: AbortSignal,
): Promise<CommandFailure | undefined> {
  const ended = Promise.try(() => typeof resetData === 'function' && resetData({ url, dir })).then(
    () => '',
    (error: unknown) => `threw: ${messageOf(error)}`,
  );
  const how = await abortable(within(resetTimeout, ended), signal);
  if (how === '') return undefined;
  const late = `did not end within ${duration(resetTimeout)} (resetTimeout)`;
  return { how: how ?? late, output: '', isUnknown: false, hasTimedOut: how === undefined };
}
