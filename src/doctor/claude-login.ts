import { z } from 'zod';
import { claudeEnv } from '../agent/environment.ts';
import { type Config, usesUsersChrome } from '../config/resolve.ts';
import { runProgram } from '../system/run-program.ts';
import { type Check, fault, fine, risk } from './check.ts';

const authStatus = z.object({ loggedIn: z.boolean(), authMethod: z.string().default('') });

/** Whether claude is logged in as the claude driver needs it. */
export async function checkLogin(config: Config): Promise<Check> {
  const status = await loginOf(config);
  const remedy = 'Run claude, and /login with a Claude subscription.';
  if (!status) return unreadableLogin(config);
  if (!status.loggedIn) return fault('claude', `It is logged out. ${remedy}`);
  if (usesUsersChrome(config) && /key|third.?party/i.test(status.authMethod)) {
    return fault('claude', `It signs in with ${status.authMethod}, under which Claude in Chrome is off. ${remedy}`);
  }
  return fine('claude', `Logged in (${status.authMethod}).`);
}

/** What `claude auth status` says, in the environment that claude gets under this config. */
export async function loginOf(config: Config): Promise<z.infer<typeof authStatus> | undefined> {
  const env = claudeEnv(config, usesUsersChrome(config));
  const { stdout } = await runProgram(config.claude.command, ['auth', 'status'], { env, timeout: 20_000 });
  return Promise.try(() => authStatus.parse(JSON.parse(stdout))).catch(() => undefined);
}

export function unreadableLogin({ claude }: Config): Check {
  return risk('claude', `${claude.command} auth status gave no answer that can be read. Run claude update.`);
}
