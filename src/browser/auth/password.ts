import type { Login } from '../../config/schema.ts';
import type { SignIn } from '../../results/outcome.ts';
import { DOTENV_QUOTING } from '../../system/environment.ts';
import { showsText } from './locators.ts';
import type { LoginForm } from './login-form.ts';
import { type SignInResponse, sendCredentials } from './send-credentials.ts';
import type { SignInTab } from './sign-in-tab.ts';
import { isDown } from './sign-in-tab.ts';
import { captureSession, loginCommand } from './stored-session.ts';

const REFUSAL =
  /\b(invalid|incorrect|wrong|unknown|bad) (user|e-?mail|password|credentials|login)|\b(log|sign).?in failed|\bdo(es)? not match/i;
/** The role may have no access to the first page even with the right password, so a second page is tried. */
const MAX_PAGES_TRIED = 2;
const REQUEST_FAILED: SignIn = {
  kind: 'failed',
  isOutage: true,
  detail: 'The sign-in request got a server error, a 404 or no response.',
};

/** Sends the password, and judges the result. Whether the page now opens counts more than any other sign. */
export async function sendPassword(tab: SignInTab, form: LoginForm, login: Login): Promise<SignIn> {
  const { page, section, role, url } = tab.context;
  const remedy = `check auth.logins.${section}. ${DOTENV_QUOTING}`;
  if (!role.isPasswordProven && (role.urlsStillClosed.has(url) || role.urlsStillClosed.size >= MAX_PAGES_TRIED)) {
    return {
      kind: 'failed',
      detail: `The password of ${login.username} opened no page that requires a sign-in, so it is not sent again; ${remedy}`,
    };
  }

  const { pathname } = new URL(page.url());
  const answer = await sendCredentials(tab, form, login);
  const { obstacle, asksForPassword, statuses } = answer;
  if (obstacle) return { kind: 'failed', detail: `The sign-in form at ${pathname} was not sent: ${obstacle}` };
  const isRejected = statuses.some((status) => status >= 400);
  const showsRefusal = await showsText(page, REFUSAL);
  // With an account card, the tab has to stay on the page after the password, since the card may be there.
  const canProve = tab.wasAsked && !role.account.card;
  // At an identity provider, the app's own session exists only after the app has been opened again.
  const isOnApp = page.url().startsWith(tab.context.config.appUrl);
  if (canProve && isOnApp) tab.sessionAfterPassword = await captureSession(page);
  if (statuses.some(isDown) && (asksForPassword || answer.codeWantedBy)) return REQUEST_FAILED;
  if (canProve && !(await tab.requiresSignIn())) {
    if (statuses.some((status) => isDown(status) || status === 404) && tab.status >= 400) return REQUEST_FAILED;
    role.isPasswordProven = true;
    return { kind: 'signed-in' };
  }

  if (statuses.some((status) => isDown(status) || status === 404)) return REQUEST_FAILED;
  const codeProblem = problemWithCode(answer, login, section);
  if (codeProblem) return codeProblem;
  if (asksForPassword || isRejected || (canProve && showsRefusal)) {
    return {
      kind: 'refused',
      detail: `The app turned down the user name or password of ${login.username}. It was tried once; ${remedy}`,
    };
  }
  if (canProve) role.urlsStillClosed.add(url);
  return { kind: 'signed-in' };
}

function problemWithCode(answer: SignInResponse, { username, totpSecret }: Login, section: string): SignIn | undefined {
  const { codeWantedBy, codesSent, asksForPassword, mayBePassword, statuses } = answer;
  const setting = `auth.logins.${section}.totpSecret`;
  const byHand = loginCommand(section);
  if (codesSent > 0 && (codeWantedBy || asksForPassword || statuses.some((status) => status >= 400))) {
    const what = mayBePassword ? 'the password or the one-time code' : 'the one-time code';
    const remedy = `Check ${mayBePassword ? 'the password, ' : ''}${setting}, and that this machine's clock is right.`;
    return { kind: 'refused', detail: `The app turned down ${what} of ${username}. ${remedy}` };
  }
  if (!codeWantedBy) return undefined;
  const detail = totpSecret
    ? `${codeWantedBy} asks for a one-time code, but is neither the app nor where the password went. To sign in by hand, run: ${byHand}`
    : `The app asks for a second factor. For an authenticator app's code, set ${setting}. Otherwise run: ${byHand}`;
  return { kind: 'unable', detail };
}
