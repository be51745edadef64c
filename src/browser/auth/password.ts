import type { Request } from 'playwright-core';
import type { Login } from '../../config/schema.ts';
import type { SignIn } from '../../results/outcome.ts';
import { DOTENV_QUOTING } from '../../system/environment.ts';
import { asksForCode, fillIn, findLoginForm, type LoginForm, showsSignIn, submit } from './login-form.ts';
import type { SignInTab } from './sign-in-tab.ts';
import { isDown } from './sign-in-tab.ts';
import { captureSession, loginCommand } from './stored-session.ts';

const REFUSAL =
  /\b(invalid|incorrect|wrong|unknown|bad) (user|e-?mail|password|credentials|login)|\b(log|sign).?in failed|\bdo(es)? not match/i;
/** The first page may be one that this role may not see, whatever its password, so one more gets a try. */
const MAX_IN_VAIN = 2;
const REQUEST_FAILED: SignIn = { kind: 'failed', isOutage: true, detail: 'The sign-in request itself failed.' };

/** Sends the password, and judges what came of it: by whether the page now opens, before any other sign. */
export async function sendPassword(tab: SignInTab, form: LoginForm, login: Login): Promise<SignIn> {
  const { page, section, role, url } = tab.context;
  const remedy = `check auth.logins.${section}. ${DOTENV_QUOTING}`;
  if (!role.isPasswordProven && (role.triedInVain.has(url) || role.triedInVain.size >= MAX_IN_VAIN)) {
    return {
      kind: 'failed',
      detail: `The password of ${login.username} opened no page, and is not sent again; ${remedy}`,
    };
  }

  const { isBack, statuses } = await send(tab, form, login);
  const wantsCode = await asksForCode(page);
  const isRejected = statuses.some((status) => status >= 400);
  const saysNo = REFUSAL.test(await page.locator('body').innerText());
  // The page that follows may hold the account's card, so the tab has to stay on it.
  const canProve = tab.wasAsked && !role.account.card;
  // Off the app, the session is not complete before the app has been opened again.
  const isOnApp = page.url().startsWith(tab.context.config.appUrl);
  if (canProve && isOnApp) tab.sessionAfterPassword = await captureSession(page);
  if (statuses.some(isDown) && isBack) return REQUEST_FAILED;
  if (canProve && !(await tab.requiresSignIn())) {
    if (statuses.some((status) => isDown(status) || status === 404) && tab.status >= 400) return REQUEST_FAILED;
    role.isPasswordProven = true;
    return { kind: 'signed-in' };
  }

  if (statuses.some((status) => isDown(status) || status === 404)) return REQUEST_FAILED;
  if (wantsCode) return { kind: 'unable', detail: `The app asks for a second factor. Run: ${loginCommand(section)}` };
  if (isBack || isRejected || (canProve && saysNo)) {
    return {
      kind: 'refused',
      detail: `The app turned down the user name or password of ${login.username}. It was tried once; ${remedy}`,
    };
  }
  if (canProve) role.triedInVain.add(url);
  return { kind: 'signed-in' };
}

/** Goes through one step or two. `statuses` are of the requests that can have been the sign-in's own. */
async function send(tab: SignInTab, first: LoginForm, login: Login): Promise<{ isBack: boolean; statuses: number[] }> {
  const { page } = tab.context;
  const posts: { request: Request; status: number }[] = [];
  const note = (request: Request, status: number): unknown =>
    request.method() === 'POST' && posts.push({ request, status });
  page.on('response', (response) => note(response.request(), response.status()));
  page.on('requestfailed', (request) => request.failure()?.errorText.includes('ABORTED') || note(request, 503));
  const passwordForm = async (): Promise<LoginForm | undefined> => {
    const form = await findLoginForm(page, login);
    return form?.password ? form : undefined;
  };
  const step = async (form: LoginForm): Promise<void> => {
    await fillIn(form, login);
    await submit(page, form, login);
  };

  const startedAt = new URL(page.url()).pathname;
  await step(first);
  const last = first.password ? first : await tab.waitFor(passwordForm, 2000);
  const sentAt = first.password ? startedAt : new URL(page.url()).pathname;
  if (last && last !== first) await step({ password: last.password });
  // Another page may have a password field too, to change it.
  const isStillAsked = async (): Promise<boolean> =>
    new URL(page.url()).pathname === sentAt ? Boolean(await passwordForm()) : showsSignIn(page, login);
  const hasLeft = last && (await tab.waitFor(async () => !(await isStillAsked()), 3000));
  await tab.settle();

  const isBack = !hasLeft || (await isStillAsked());
  const own = posts.filter(({ request }) => isBack || request.isNavigationRequest());
  return { isBack, statuses: own.map(({ status }) => status) };
}
