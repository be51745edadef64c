import type { ElementHandle, Page } from 'playwright-core';
import { findInOwnFrames } from './locators.ts';

/** Finds the element to click on an account picker page, for the account card whose text is `card`. */
export function findCard(page: Page, card: string): Promise<ElementHandle | undefined> {
  return findInOwnFrames(
    page,
    async (frame) => (await frame.evaluateHandle(cardInPage, card)).asElement() ?? undefined,
  );
}

// Runs inside the page.
function cardInPage(card: string): Element | undefined {
  const CONTROL = 'button, a[href], label, input[type=submit], [role=button], [role=option], [role=radio], [onclick]';
  const plain = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();
  const textOf = (element: HTMLElement): string =>
    element instanceof HTMLInputElement ? element.value : element.innerText;
  const wanted = plain(card);

  // Only a whole phrase matches, and stricter separators are tried first. ADMIN is in "Ada (ADMIN)" and "Go on as ADMIN", but not in "SUPER ADMIN".
  const phraseEnds = [/$^/, /[\n\t]/, /[\n\t(),:|·•–—\p{Extended_Pictographic}]| - | as /iu];
  const shown = [...document.querySelectorAll('body *')]
    .filter((element) => element instanceof HTMLElement)
    .filter((element) => element.checkVisibility());
  const controls = shown.filter((element) => element.matches(CONTROL));
  const others = shown.filter((element) => !element.closest(CONTROL)).reverse();

  for (const candidates of [controls, others]) {
    for (const phraseEnd of phraseEnds) {
      const match = candidates.find((element) => textOf(element).split(phraseEnd).map(plain).includes(wanted));
      if (match) return candidates === controls ? match : buttonBeside(match);
    }
  }
  return undefined;

  function buttonBeside(title: Element): Element {
    if (getComputedStyle(title).cursor === 'pointer') return title;
    for (let box = title.parentElement; box && box !== document.body; box = box.parentElement) {
      const [first, second] = box.querySelectorAll(CONTROL);
      if (first) return second || box.querySelectorAll(title.localName).length > 1 ? title : first;
    }
    return title;
  }
}
