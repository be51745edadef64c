// Tells whether a page asks a role to sign in, and finds the button or link that leads to the form.

import type { Locator, Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { placeOf } from '../page/destination.ts';
import { landingOf } from '../page/landing.ts';
import { controlsNamed, findInOwnFrames, firstOf, visible } from './locators.ts';
import { SIGN_IN_WORDS, showsSignIn } from './login-form.ts';
import type { Role } from './session-store.ts';

/** The path of a page that always shows a sign-in form, even to someone who is signed in. */
export const SIGN_IN_PATH = /\/(log|sign)[_-]?(in|on)\b[^/]*\/?$/i;
const OPENS_SIGN_IN = /^\W*(log|sign)[ -]?(in|on)(\s*(\/|\||or)\s*(sign[ -]?up|register))?\W*$/i;
/** Matches elements inside a password form. Clicking a "Sign in" button there would submit the empty form. */
const IN_PASSWORD_FORM = 'form:has([type=password]:visible) *';
const LEADS_NOWHERE = 'a:is(:not([href]), [href=""], [href^="#"]:not([href^="#/"], [href^="#!"]), [href^=javascript])';

/** Whether the page shows a sign-in form in place of its content, in an app that is known to do so. */
export async function showsSignInInPlace(page: Page, { account: { login }, signsInInPlace }: Role): Promise<boolean> {
  return Boolean(signsInInPlace && login && !SIGN_IN_PATH.test(page.url()) && (await showsSignIn(page, login)));
}

/** Whether the page is at the login's configured `path` and offers a sign-in, perhaps as a button for a dialog. */
export async function isAtLoginPath(page: Page, { account: { login } }: Role, { appUrl }: Config): Promise<boolean> {
  const placeAt = (url: string): string => placeOf(new URL(url), false);
  if (!login?.path || placeAt(page.url()) !== placeAt(routeUrl(appUrl, login.path))) return false;
  return Boolean(await findSignInButton(page)) || showsSignIn(page, login);
}

/** Whether the page, which was opened at `url` and may have navigated since, now asks the role to sign in. */
export function asksToSignIn(page: Page, role: Role, config: Config, url: string): Promise<boolean> {
  const judge = async (): Promise<boolean> => {
    if (await showsSignInInPlace(page, role)) return true;
    const landing = await landingOf(page, config, url);
    if (landing !== 'signed-out') return landing === 'elsewhere' && isAtLoginPath(page, role, config);
    // Other forms ask for a password too, to confirm a change or to add a user.
    const asksForPassword = await findInOwnFrames(page, (frame) => firstOf(visible(frame, '[type=password]')));
    return !asksForPassword || showsSignIn(page, role.account.login ?? {});
  };
  // `judge` throws if the page navigates while it is being read.
  return judge().catch(() => false);
}

/** Whether the URL, judged without opening it, is a sign-in page of the app or of an identity provider. */
export function leadsToSignIn(url: string, { formUrl }: Role, { appUrl, auth }: Config): boolean {
  const { origin, pathname } = new URL(url);
  const known = [formUrl, ...auth.authPaths.map((path) => routeUrl(appUrl, path))];
  return SIGN_IN_PATH.test(pathname) || known.includes(origin + pathname) || isRequestToProvider(url, appUrl);
}

/** Whether the URL is a single sign-on request: another site, with a SAML request or the app's host in the query. */
export function isRequestToProvider(url: string, appUrl: string): boolean {
  const { origin, host } = new URL(appUrl);
  const namesTheApp = ([name, value]: [string, string]): boolean => name === 'SAMLRequest' || value.includes(host);
  return !url.startsWith(`${origin}/`) && [...new URL(url).searchParams].some(namesTheApp);
}

/** Finds the "Sign in" button, or link with no real target, that opens the sign-in form in a dialog. */
export function findSignInButton(page: Page): Promise<Locator | undefined> {
  return findInOwnFrames(page, (frame) =>
    firstOf(
      controlsNamed(frame, 'button', OPENS_SIGN_IN).and(frame.locator(`:not(${IN_PASSWORD_FORM})`)),
      frame.locator(LEADS_NOWHERE).filter({ hasText: OPENS_SIGN_IN, visible: true }),
    ),
  );
}

export function findSignInLink(page: Page): Promise<string | undefined> {
  return findInOwnFrames(page, async (frame) => {
    const links = controlsNamed(frame, 'link', SIGN_IN_WORDS);
    const addresses = await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href));
    return addresses.find((href) => href.startsWith('http'));
  });
}
