import type { BrowserContext } from 'playwright-core';
import { routeUrl } from '../../config/routes.ts';
import type { SignIn } from '../../results/outcome.ts';
import { isBug, messageOf, SetupError } from '../../system/errors.ts';
import { abortable } from '../../system/waiting.ts';
import { type PageSandbox, sandboxRefusal } from '../gate/sandbox.ts';
import { answerDialogs } from '../page/dialogs.ts';
import type { Visit } from '../visit.ts';
import { findCard } from './account-card.ts';
import { answerCookieDialog, closeDialogsOver } from './covering-dialog.ts';
import { findLoginForm, isForSomethingElse, showsSignIn } from './login-form.ts';
import { sendPassword } from './password.ts';
import { tradeIn } from './session-sharing.ts';
import { canSignIn } from './session-store.ts';
import { changesTo } from './session-values.ts';
import { findSignInButton, findSignInLink, SIGN_IN_PATH } from './sign-in-page.ts';
import { isDown, type SignInContext, SignInTab } from './sign-in-tab.ts';
import { captureSession, loginCommand } from './stored-session.ts';
import { longestWaitForCodes } from './totp.ts';

interface SignInRequest extends Pick<SignInContext, 'config' | 'role' | 'sessions' | 'url'> {
  sandbox: PageSandbox;
  prepareSignIn?(context: BrowserContext): Promise<void>;
}

const STEPS_TIMEOUT = 60_000;
const SIGNED_IN: SignIn = { kind: 'signed-in' };

/** Signs a role in, unless its existing session still works. */
export async function attemptSignIn(
  request: SignInRequest,
  open: (deadline: AbortSignal) => Promise<Visit>,
): Promise<SignIn> {
  const { config, role, sessions, sandbox } = request;
  const { redact } = sessions.redactor;
  const forCodes = longestWaitForCodes(role.account.login?.totpSecret);
  const deadline = AbortSignal.timeout(2 * config.navigationTimeout + STEPS_TIMEOUT + forCodes);
  let refused = '';
  await using stack = new AsyncDisposableStack();
  let visit: Visit | undefined;
  try {
    visit = stack.use(await open(deadline));
    const { page, hasSession } = visit;
    const signal = AbortSignal.any([visit.browserEnded, deadline]);
    page.context().on('requestfailed', (failed) => {
      const refusal = sandboxRefusal(failed.url(), sandbox);
      if (refusal) refused = ` A request to ${new URL(failed.url()).origin} ${refusal}.`;
    });
    await abortable(Promise.resolve(request.prepareSignIn?.(page.context())), signal);
    const context = { ...request, visit, page, section: role.section, hasSession, signal };
    const result = await abortable(signInOnTab(context), signal);
    return 'detail' in result ? { ...result, detail: redact(result.detail) + refused } : result;
  } catch (error) {
    if (error instanceof SetupError || isBug(error)) throw error;
    const [cause] = redact(messageOf(error)).split('\n');
    const isBrowserDown = !visit?.page.context().browser()?.isConnected() || undefined;
    return { kind: 'failed', isBrowserDown, detail: `The sign-in did not finish: ${cause}${refused}` };
  }
}

async function signInOnTab(context: SignInContext): Promise<SignIn> {
  const tab = new SignInTab(context);
  const { page, role, url, hasSession } = context;
  answerDialogs(page);
  page.setDefaultTimeout(10_000);

  tab.wasAsked = await tab.requiresSignIn();
  if (hasSession && role.sharing.state === 'on-trial') {
    if (isDown(tab.status)) return outage(tab);
    if (!(await tryUsedToken(tab))) return findAndUseSignIn(tab);
  }
  if (tab.wasAsked) role.guardedUrl = url;
  if (!tab.wasAsked && hasSession) {
    if (url === role.guardedUrl && isDown(tab.status)) return outage(tab);
    await tab.keepSession(role.session);
    return SIGNED_IN;
  }
  return canSignIn(role.account) ? findAndUseSignIn(tab) : giveUpSavedSession(tab);
}

export function sessionEnded({ config, role }: Pick<SignInContext, 'config' | 'role'>): SignIn {
  const mayHaveRaced = role.hasChangedSession && role.sharing.isShared && config.workers > 1;
  const hint = mayHaveRaced
    ? ' The app changed the tokens of that session during the sweep. If each token works only once, set workers: 1.'
    : '';
  return { kind: 'unable', detail: `The saved session has ended.${hint} Run: ${loginCommand(role.section)}` };
}

/** Whether the already rotated token that the page was opened with still works. If not, signs the tab out. */
async function tryUsedToken(tab: SignInTab): Promise<boolean> {
  const { page, role } = tab.context;
  const hasWorked = !tab.wasAsked && (!tab.hadRequestRefused || (await tab.tradeSince(role.session)) !== undefined);
  role.sharing.endTrial({ hasWorked });
  if (hasWorked) return true;
  await page.context().setStorageState({ cookies: [], origins: [] });
  tab.wasAsked = await tab.requiresSignIn();
  return false;
}

/** Reports that the saved session has ended. Keeps any rotated token, as the role may only lack access to this page. */
async function giveUpSavedSession({ context }: SignInTab): Promise<SignIn> {
  const { page, role, sessions } = context;
  if (role.session && !role.sharing.isShared)
    sessions.updateSession(role, role.session, changesTo(role.session, await captureSession(page)));
  return sessionEnded(context);
}

