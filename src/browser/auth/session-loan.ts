import type { Page, Response } from 'playwright-core';
import { hasBeenTraded, type Role, type SessionStore } from './session-store.ts';
import { changesTo, removesCookie } from './session-values.ts';
import type { StoredSession } from './stored-session.ts';

/** What the borrower knows about whether its page has signed the role out. */
export interface SignOutSigns {
  /** The page is known to sign out. */
  isSignOut?: boolean;
  /** Asked if the page has changed a value of the session: one that is kept in its cookie signs out in that way. */
  looksSignedOut(): boolean | Promise<boolean | undefined>;
}

/** A role's session, for the length of one visit. */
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

  /** Tells the other workers of a sign-out at once, before their results are recorded. Returns a function to stop that. */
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
   * Takes over the changes that the visit made to the session. `left` is undefined if they could not be read. Returns
   * false if another job may have signed the role out or used up its token meanwhile: then the visit proves nothing.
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
