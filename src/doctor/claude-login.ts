import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { prepareLaunch } from '../agent/launch.ts';
import { type Config, usesUsersChrome } from '../config/resolve.ts';
import { runProgram } from '../system/run-program.ts';
import { cut, oneLine } from '../system/text.ts';
import { type Check, fault, fine, risk } from './check.ts';

const authStatus = z.object({ loggedIn: z.boolean(), authMethod: z.string().default('') });

/** Checks that claude is logged in, with a login method that works for the claude driver. */
export async function checkLogin(config: Config): Promise<Check> {
  const status = await loginOf(config);
  const remedy = 'Run claude, and /login with a Claude subscription.';
  if ('verdict' in status) return status;
  if (!status.loggedIn) return fault('claude', `claude is logged out. ${remedy}`);
  if (usesUsersChrome(config) && /key|third.?party/i.test(status.authMethod)) {
    return fault('claude', `claude signs in with ${status.authMethod}, which turns Claude in Chrome off. ${remedy}`);
  }
  return fine('claude', `Logged in (${status.authMethod}).`);
}

/**
 * Runs `claude auth status` with the same environment and settings as a real run. If that fails, returns a `Check` that
 * explains why.
 */
export async function loginOf(config: Config): Promise<z.infer<typeof authStatus> | Check> {
  using launch = prepareLaunch(config, usesUsersChrome(config), config.claude.args, config.stateDir);
  // Use an empty folder, because a real run also ignores the project's .claude folder.
  using empty = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-login-'));
  const flags = launch.settingsFlag.length > 0 ? ['--setting-sources', '', ...launch.settingsFlag] : [];
  const options = { env: launch.env, cwd: empty.path, timeout: 20_000 };
  const { stdout, error, failed, timedOut } = await runProgram(
    config.claude.command,
    [...flags, 'auth', 'status'],
    options,
  );
  return Promise.try(() => authStatus.parse(JSON.parse(stdout))).catch(() => {
    const cause =
      failed && !timedOut && error
        ? `failed: "${cut(oneLine(launch.redact(error)), 350)}"`
        : 'printed something that the runner cannot read.';
    return risk('claude', `${config.claude.command} auth status ${cause} Update or reinstall it.`);
  });
}
