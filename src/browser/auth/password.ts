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
/** How many pages an unconfirmed password is tried on. The role may simply lack access to the first page. */
const MAX_PAGES_TRIED = 2;
const REQUEST_FAILED: SignIn = {
  kind: 'failed',
  isOutage: true,
  detail: 'The sign-in request got a server error, a 404 or no response.',
};

/** Submits the password, and decides whether it worked. The strongest sign is that the protected page now opens. */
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
  // Reopening the protected page tests the password, but would navigate away from an account card that comes next.
  const canProve = tab.wasAsked && !role.account.card;
  // If the tab is still at an identity provider, the app's session does not exist yet, so there is none to capture.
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