/** Signs in with the first form or account card found: on the open page, then at each likely sign-in URL. */
async function findAndUseSignIn(tab: SignInTab): Promise<SignIn> {
  const { page, config, section, role, url } = tab.context;
  const { login, card } = role.account;
  const hasForm = login && !tab.wasAsked && (await showsSignIn(page, login));
  role.signsInInPlace ||= hasForm && !SIGN_IN_PATH.test(page.url());

  const named = [login?.path, config.auth.pickerPath].flatMap((path) => path ?? []);
  const signInUrls = [...named, ...config.auth.authPaths].map((path) => routeUrl(config.appUrl, path));
  // A route may lead to another site, whose form must not get this role's password.
  const link = tab.isOnAppOrProvider ? await findSignInLink(page) : undefined;
  if (!login?.path && tab.isOnAppOrProvider) {
    const here = tab.wasAsked || hasForm ? await signInHere(tab) : undefined;
    const leadsAway = link && !link.startsWith(`${page.url().split('#')[0]}#`);
    const result = here ?? (leadsAway ? undefined : await signInBehindButton(tab));
    if (result) return result;
  }
  // Clear the cookies and storage that the public route's scripts have set, since they are not part of the session.
  if (!tab.wasAsked) await page.context().setStorageState({ cookies: [], origins: [] });
  const knownForm = role.formUrl?.startsWith(config.appUrl) ? role.formUrl : undefined;
  for (const signInUrl of new Set([...signInUrls, link, knownForm].flatMap((one) => one ?? []))) {
    // A redirect may just have led there, and the form is then still untouched.
    const isOpen = login?.path && signInUrl === signInUrls[0] && tab.wasAsked && page.url() === signInUrl;
    if (!isOpen) await tab.open(signInUrl);
    if (isDown(tab.status) || (tab.status >= 400 && signInUrl === knownForm && !(await showsForm(tab))))
      return outage(tab);
    const result = await signInHereOrBehindDialog(tab);
    if (result) return result;
  }
  const isAtTheApp = tab.wasAsked && signInUrls.length === 0 && tab.isOnAppOrProvider;
  const behindDialog = isAtTheApp && (await answerCookieDialog(tab)) && (await signInHereOrBehindDialog(tab));
  if (behindDialog) return behindDialog;

  if (url === role.guardedUrl && tab.status >= 400) return outage(tab);
  // The page is public and has no sign-in link, so the role signs in later, at the first route that requires it.
  if (!tab.wasAsked && named.length === 0) return SIGNED_IN;
  const missing = login ? 'No sign-in form' : `No account card ${JSON.stringify(card)}`;
  const remedy = login
    ? `Set auth.logins.${section}.path, or the field selectors of that login.`
    : 'Check auth.accountMap and pickerPath.';
  return { kind: 'failed', detail: `${missing} was found at ${page.url().split('?')[0]}. ${remedy}` };
}

function outage({ status, context }: SignInTab): SignIn {
  const { pathname } = new URL(context.page.url());
  return { kind: 'failed', isOutage: true, detail: `The sign-in led to an error page: ${pathname} answers ${status}.` };
}

async function showsForm({ context: { page, role } }: SignInTab): Promise<boolean> {
  return (await findLoginForm(page, role.account.login ?? {})) !== undefined;
}

/** Signs in with a form that is on the page, opens from a button, or appears once a cookie dialog is closed. */
async function signInHereOrBehindDialog(tab: SignInTab): Promise<SignIn | undefined> {
  const tryBoth = async (): Promise<SignIn | undefined> => (await signInHere(tab)) ?? signInBehindButton(tab);
  return (await tryBoth()) ?? ((await answerCookieDialog(tab)) ? tryBoth() : undefined);
}

/** Signs in with the form or account card on the open page. Undefined if the page has neither. */
async function signInHere(tab: SignInTab): Promise<SignIn | undefined> {
  const { page, role, sessions } = tab.context;
  const { login, card } = role.account;
  const { origin, pathname } = new URL(page.url());
  const isTrusted = new URL(role.formUrl ?? page.url()).origin === origin;
  const form = login && isTrusted && (await tab.waitFor(() => findLoginForm(page, login)));
  const hasForm = login && form && !(await isForSomethingElse(form, login));
  if (hasForm) {
    const result = await sessions.unlessRefused(role.account, () => sendPassword(tab, form, login));
    if (result.kind !== 'signed-in') return result;
    role.formUrl = origin + pathname;
  }

  const button = card ? await tab.waitFor(() => findCard(page, card)) : undefined;
  if (button) await tab.click(button);
  if (!hasForm && !button) return undefined;
  await tab.keepSession(tab.sessionAfterPassword);
  const { sessionAfterPassword: first } = tab;
  role.sharing.noteSignIn(first && role.session && tradeIn(first, changesTo(first, role.session)));
  return SIGNED_IN;
}

/** Signs in through a form that a button opens in a dialog. */
async function signInBehindButton(tab: SignInTab): Promise<SignIn | undefined> {
  const { page, role } = tab.context;
  const button = role.account.login && (await findSignInButton(page));
  if (!button) return undefined;
  await closeDialogsOver(tab, button);
  await tab.click(button);
  return signInHere(tab);
}
