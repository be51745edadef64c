import type { Page, Response } from 'playwright-core';
import { hasBeenTraded, type Role, type SessionStore } from './session-store.ts';
import { changesTo, removesCookie } from './session-values.ts';
import type { StoredSession } from './stored-session.ts';

/** The caller's evidence on whether the visited page has signed the role out. */
export interface SignOutSigns {
  /** The page is known to sign the user out, such as `/logout`. */
  isSignOut?: boolean;
  /** Called if the page changed a session value, since an app may sign out by rewriting its session cookie. */
  looksSignedOut(): boolean | Promise<boolean | undefined>;
}

/** A role's login session, lent to one page visit and returned with the changes that the visit made. */
export class SessionLoan {
  readonly generation: number;
  readonly #earlierSignOuts: number;
  #hasSignedOut = false;

  constructor(
    private readonly sessions: SessionStore,
    readonly role: Role,
    readonly given: StoredSession | undefined,
  ) {
    this.generation = role.generation;
    this.#earlierSignOuts = role.signOuts;
  }

  /** Tells other workers at once if a response removes a session cookie. Returns a function that stops watching. */
  watchCookies(page: Page): () => void {
    const { given } = this;
    const onResponse = async (response: Response): Promise<void> => {
      const headers = await response.headerValues('set-cookie').catch(() => []);
      if (given && headers.some((header) => removesCookie(header, given))) this.#noteSignOut();
    };
    if (given?.cookies.length) page.on('response', onResponse);
    return () => page.off('response', onResponse);
  }

  /**
   * Applies the visit's changes to the role's session. `left` is the session after the visit, if it could be read.
   * Returns false if another job may have signed the role out or used up its token, which invalidates the visit.
   */
  async giveBack(left: StoredSession | undefined, { isSignOut, looksSignedOut }: SignOutSigns): Promise<boolean> {
    const { role, given } = this;
    const wasTokenUsed = given && !role.sharing.isShared && hasBeenTraded(role, given);
    const signOutsOfOthers = role.signOuts - this.#earlierSignOuts - Number(this.#hasSignedOut);
    const changes = given && left && role.generation === this.generation ? changesTo(given, left) : undefined;
    if (given && changes) this.sessions.updateSession(role, given, changes);
    if (isSignOut || changes?.hasLostItems || (changes?.changed.size && (await looksSignedOut()))) this.#noteSignOut();
    return !wasTokenUsed && signOutsOfOthers === 0;
  }

  #noteSignOut(): void {
    if (!this.#hasSignedOut) this.sessions.noteSignOut(this.role);
    this.#hasSignedOut = true;
  }
}
