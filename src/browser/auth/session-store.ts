import type { Account } from '../../config/accounts.ts';
import { accountOf, savedLoginFile, sectionsOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { createRedactor, sessionSecrets } from '../../config/secrets.ts';
import type { SignIn } from '../../results/outcome.ts';
import { SetupError } from '../../system/errors.ts';
import type { Redactor } from '../../system/redactor.ts';
import { SessionSharing, tradeIn } from './session-sharing.ts';
import type { SessionChanges } from './session-values.ts';
import { changesTo, itemsOf, withChanges } from './session-values.ts';
import type { StoredSession } from './stored-session.ts';
import { readSession, withOriginMoved } from './stored-session.ts';
import { OneTimeCodes, parseTotp } from './totp.ts';

/** What all browsers and devices of a run know about one role. Only the store and a sign-in write to it. */
export interface Role {
  account: Account;
  /** The section of the config that has this account. Of several, the one that was asked for first. */
  section: string;
  /** From the last sign-in, or else from a file, with the changes that pages have made since. */
  session?: StoredSession;
  /** Goes up with each sign-in. A browser context that holds an earlier generation is out of date. */
  generation: number;
  /** Whether several jobs may use the session at once. */
  sharing: SessionSharing;
  /** A job has given one of the session's tokens a new value. */
  hasChangedSession?: boolean;
  /** The file that `claude-runner login` wrote, if the session is from there. */
  savedLogin?: string;
  signInEndedAt?: number;
  /** How often a route has seemed to sign the role out. */
  signOuts: number;
  /** Whether the role has to sign in, or check its session, before its next route. */
  needs: 'sign-in' | 'check' | undefined;
  /** A page that asks for a sign-in, and so shows whether the session works. */
  guardedUrl?: string;
  /** Where the password worked. No other site gets it, whatever a route redirects to. */
  formUrl?: string;
  /** The app shows its sign-in form at a route's own URL. */
  signsInInPlace?: boolean;
  /** The password has opened a page that asked for it. */
  isPasswordProven?: boolean;
  /** The pages that still asked for a sign-in after the password, though the app showed no error. */
  urlsStillClosed: Set<string>;
  /** The pages that were forbidden or not found, and for which the session has been checked. */
  deniedUrls: Set<string>;
}

/** Owns each role's session for one run. */
export class SessionStore {
  /** Writes the file of a saved login. */
  saveLogin?: (file: string, session: StoredSession) => void;
  readonly codes = new OneTimeCodes();
  #sharingChange = Promise.withResolvers<void>();
  readonly #roles = new Map<string, Role>();
  readonly #signIns = new Map<Role, Promise<SignIn>>();
  readonly #lastTurnOfUser = new Map<string, Promise<unknown>>();
  readonly #refusals = new Map<string, SignIn>();

  constructor(
    private readonly config: Config,
    readonly redactor: Redactor = createRedactor(config),
    /** The address that saved sessions were made at, if this app is a copy that runs at another. */
    private readonly movedFrom: string = config.appUrl,
  ) {}

  /** Resolves when it next becomes known whether some role's session can be shared. */
  get sharingChanged(): Promise<void> {
    return this.#sharingChange.promise;
  }

  roleOf(section: string): Role {
    const account = accountOf(this.config, section);
    return this.#roles.getOrInsertComputed(account.role, () => {
      const needs = canSignIn(account) ? 'sign-in' : undefined;
      const has = { canSignIn: canSignIn(account), hasSession: account.storageState !== undefined };
      const role: Role = {
        account,
        section,
        generation: 0,
        signOuts: 0,
        needs,
        urlsStillClosed: new Set(),
        deniedUrls: new Set(),
        sharing: new SessionSharing(has, () => this.#announceSharing()),
        savedLogin: account.storageState === savedLoginFile(this.config, section) ? account.storageState : undefined,
      };
      const saved = account.storageState && readSession(account.storageState, section);
      if (saved) this.replaceSession(role, withOriginMoved(saved, this.movedFrom, this.config.appUrl));
      return role;
    });
  }

  replaceSession(role: Role, session: StoredSession): void {
    role.session = session;
    role.generation++;
    if (role.sharing.state === 'one-use') this.#save(role);
    this.#maskValues(itemsOf(session).values());
  }

  /** Takes over the values that a job changed in the session that it was `given`, such as a token that rotates. */
  updateSession(role: Role, given: StoredSession, changes: SessionChanges): void {
    const { sharing } = role;
    const trade = tradeIn(given, changes);
    this.#maskValues(changes.changed.values());
    role.hasChangedSession ||= trade !== undefined;
    // Jobs that ran side by side may all have renewed the same token, which is one trade.
    if (!hasBeenTraded(role, given)) sharing.noteJob(trade, { canTest: canSignIn(role.account) && !!role.guardedUrl });
    if (sharing.state === 'on-trial') {
      // The session keeps its used token, so that the next check can test whether it still works.
      role.needs = 'check';
      return;
    }
    role.session &&= withChanges(role.session, changes);
    // A run of one page ends before it is known whether the old token still works.
    const mayBeUsedUp = trade === 'short' ? !sharing.isShared : sharing.state === 'one-use';
    if (trade === 'refresh' || (trade && mayBeUsedUp)) this.#save(role);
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

  /** When the role's latest sign-in ended, by `performance.now()`. */
  signInEndedAt(role: string): number {
    return this.#roles.get(role)?.signInEndedAt ?? 0;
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
      role.signInEndedAt = performance.now();
      if (result.kind === 'signed-in' && role.signOuts === signOuts) role.needs = undefined;
      // A role that found no sign-in on a public page has no token to use up, so its jobs can run side by side.
      if (result.kind === 'signed-in') role.sharing.noteSignIn(undefined);
      return result;
    };
    return this.#signIns.getOrInsertComputed(role, () => {
      const turn = (this.#lastTurnOfUser.get(user) ?? Promise.resolve()).then(run, run);
      this.#lastTurnOfUser.set(user, turn);
      return turn.finally(() => this.#signIns.delete(role));
    });
  }

  /** Sends a password unless the app has refused it in this run: another attempt could lock the account. */
  async unlessRefused({ login }: Account, send: () => Promise<SignIn>): Promise<SignIn> {
    const credentials = JSON.stringify([login?.username, login?.password]);
    const result = this.#refusals.get(credentials) ?? (await send());
    if (result.kind === 'refused' || result.kind === 'unable') this.#refusals.set(credentials, result);
    return result;
  }

  /** The token in the saved login has been used up, so the next run needs the latest. */
  #save({ savedLogin, session }: Role): void {
    try {
      if (savedLogin && session)
        this.saveLogin?.(savedLogin, withOriginMoved(session, this.config.appUrl, this.movedFrom));
    } catch {
      // This run can go on without the file. The next run reports that the saved session has ended.
    }
  }

  #announceSharing(): void {
    this.#sharingChange.resolve();
    this.#sharingChange = Promise.withResolvers();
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

/** Whether another job has exchanged a token of `given` for a new one, since it was handed out. */
export function hasBeenTraded({ session }: Role, given: StoredSession): boolean {
  return session !== undefined && session !== given && tradeIn(given, changesTo(given, session)) !== undefined;
}

/** Throws a `SetupError` for an account that could never sign in. */
export function checkAccounts(config: Config): void {
  for (const section of sectionsOf(config)) {
    const { login, storageState } = accountOf(config, section);
    if (storageState) readSession(storageState, section);
    if (!login) continue;
    const needed = ['username', 'password', ...('totpSecret' in login ? (['totpSecret'] as const) : [])] as const;
    const empty = needed.find((field) => !login[field]);
    if (empty) {
      throw new SetupError(`auth.logins.${section}.${empty} is empty. Is the environment variable behind it set?`);
    }
    if (login.totpSecret && !parseTotp(login.totpSecret)) {
      throw new SetupError(
        `auth.logins.${section}.totpSecret is not the key of an authenticator app. It must be 16 or more of the ` +
          'characters A to Z and 2 to 7, as shown beside the QR code, or an otpauth://totp/ address.',
      );
    }
  }
}
