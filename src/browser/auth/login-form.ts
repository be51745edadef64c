import type { Locator, Page } from 'playwright-core';
import type { Login } from '../../config/schema.ts';

export const SIGN_IN_WORDS = /\b(log|sign)[ -]?(in|on)\b/i;

const PASSWORD = 'input[type=password]';
const TEXT_FIELD =
  'input:is([type=text], [type=email], [type=tel], :not([type])):not([readonly], [disabled], [role=searchbox], ' +
  '[name=q], [name*=search i], [placeholder*=search i], [aria-hidden=true], [tabindex="-1"], audit-panel *)';
const NAMES_A_USER =
  ':is([type=email], [autocomplete~=username], [name*=user i], [name*=mail i], [name*=login i], [name*=ident i], ' +
  '[id*=user i], [id*=mail i], [placeholder*=user i], [placeholder*=mail i])';
const ONE_TIME_CODE = 'input:is([autocomplete=one-time-code], [name*=otp i], [name*=mfa i], [name*="2fa" i])';
const ANY_CODE = 'input:is([name=code], [name=token])';
const SECOND_FACTOR = /\b(verification|authenticat|one.time|two.(factor|step)|\d.digit)/i;
const BUTTON = ':is(button, input[type=submit], input[type=button], [role=button]):not(audit-panel *)';
const GOES_ON = /^\W*((log|sign)[ -]?(in|on)|continue|next|submit|enter)\W*$/i;

/** The fields of a sign-in form that a page shows now. The first of two steps has no password. */
export interface LoginForm {
  username?: Locator;
  password?: Locator;
}

export async function findLoginForm(page: Page, login: Login): Promise<LoginForm | undefined> {
  const passwords = visible(page, login.passwordSelector ?? PASSWORD);
  // A sign-up form beside it asks for a new password, or for the same one twice.
  const password = await firstOf(
    passwords.and(page.locator(`:not([autocomplete=new-password], form:has(${PASSWORD} ~ ${PASSWORD}) *)`)),
    passwords,
  );
  if (login.usernameSelector) {
    const username = await firstOf(visible(page, login.usernameSelector));
    return username || password ? { username, password } : undefined;
  }

  const scope = password ? await surroundings(page, password) : page;
  const fields = visible(scope, TEXT_FIELD);
  const isAlone = password || (await fields.count()) === 1;
  const named = visible(scope, TEXT_FIELD + NAMES_A_USER);
  const username = await (isAlone ? firstOf(named, fields) : firstOf(named));
  return username || password ? { username, password } : undefined;
}

/** Whether an ordinary page has a form for signing in, and not, say, for adding a user. */
export async function showsSignIn(page: Page, login: Login): Promise<boolean> {
  const { username, password } = (await findLoginForm(page, login)) ?? {};
  if (!username || !password) return false;
  const scope = await surroundings(page, password);
  if (await hasButton(scope, SIGN_IN_WORDS)) return true;
  return (await visible(scope, `${TEXT_FIELD}, ${PASSWORD}`).count()) === 2 && hasButton(scope, /^\W*continue\W*$/i);
}

/** An auth page may be for signing up, or for a forgotten password. */
export async function isForSomethingElse(page: Page, form: LoginForm, login: Login): Promise<boolean> {
  const field = form.password ?? form.username;
  if (!field || login.submitSelector) return false;
  const scope = await surroundings(page, field);
  const signsIn = (await hasButton(scope, SIGN_IN_WORDS)) || (await hasButton(scope, GOES_ON));
  return !signsIn && hasButton(scope, /\b(sign.?up|register|create|join|reset|send|subscribe)\b/i);
}

export async function fillIn({ username, password }: LoginForm, login: Login): Promise<void> {
  await username?.fill(login.username ?? '');
  await password?.fill(login.password ?? '');
}

export async function submit(page: Page, form: LoginForm, login: Login): Promise<void> {
  const field = form.password ?? form.username;
  if (!field) return;
  const scope = await surroundings(page, field);
  const button = login.submitSelector
    ? await firstOf(visible(page, login.submitSelector))
    : await firstOf(
        visible(scope, BUTTON).filter({ hasText: GOES_ON }),
        visible(scope, 'form [type=submit], [type=submit]:not(audit-panel *)').filter({ hasNotText: /\bwith\b/i }),
      );
  // A click that is dispatched gets past a cookie banner, and a form without a button takes Enter.
  if (!button) return field.press('Enter', { noWaitAfter: true });
  await button.and(page.locator(':not(:disabled)')).waitFor();
  await button.dispatchEvent('click');
}

export async function asksForCode(page: Page): Promise<boolean> {
  const explained = page.locator('body', { hasText: SECOND_FACTOR });
  return (await firstOf(visible(page, ONE_TIME_CODE), visible(explained, ANY_CODE))) !== undefined;
}

async function hasButton(scope: Page | Locator, name: RegExp): Promise<boolean> {
  return (await scope.getByRole('button', { name }).count()) > 0;
}

async function surroundings(page: Page, field: Locator): Promise<Page | Locator> {
  return (await firstOf(field.locator('xpath=ancestor::form'))) ?? page;
}

function visible(scope: Page | Locator, selector: string): Locator {
  return scope.locator(selector).filter({ visible: true });
}

async function firstOf(...choices: Locator[]): Promise<Locator | undefined> {
  for (const choice of choices) if ((await choice.count()) > 0) return choice.first();
  return undefined;
}
