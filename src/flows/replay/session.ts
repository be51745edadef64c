import type { Page } from 'playwright-core';
import { findInOwnFrames, firstOf, visible } from '../../browser/auth/locators.ts';
import { showsSignIn } from '../../browser/auth/login-form.ts';
import { hasBeenTraded } from '../../browser/auth/session-store.ts';
import { changesTo } from '../../browser/auth/session-values.ts';
import { isAtLoginPath, showsSignInInPlace } from '../../browser/auth/sign-in-tab.ts';
import { captureSession, type StoredSession } from '../../browser/auth/stored-session.ts';
import { landingOf } from '../../browser/page/landing.ts';
import { within } from '../../system/waiting.ts';
import type { FlowContext } from '../context.ts';
import { addressOf } from '../files/step-rules.ts';

const CAPTURE_TIMEOUT = 5000;

/** The role's session, for the length of one replay. */
export class LentSession {
  readonly given: StoredSession | undefined;
  readonly #generation: number;
  readonly #signOuts: number;

  constructor(private readonly context: FlowContext) {
    ({ session: this.given, generation: this.#generation, signOuts: this.#signOuts } = context.account.role);
  }

  /** Takes over what the flow did to it. False if another job may have signed the role out, or used up its token. */
  async giveBack(page: Page): Promise<boolean> {
    const { given, context } = this;
    const { role } = context.account;
    const wasOvertaken = given && !role.sharing.isShared && hasBeenTraded(role, given);
    const wasLeftAlone = role.signOuts === this.#signOuts && !wasOvertaken;
    const left = given && (await within(CAPTURE_TIMEOUT, captureSession(page)).catch(() => undefined));
    if (!given || !left || role.generation !== this.#generation) return wasLeftAlone;
    const changes = changesTo(given, left);
    context.sessions.updateSession(role, given, changes);
    // A session that is kept in its cookie signs out by a new value.
    const hasSignedOut =
      changes.hasLostItems ||
      (changes.changed.size > 0 && (await within(CAPTURE_TIMEOUT, looksSignedOut(page, '/', context))));
    if (hasSignedOut) context.sessions.noteSignOut(role);
    return wasLeftAlone;
  }
}

/** Whether a flow that has a role, and went to `goto`, is now asked to sign in. */
export async function looksSignedOut(page: Page, goto: string, { account, config }: FlowContext): Promise<boolean> {
  const { role } = account;
  const judge = async (): Promise<boolean> => {
    if (await showsSignInInPlace(page, role)) return true;
    const landing = await landingOf(page, config, addressOf(goto, config) ?? config.appUrl);
    if (landing !== 'signed-out') return landing === 'elsewhere' && isAtLoginPath(page, role, config);
    // A flow also meets forms that ask for a password to confirm a change, or to add a user.
    const asksForPassword = await findInOwnFrames(page, (frame) => firstOf(visible(frame, '[type=password]')));
    return !asksForPassword || showsSignIn(page, role.account.login ?? {});
  };
  // It fails if the page is replaced just then.
  return role.account.role !== '' && judge().catch(() => false);
}
