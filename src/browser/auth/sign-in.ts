import type { Page } from 'playwright-core';
import { routeUrl } from '../../config/routes.ts';
import type { SignIn } from '../../results/outcome.ts';
import { answerDialogs } from '../page/dialogs.ts';
import { findCard } from './account-card.ts';
import { findLoginForm, isForSomethingElse, SIGN_IN_WORDS, showsSignIn } from './login-form.ts';
import { sendPassword } from './password.ts';
import { isDown, SIGN_IN_PATH, type SignInContext, SignInTab } from './sign-in-tab.ts';
import { loginCommand } from './stored-session.ts';

const SIGNED_IN: SignIn = { kind: 'signed-in' };

/** Gets a role past the app's sign-in, unless its session still works. */
export async function signInOnTab(context: SignInContext): Promise<SignIn> {
  const tab = new SignInTab(context);
  const { page, config, section, role, url, hasSession } = context;
  const { login, card } = role.account;
  answerDialogs(page);
  page.setDefaultTimeout(10_000);

  tab.wasAsked = await tab.requiresSignIn();
  if (tab.wasAsked) role.guardedUrl = url;
  if (!tab.wasAsked && hasSession) {
    if (url === role.guardedUrl && isDown(tab.status)) return outage(tab);
    await tab.keepSession(role.session);
    return SIGNED_IN;
  }
  if (!login && !card) return sessionEnded(section);
  const hasForm = login && !tab.wasAsked && (await showsSignIn(page, login));
  role.signsInInPlace ||= hasForm && !SIGN_IN_PATH.test(page.url());

  const named = [login?.path, config.auth.pickerPath].flatMap((path) => path ?? []);
  const entrances = [...named, ...config.auth.authPaths].map((path) => routeUrl(config.appUrl, path));
  // A route may lead to another site, whose form is none of this role's business.
  const link = tab.isWithTheApp ? await signInLink(page) : undefined;
  if (!login?.path && tab.isWithTheApp) {
    const here = tab.wasAsked || hasForm ? await enter(tab) : undefined;
    const result = here ?? (link ? undefined : await enterByButton(tab));
    if (result) return result;
  }
  // A public route has run its scripts by now, and what they stored is no part of the session.
  if (!tab.wasAsked) await page.context().setStorageState({ cookies: [], origins: [] });
  const knownForm = role.formUrl?.startsWith(config.appUrl) ? role.formUrl : undefined;
  for (const entrance of new Set([...entrances, link, knownForm].flatMap((one) => one ?? []))) {
    await tab.open(entrance);
    if (isDown(tab.status) || (tab.status >= 400 && entrance === knownForm && !(await showsForm(tab))))
      return outage(tab);
    const result = await enter(tab);
    if (result) return result;
  }

  if (url === role.guardedUrl && tab.status >= 400) return outage(tab);
  // A public page with no way in: the role signs in at the first route that asks for it.
  if (!tab.wasAsked && named.length === 0) return SIGNED_IN;
  const missing = login ? 'No sign-in form' : `No account card ${JSON.stringify(card)}`;
  const remedy = login ? `Set auth.logins.${section}.path, or its selectors.` : 'Check auth.accountMap and pickerPath.';
  return { kind: 'failed', detail: `${missing} was found at ${page.url().split('?')[0]}. ${remedy}` };
}

export function sessionEnded(section: string): SignIn {
  return { kind: 'unable', detail: `The saved session has ended. Run: ${loginCommand(section)}` };
}

function outage({ status, context }: SignInTab): SignIn {
  const { pathname } = new URL(context.page.url());
  return { kind: 'failed', isOutage: true, detail: `The sign-in met an error page: ${pathname} answers ${status}.` };
}

async function showsForm({ context: { page, role } }: SignInTab): Promise<boolean> {
  return (await findLoginForm(page, role.account.login ?? {})) !== undefined;
}

/** Signs in with what the open page offers; undefined if it offers nothing. */
async function enter(tab: SignInTab): Promise<SignIn | undefined> {
  const { page, role, sessions } = tab.context;
  const { login, card } = role.account;
  const { origin, pathname } = new URL(page.url());
  const isTrusted = new URL(role.formUrl ?? page.url()).origin === origin;
  const form = login && isTrusted && (await tab.waitFor(() => findLoginForm(page, login)));
  const hasForm = login && form && !(await isForSomethingElse(page, form, login));
  if (hasForm) {
    const result = await sessions.unlessRefused(role.account, () => sendPassword(tab, form, login));
    if (result.kind !== 'signed-in') return result;
    role.formUrl = origin + pathname;
  }

  const button = card ? await tab.waitFor(() => findCard(page, card)) : undefined;
  if (button) {
    await button.click({ timeout: 3000 }).catch(() => button.dispatchEvent('click'));
    await tab.settle();
  }
  if (!hasForm && !button) return undefined;
  await tab.keepSession(tab.sessionAfterPassword);
  return SIGNED_IN;
}

/** For a form in a dialog. */
async function enterByButton(tab: SignInTab): Promise<SignIn | undefined> {
  const { page, role } = tab.context;
  const button = page.getByRole('button', { name: /^\W*(log|sign)[ -]?in\W*$/i }).first();
  if (!role.account.login || (await button.count()) === 0) return undefined;
  await button.dispatchEvent('click');
  await tab.settle();
  return enter(tab);
}

async function signInLink(page: Page): Promise<string | undefined> {
  const links = page.getByRole('link', { name: SIGN_IN_WORDS });
  return (await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href))).find((href) =>
    href.startsWith('http'),
  );
}
