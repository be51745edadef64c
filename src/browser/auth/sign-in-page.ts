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
/** A button inside a password form would submit that form while it is empty. */
const IN_PASSWORD_FORM = 'form:has([type=password]:visible) *';
const LEADS_NOWHERE = 'a:is(:not([href]), [href=""], [href^="#"]:not([href^="#/"], [href^="#!"]), [href^=javascript])';

/** Once a role has met its sign-in form at a route's own URL, that form means "signed out" at any other. */
export async function showsSignInInPlace(page: Page, { account: { login }, signsInInPlace }: Role): Promise<boolean> {
  return Boolean(signsInInPlace && login && !SIGN_IN_PATH.test(page.url()) && (await showsSignIn(page, login)));
}

/** Whether the page is the login's `path`, and offers a sign-in. It may be the home page, with the form in a dialog. */
export async function isAtLoginPath(page: Page, { account: { login } }: Role, { appUrl }: Config): Promise<boolean> {
  const placeAt = (url: string): string => placeOf(new URL(url), false);
  if (!login?.path || placeAt(page.url()) !== placeAt(routeUrl(appUrl, login.path))) return false;
  return Boolean(await findSignInButton(page)) || showsSignIn(page, login);
}

/** Whether a page that has been used since it was opened at `url` now asks the role to sign in. */
export function asksToSignIn(page: Page, role: Role, config: Config, url: string): Promise<boolean> {
  const judge = async (): Promise<boolean> => {
    if (await showsSignInInPlace(page, role)) return true;
    const landing = await landingOf(page, config, url);
    if (landing !== 'signed-out') return landing === 'elsewhere' && isAtLoginPath(page, role, config);
    // Other forms ask for a password too, to confirm a change or to add a user.
    const asksForPassword = await findInOwnFrames(page, (frame) => firstOf(visible(frame, '[type=password]')));
    return !asksForPassword || showsSignIn(page, role.account.login ?? {});
  };
  // The calls fail if the page is replaced just then.
  return judge().catch(() => false);
}

/** Whether an address that has not been opened is that of a sign-in: the app's own, or an identity provider's. */
export function leadsToSignIn(url: string, { formUrl }: Role, { appUrl, auth }: Config): boolean {
  const { origin, pathname } = new URL(url);
  const known = [formUrl, ...auth.authPaths.map((path) => routeUrl(appUrl, path))];
  return SIGN_IN_PATH.test(pathname) || known.includes(origin + pathname) || isRequestToProvider(url, appUrl);
}

/** Whether the address asks another site to sign the visitor in, and to send them back to the app. */
export function isRequestToProvider(url: string, appUrl: string): boolean {
  const { origin, host } = new URL(appUrl);
  const namesTheApp = ([name, value]: [string, string]): boolean => name === 'SAMLRequest' || value.includes(host);
  return !url.startsWith(`${origin}/`) && [...new URL(url).searchParams].some(namesTheApp);
}

/** What opens a form in a dialog: a button, or a link that acts as one. */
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
