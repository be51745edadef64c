import type { Page } from 'playwright-core';
import { routeUrl } from '../config/routes.ts';
import type { SignIn } from '../results/driver.ts';
import { findCard } from './account-card.ts';
import { answerDialogs } from './dialogs.ts';
import { findLoginForm, isForSomethingElse, SIGN_IN_WORDS, showsSignIn } from './login-form.ts';
import { sendPassword } from './password.ts';
import { unlessTurnedDown } from './roles.ts';
import { type Errand, NAMES_A_SIGN_IN, SignInVisit } from './sign-in-visit.ts';
import { loginCommand } from './stored-session.ts';

const SIGNED_IN: SignIn = { kind: 'signed-in' };

/** Gets a role past the app's sign-in, unless its session still works. */
export async function signInOnTab(errand: Errand): Promise<SignIn> {
  const visit = new SignInVisit(errand);
  const { page, config, section, role } = errand;
  const { login, card } = role.account;
  answerDialogs(page);
  page.setDefaultTimeout(10_000);

  visit.wasAsked = await visit.knock();
  if (!visit.wasAsked && role.session) return SIGNED_IN;
  if (!login && !card) return { kind: 'unable', detail: `The saved session has ended. Run: ${loginCommand(section)}` };
  const hasForm = login && !visit.wasAsked && (await showsSignIn(page, login));
  role.signsInInPlace ||= hasForm && !NAMES_A_SIGN_IN.test(page.url());

  const named = [login?.path, config.auth.pickerPath].flatMap((path) => path ?? []);
  const entrances = [...named, ...config.auth.authPaths].map((path) => routeUrl(config.appUrl, path));
  // A route may lead to another site, whose form is none of this role's business.
  const link = visit.isWithTheApp ? await signInLink(page) : undefined;
  if (!login?.path && visit.isWithTheApp) {
    const here = visit.wasAsked || hasForm ? await enter(visit) : undefined;
    const result = here ?? (link ? undefined : await enterByButton(visit));
    if (result) return result;
  }
  for (const entrance of link ? [...entrances, link] : entrances) {
    await visit.open(entrance);
    const result = await enter(visit);
    if (result) return result;
  }

  // A public page with no way in: the role signs in at the first route that asks for it.
  if (!visit.wasAsked && named.length === 0) return SIGNED_IN;
  const missing = login ? 'No sign-in form' : `No account card ${JSON.stringify(card)}`;
  const remedy = login ? `Set auth.logins.${section}.path, or its selectors.` : 'Check auth.accountMap and pickerPath.';
  return { kind: 'failed', detail: `${missing} was found at ${page.url().split('?')[0]}. ${remedy}` };
}

/** Signs in with what the open page offers; undefined if it offers nothing. */
async function enter(visit: SignInVisit): Promise<SignIn | undefined> {
  const { page, config, role, keepSession } = visit.errand;
  const { login, card } = role.account;
  const { origin } = new URL(page.url());
  const form =
    login && (role.formOrigin ?? origin) === origin && (await visit.waitFor(() => findLoginForm(page, login)));
  const hasForm = login && form && !(await isForSomethingElse(page, form, login));
  if (hasForm) {
    const result = await unlessTurnedDown(config, role.account, () => sendPassword(visit, form, login));
    if (result.kind !== 'signed-in') return result;
    role.formOrigin = origin;
  }

  const button = card ? await visit.waitFor(() => findCard(page, card)) : undefined;
  if (button) {
    await button.click({ timeout: 3000 }).catch(() => button.dispatchEvent('click'));
    await visit.settle();
  }
  if (!hasForm && !button) return undefined;
  await keepSession();
  return SIGNED_IN;
}

/** For a form in a dialog. */
async function enterByButton(visit: SignInVisit): Promise<SignIn | undefined> {
  const { page, role } = visit.errand;
  const button = page.getByRole('button', { name: /^\W*(log|sign)[ -]?in\W*$/i }).first();
  if (!role.account.login || (await button.count()) === 0) return undefined;
  await button.dispatchEvent('click');
  await visit.settle();
  return enter(visit);
}

async function signInLink(page: Page): Promise<string | undefined> {
  const links = page.getByRole('link', { name: SIGN_IN_WORDS });
  return (await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href))).find((href) =>
    href.startsWith('http'),
  );
}
