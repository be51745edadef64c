import { type Account, accountOf, sectionsOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import { SetupError } from '../config/setup-error.ts';
import type { SignIn } from '../results/driver.ts';
import { readSession, type StoredSession } from './stored-session.ts';

/** What all browsers and devices of a sweep know about one role. */
export interface Role {
  account: Account;
  /** The newest session: from the last sign-in, else from a file. */
  session?: StoredSession;
  /** Where the password worked. No other site gets it, whatever a route redirects to. */
  formOrigin?: string;
  /** The app shows its sign-in form at a route's own URL. */
  signsInInPlace?: boolean;
  /** The password has opened a page that asked for it. */
  isPasswordProven?: boolean;
  /** The pages that it did not open, though the app made no complaint. */
  triedInVain: Set<string>;
}

const rolesOfConfig = new WeakMap<Config, Map<string, Role>>();
const turns = new Map<string, Promise<unknown>>();
const turnedDown = new Map<string, SignIn>();

/** Throws a `SetupError` for an account that could never sign in. */
export function checkAccounts(config: Config): void {
  for (const section of sectionsOf(config)) {
    const { login, storageState } = accountOf(config, section);
    if (storageState) readSession(storageState, section);
    const empty = login && (['username', 'password'] as const).find((field) => !login[field]);
    if (empty) {
      throw new SetupError(`auth.logins.${section}.${empty} is empty. Is the environment variable behind it set?`);
    }
  }
}

export function roleOf(config: Config, section: string): Role {
  const account = accountOf(config, section);
  const roles = rolesOfConfig.getOrInsertComputed(config, () => new Map());
  return roles.getOrInsertComputed(account.role, () => ({
    account,
    triedInVain: new Set(),
    session: account.storageState ? readSession(account.storageState, section) : undefined,
  }));
}

/** Runs a user's sign-ins one after another, so that each can take over the session, or the refusal, before it. */
export function inTurn(config: Config, { role, login }: Account, signIn: () => Promise<SignIn>): Promise<SignIn> {
  const user = JSON.stringify([config.appUrl, login?.username ?? role]);
  const result = (turns.get(user) ?? Promise.resolve()).then(signIn, signIn);
  turns.set(user, result);
  return result;
}

/** Sends a password unless this process has seen it lead nowhere: another try could lock the account. */
export async function unlessTurnedDown(config: Config, account: Account, send: () => Promise<SignIn>): Promise<SignIn> {
  const credentials = JSON.stringify([config.appUrl, account.login?.username, account.login?.password]);
  const result = turnedDown.get(credentials) ?? (await send());
  if (result.kind === 'refused' || result.kind === 'unable') turnedDown.set(credentials, result);
  return result;
}
