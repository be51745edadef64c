import type { Account } from '../../config/accounts.ts';
import { accountOf, sectionsOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { createRedactor, sessionSecrets } from '../../config/secrets.ts';
import type { SignIn } from '../../results/outcome.ts';
import { SetupError } from '../../system/errors.ts';
import type { Redactor } from '../../system/redactor.ts';
import type { SessionChanges } from './session-values.ts';
import { itemsOf, withChanges } from './session-values.ts';
import type { StoredSession } from './stored-session.ts';
import { readSession } from './stored-session.ts';

/** What all browsers and devices of a run know about one role. Only the store and a sign-in write to it. */
export interface Role {
  account: Account;
  /** With its latest values. It comes from the last sign-in, else from a file. */
  session?: StoredSession;
  /** Goes up with each sign-in. A browser context that holds an earlier generation is out of date. */
  generation: number;
  /** How often a route has seemed to sign the role out. */
  signOuts: number;
  /** Whether it has to sign in, or check its session, before its next route. */
  needs: 'sign-in' | 'check' | undefined;
  /** A page that asks for a sign-in, and so shows whether the session works. */
  guardedUrl?: string;
  /** Where the password worked. No other site gets it, whatever a route redirects to. */
  formUrl?: string;
  /** The app shows its sign-in form at a route's own URL. */
  signsInInPlace?: boolean;
  /** The password has opened a page that asked for it. */
  isPasswordProven?: boolean;
  /** The pages that it did not open, though the app showed no error. */
  triedInVain: Set<string>;
  /** The pages that were forbidden or not found, and for which the session has been checked. */
  deniedUrls: Set<string>;
}

/** Owns each role's session for one run. */
export class SessionStore {
  readonly #roles = new Map<string, Role>();
  readonly #signIns = new Map<Role, Promise<SignIn>>();
  readonly #lastTurnOfUser = new Map<string, Promise<unknown>>();
  readonly #refusals = new Map<string, SignIn>();

  constructor(
    private readonly config: Config,
    readonly redactor: Redactor = createRedactor(config),
  ) {}

  roleOf(section: string): Role {
    const account = accountOf(this.config, section);
    return this.#roles.getOrInsertComputed(account.role, () => {
      const needs = canSignIn(account) ? 'sign-in' : undefined;
      const role: Role = { account, generation: 0, signOuts: 0, needs, triedInVain: new Set(), deniedUrls: new Set() };
      if (account.storageState) this.replaceSession(role, readSession(account.storageState, section));
      return role;
    });
  }

  replaceSession(role: Role, session: StoredSession): void {
    role.session = session;
    role.generation++;
    this.#maskValues(itemsOf(session).values());
  }

  /** Takes over the values that a route changed, such as a token that rotates. */
  updateSession(role: Role, changes: SessionChanges): void {
    role.session &&= withChanges(role.session, changes);
    this.#maskValues(changes.changed.values());
  }

  noteSignOut(role: Role): void {
    role.signOuts++;
    // A saved session cannot be renewed. It goes on with its last values, until a route asks for a sign-in.
    if (canSignIn(role.account)) role.needs = 'check';
  }

  /** Many apps answer 403 or 404 once the session has ended. So it is checked before the page is tried again. */
  noteDenial(role: Role, url: string): void {
    if (canSignIn(role.account) && !role.deniedUrls.has(url)) role.needs ??= 'check';
    role.deniedUrls.add(url);
  }

  isSigningIn(role: Role): boolean {
    return this.#signIns.has(role);
  }

  /** Callers that overlap share one sign-in. A user's sign-ins go one after another, so that a refusal stops the next. */
  signIn(role: Role, attempt: () => Promise<SignIn>): Promise<SignIn> {
    const user = role.account.login?.username ?? role.account.role;
    const run = async (): Promise<SignIn> => {
      const { signOuts } = role;
      const result = await attempt();
      if (result.kind === 'signed-in' && role.signOuts === signOuts) role.needs = undefined;
      return result;
    };
    return this.#signIns.getOrInsertComputed(role, () => {
      const turn = (this.#lastTurnOfUser.get(user) ?? Promise.resolve()).then(run, run);
      this.#lastTurnOfUser.set(user, turn);
      return turn.finally(() => this.#signIns.delete(role));
    });
  }

  /** Sends a password unless the app has refused it in this run: another try could lock the account. */
  async unlessRefused({ login }: Account, send: () => Promise<SignIn>): Promise<SignIn> {
    const credentials = JSON.stringify([login?.username, login?.password]);
    const result = this.#refusals.get(credentials) ?? (await send());
    if (result.kind === 'refused' || result.kind === 'unable') this.#refusals.set(credentials, result);
    return result;
  }

  #maskValues(items: Iterable<{ name: string; value?: string }>): void {
    for (const item of items) {
      const secrets = sessionSecrets(item.name, item.value ?? JSON.stringify(item));
      for (const secret of secrets) this.redactor.addSessionSecret(secret);
    }
  }
}

export function canSignIn({ login, card }: Account): boolean {
  return Boolean(login || card);
}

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
