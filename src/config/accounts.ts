import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { SetupError } from '../system/errors.ts';
import { traitsOf } from './driver-traits.ts';
import type { Config } from './resolve.ts';
import type { Login } from './schema.ts';

/** The account that a section of routes is tested as, with each sign-in method that the config gives for it. */
export interface Account {
  /** Identifies the account. Sections with the same sign-in have the same role. Empty for a signed-out section. */
  role: string;
  /** The text of the account's card on the app's account picker page, from `auth.accountMap`. */
  card?: string;
  login?: Login;
  /** A Playwright storage-state file: the configured one, else the one that `claude-runner login` saved. */
  storageState?: string;
}

/** The section name used for a signed-out visitor. No real section has this name, so it never has an account. */
export const NO_SECTION = '\0';

export function accountOf(config: Config, section: string): Account {
  const forSection = <Value>(map: Record<string, Value>): Value | undefined =>
    Object.hasOwn(map, section) ? map[section] : undefined;

  const card = forSection(config.auth.accountMap);
  const login = forSection(config.auth.logins);
  const saved = savedLoginFile(config, section);
  const storageState = forSection(config.auth.storageState) ?? (existsSync(saved) ? saved : undefined);
  const session =
    storageState === saved ? `${section} (saved login)` : storageState && relative(config.projectDir, storageState);
  return { role: [login?.username, card, session].filter(Boolean).join(', '), card, login, storageState };
}

/** The role that a section's routes are tested as. In the user's own Chrome, only the account picker can sign in. */
export function routeRoleOf(config: Config, section: string): string {
  const { role, card = '' } = accountOf(config, section);
  return traitsOf(config).hasOwnBrowser ? role : card;
}

/** The names of all sections, including those that appear only in `auth`. */
export function sectionsOf({ routes, auth }: Config): string[] {
  return [...new Set([routes, auth.logins, auth.accountMap, auth.storageState].flatMap(Object.keys))];
}

export function savedLoginFile(config: Config, section: string): string {
  return join(config.stateDir, 'logins', `${encodeURIComponent(section)}.json`);
}

export interface Credentials {
  username: string;
  password: string;
  origin: string;
}

/** The credentials of `auth.basic`, with one entry for each origin that they may be sent to. */
export function basicCredentials({ appUrl, auth: { basic } }: Config): Credentials[] | undefined {
  if (!basic) return undefined;
  const { username, password, origins } = basic;
  // Allow an empty password, since an API token is often sent as the user name with no password.
  if (password === undefined || username === undefined || username + password === '') {
    const field = username ? 'password' : 'username';
    throw new SetupError(`auth.basic.${field} is empty. Is the environment variable behind it set?`);
  }
  return [appUrl, ...origins].map((address) => ({ username, password, origin: new URL(address).origin }));
}

export function basicToken({ username = '', password = '' }: { username?: string; password?: string }): string {
  return Buffer.from(`${username}:${password}`).toString('base64');
}
