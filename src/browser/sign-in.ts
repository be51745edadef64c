import type { Page } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import type { Login } from '../config/schema.ts';
import type { SignIn } from '../results/driver.ts';
import { findCard } from './account-card.ts';
import { answerDialogs } from './dialogs.ts';
import { landingOf } from './landing.ts';
import {
  asksForCode,
  fillIn,
  findLoginForm,
  type LoginForm,
  readsAsSignIn,
  SIGN_IN_WORDS,
  submit,
} from './login-form.ts';
import { type Role, unlessTurnedDown } from './roles.ts';
import { loginCommand } from './stored-session.ts';
import { Traffic } from './traffic.ts';

interface Errand {
  page: Page;
  config: Config;
  section: string;
  role: Role;
  /** The page that has to open without asking for a sign-in. */
  url: string;
  signal: AbortSignal;
  keepSession(): Promise<void>;
}

type Visit = Errand & { traffic: Traffic };

const SIGNED_IN: SignIn = { kind: 'signed-in' };
const TURNED_DOWN =
  /\b(invalid|incorrect|wrong|unknown|bad) (user|e-?mail|password|credentials|login)|\b(log|sign).?in failed/i;

/** Gets a role past the app's sign-in, unless its session still works. */
export async function signInOnTab(errand: Errand): Promise<SignIn> {
  const visit = { ...errand, traffic: new Traffic(errand.page) };
  const { page, config, section, role, url } = visit;
  const { login, card } = role.account;
  answerDialogs(page);
  page.setDefaultTimeout(10_000);

  await open(visit, url);
  const isAsked = await isSignedOut(visit);
  if (!isAsked && role.session) return SIGNED_IN;
  if (!login && !card) return { kind: 'unable', detail: `The saved session has ended. Run: ${loginCommand(section)}` };

  const named = [login?.path, config.auth.pickerPath].flatMap((path) => path ?? []);
  const entrances = [...named, ...config.auth.authPaths].map((path) => routeUrl(config.appUrl, path));
  const link = await signInLink(page);
  const here = login?.path ? undefined : await enter(visit, isAsked);
  if (here) return here;
  for (const entrance of link ? [...entrances, link] : entrances) {
    await open(visit, entrance);
    const result = await enter(visit, true);
    if (result) return result;
  }

  // A public page with no way in: the role signs in at the first route that asks for it.
  if (!isAsked && named.length === 0) return SIGNED_IN;
  const missing = login ? 'No sign-in form' : `No account card ${JSON.stringify(card)}`;
  const remedy = login ? `Set auth.logins.${section}.path, or its selectors.` : 'Check auth.accountMap and pickerPath.';
  return { kind: 'failed', detail: `${missing} was found at ${page.url().split('?')[0]}. ${remedy}` };
}

/** Signs in with what the open page offers; undefined if it offers nothing. */
async function enter(visit: Visit, isAuthPage: boolean): Promise<SignIn | undefined> {
  const { page, config, role } = visit;
  const { login, card } = role.account;
  const { origin } = new URL(page.url());
  const form =
    login && (role.formOrigin ?? origin) === origin && (await waitFor(visit, () => findLoginForm(page, login)));
  const hasForm = login && form && (isAuthPage || (await readsAsSignIn(page, form)));
  if (hasForm) {
    const result = await unlessTurnedDown(config, role.account, () => sendPassword(visit, form, login));
    if (result.kind !== 'signed-in') return result;
    role.formOrigin = origin;
  }

  const button = card && (isAuthPage || hasForm) ? await waitFor(visit, () => findCard(page, card)) : undefined;
  if (button) {
    await button.click({ timeout: 3000 }).catch(() => button.dispatchEvent('click'));
    await settle(visit);
  }
  if (!hasForm && !button) return undefined;
  await visit.keepSession();
  return SIGNED_IN;
}

async function sendPassword(visit: Visit, first: LoginForm, login: Login): Promise<SignIn> {
  const { page, section } = visit;
  const statuses: number[] = [];
  page.on('response', (response) => response.request().method() === 'POST' && statuses.push(response.status()));
  page.on('requestfailed', (request) => {
    if (request.method() === 'POST' && !request.failure()?.errorText.includes('ABORTED')) statuses.push(503);
  });
  const passwordForm = async (): Promise<LoginForm | undefined> => {
    const form = await findLoginForm(page, login);
    return form?.password ? form : undefined;
  };
  const send = async (form: LoginForm): Promise<void> => {
    await fillIn(form, login);
    await submit(page, form, login);
  };

  await send(first);
  const last = first.password ? first : await waitFor(visit, passwordForm, 2000);
  if (last && last !== first) await send({ password: last.password });
  const hasLeft = last && (await waitFor(visit, async () => !(await passwordForm()), 3000));
  await settle(visit);

  if (statuses.some((status) => status >= 500)) return { kind: 'failed', detail: 'The sign-in request itself failed.' };
  if (await asksForCode(page)) {
    return { kind: 'unable', detail: `The app asks for a second factor. Run: ${loginCommand(section)}` };
  }
  const isError = statuses.includes(401) || TURNED_DOWN.test(await page.locator('body').innerText());
  const isBack = !hasLeft || (await passwordForm());
  if (!isBack && !(isError && (await open(visit, visit.url).then(() => isSignedOut(visit))))) return SIGNED_IN;
  return {
    kind: 'refused',
    detail: `The app turned down the user name or password of ${login.username}. It was tried once; check auth.logins.${section}.`,
  };
}

async function signInLink(page: Page): Promise<string | undefined> {
  const links = page.getByRole('link', { name: SIGN_IN_WORDS });
  return (await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href))).find((href) =>
    href.startsWith('http'),
  );
}

async function open(visit: Visit, url: string): Promise<void> {
  // A URL that differs only after # would load nothing.
  if (url.includes('#')) await visit.page.goto('about:blank');
  await visit.page
    .goto(url, { waitUntil: 'domcontentloaded', timeout: visit.config.navigationTimeout })
    .catch((error) => {
      if (!/Download is starting|ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(`${error}`)) throw error;
    });
  await settle(visit);
}

async function isSignedOut({ page, config, url }: Visit): Promise<boolean> {
  return (await landingOf(page, config, url)) === 'signed-out';
}

function settle({ traffic, config, signal }: Visit): Promise<void> {
  return traffic.settled({ quiet: Math.max(config.settle, 200), atMost: config.settle + 15_000, signal });
}

function waitFor<Found>(
  { traffic, signal }: Visit,
  probe: () => Promise<Found>,
  quiet = 300,
): Promise<Found | undefined> {
  return traffic.until(probe, { quiet, atMost: 30_000, signal });
}
