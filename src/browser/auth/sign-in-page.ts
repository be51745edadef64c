// Tells whether the open page asks a role to sign in.

import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { placeOf } from '../page/destination.ts';
import { showsSignIn } from './login-form.ts';
import type { Role } from './session-store.ts';
import { findSignInButton } from './sign-in-button.ts';

/** The path of a page that always shows a sign-in form, even to someone who is signed in. */
export const SIGN_IN_PATH = /\/(log|sign)[_-]?(in|on)\b[^/]*\/?$/i;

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
