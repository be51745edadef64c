import type { Page } from 'playwright-core';
import { findInOwnFrames, firstOf, visible } from '../../browser/auth/locators.ts';
import { showsSignIn } from '../../browser/auth/login-form.ts';
import { hasBeenTraded } from '../../browser/auth/session-store.ts';
import { changesTo } from '../../browser/auth/session-values.ts';
import { isAtLoginPath, showsSignInInPlace } from '../../browser/auth/sign-in-page.ts';
import { captureSession, type StoredSession, shareSessionStorage } from '../../browser/auth/stored-session.ts';
import { withTimeout } from '../../browser/own-browser.ts';
import { landingOf } from '../../browser/page/landing.ts';
import { type Outcome, skipped } from '../../results/outcome.ts';
import { abortable, within } from '../../system/waiting.ts';
import { type FlowContext, Interruption } from '../context.ts';
import { addressOf } from '../files/step-rules.ts';

const CAPTURE_TIMEOUT = 5000;
export const SIGNED_OUT_BY_OTHERS: Outcome = {
  kind: 'inconclusive',
  detail: 'Another job kept signing this role out.',
};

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

/** Gives one session back, and puts that of the role of `context` in its place, in the same browser context. */
export async function changeSession(
  old: LentSession,
  context: FlowContext,
  page: Page,
  url: string,
): Promise<LentSession> {
  const { account, signal } = context;
  if (!(await old.giveBack(page))) throw new Interruption(SIGNED_OUT_BY_OTHERS);
  const obstacle = await account.ensureSignedIn(url, signal);
  if (obstacle?.kind === 'incident') throw new Interruption(obstacle);
  // The jobs of the flow's own role are not held up by another's trouble.
  const why = obstacle && 'detail' in obstacle ? obstacle.detail : '';
  if (obstacle)
    throw new Interruption(skipped('signed-out', `${account.role.account.role} cannot sign in. ${why}`.trim()));

  const lent = new LentSession(context);
  const session = lent.given ?? { cookies: [], origins: [] };
  const replace = async (): Promise<void> => {
    // An open page could store its token again.
    await page.goto('about:blank');
    await page.context().setStorageState(session);
    await shareSessionStorage(page.context(), session, old.given);
  };
  await abortable(withTimeout(replace()), signal);
  return lent;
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
