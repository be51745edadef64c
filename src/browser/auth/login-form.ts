import type { Frame, Locator, Page } from 'playwright-core';
import type { Login } from '../../config/schema.ts';
import { ONE_TIME_CODE } from './code-prompt.ts';
import { controlsNamed, findInOwnFrames, firstOf, type SearchRoot, visible } from './locators.ts';

export const SIGN_IN_WORDS = /\b(log|sign)[ -]?(in|on)\b/i;

const PASSWORD = `input[type=password]:not(${ONE_TIME_CODE}, [maxlength="1"])`;
const TEXT_FIELD =
  'input:is([type=text], [type=email], [type=tel], :not([type])):not([readonly], [disabled], [role=searchbox], ' +
  '[name=q], [name*=search i], [placeholder*=search i], [aria-hidden=true], [tabindex="-1"])';
const NAMES_A_USER =
  ':is([type=email], [autocomplete~=username], [name*=user i], [name*=mail i], [name*=login i], [name*=ident i], ' +
  '[id*=user i], [id*=mail i], [placeholder*=user i], [placeholder*=mail i])';
const BUTTON = ':is(button, input[type=submit], input[type=button], [role=button])';
const CONTINUES = /^\W*((log|sign)[ -]?(in|on)|continue|next|submit|enter)\W*$/i;
const CONFIRMS_CODE = /^\W*(verify|confirm|validate|authenticate)\b/i;

/** The visible fields of a sign-in form. In a two-step sign-in, the first form has no password field. */
export interface LoginForm {
  frame: Frame;
  username?: Locator;
  password?: Locator;
}

/** Finds the sign-in form. A form with a password is preferred, since a lone email field may be for a newsletter. */
export async function findLoginForm(page: Page, login: Login): Promise<LoginForm | undefined> {
  return (await findPasswordForm(page, login)) ?? findInOwnFrames(page, (frame) => formIn(frame, login));
}

export function findPasswordForm(page: Page, login: Login): Promise<LoginForm | undefined> {
  return findInOwnFrames(page, async (frame) => ((await passwordIn(frame, login)) ? formIn(frame, login) : undefined));
}

/** Whether the page shows a sign-in form, as opposed to another form with a password, such as "Add user". */
export async function showsSignIn(page: Page, login: Login): Promise<boolean> {
  const { frame, username, password } = (await findPasswordForm(page, login)) ?? {};
  if (!frame || !username || !password) return false;
  const scope = await surroundings(frame, password);
  if (await hasButton(scope, SIGN_IN_WORDS)) return true;
  return (await visible(scope, `${TEXT_FIELD}, ${PASSWORD}`).count()) === 2 && hasButton(scope, /^\W*continue\W*$/i);
}

/** Whether the form is for something other than signing in, such as signing up or resetting a password. */
export async function isForSomethingElse(form: LoginForm, login: Login): Promise<boolean> {
  const field = form.password ?? form.username;
  if (!field || login.submitSelector) return false;
  const scope = await surroundings(form.frame, field);
  const signsIn = (await hasButton(scope, SIGN_IN_WORDS)) || (await hasButton(scope, CONTINUES));
  if (signsIn) return false;
  return hasButton(scope, /\b(sign.?up|register|create|join|reset|send|subscribe|get started|notify)\b/i);
}

/** Finds the submit button of the form that holds `field`. Undefined if the form has none. */
export async function findSubmit(
  frame: Frame,
  field: Locator,
  { selector, isCode }: { selector?: string; isCode: boolean },
): Promise<Locator | undefined> {
  const named = selector && (await firstOf(visible(frame, selector)));
  if (named) return named;
  const scope = await surroundings(frame, field);
  const continueButtons = (within: SearchRoot): Locator => visible(within, BUTTON).filter({ hasText: CONTINUES });
  return firstOf(
    // Take the nearest match: without a `<form>`, the button that opened the dialog may also say "Sign in".
    continueButtons(await surroundings(frame, field, continueButtons(frame))),
    ...(isCode ? [visible(scope, BUTTON).filter({ hasText: CONFIRMS_CODE, hasNotText: /\bwith\b/i })] : []),
    visible(scope, '[type=submit]').filter({ hasNotText: /\bwith\b/i }),
    // A disabled submit button also blocks the Enter key, so return the button and let the caller wait for it.
    ...(scope === frame
      ? []
      : [visible(scope, 'button:not([type]):disabled').filter({ hasNotText: /\b(with|resend)\b/i })]),
  );
}

async function formIn(frame: Frame, login: Login): Promise<LoginForm | undefined> {
  const password = await passwordIn(frame, login);
  const username = await usernameIn(frame, login, password);
  return username || password ? { frame, username, password } : undefined;
}

function passwordIn(frame: Frame, login: Login): Promise<Locator | undefined> {
  const passwords = visible(frame, login.passwordSelector ?? PASSWORD);
  // Skip the fields of a sign-up form on the same page, which asks for a new password or has two password fields.
  const isForSignUp = `[autocomplete=new-password], form:has(${PASSWORD} ~ ${PASSWORD}) *`;
  return firstOf(passwords.and(frame.locator(`:not(${isForSignUp})`)), passwords);
}

async function usernameIn(frame: Frame, login: Login, password?: Locator): Promise<Locator | undefined> {
  if (login.usernameSelector) return firstOf(visible(frame, login.usernameSelector));
  const scope = password ? await surroundings(frame, password, visible(frame, TEXT_FIELD)) : frame;
  const fields = visible(scope, `${TEXT_FIELD}:not(${ONE_TIME_CODE}, [maxlength="1"])`);
  const isAlone = password || (await fields.count()) === 1;
  const named = visible(scope, TEXT_FIELD + NAMES_A_USER);
  return isAlone ? firstOf(named, fields) : firstOf(named);
}

async function hasButton(scope: SearchRoot, name: RegExp): Promise<boolean> {
  return (await controlsNamed(scope, 'button', name).count()) > 0;
}

/** The `<form>` around the field, else the nearest ancestor that contains `partner`, else the whole frame. */
async function surroundings(frame: Frame, field: Locator, partner?: Locator): Promise<SearchRoot> {
  const boxes = partner ? [field.locator('xpath=ancestor::*').filter({ has: partner }).last()] : [];
  return (await firstOf(field.locator('xpath=ancestor::form'), ...boxes)) ?? frame;
}
