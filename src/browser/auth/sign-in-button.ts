// Finds the button or the link that leads to a sign-in form.
import type { Locator, Page } from 'playwright-core';
import { controlsNamed, findInOwnFrames, firstOf } from './locators.ts';
import { SIGN_IN_WORDS } from './login-form.ts';

const OPENS_SIGN_IN = /^\W*(log|sign)[ -]?(in|on)(\s*(\/|\||or)\s*(sign[ -]?up|register))?\W*$/i;
/** A button there would send the form empty. */
const IN_PASSWORD_FORM = 'form:has([type=password]:visible) *';
const LEADS_NOWHERE = 'a:is(:not([href]), [href=""], [href^="#"]:not([href^="#/"], [href^="#!"]), [href^=javascript])';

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
