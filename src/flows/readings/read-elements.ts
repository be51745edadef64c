import type { Locator } from 'playwright-core';
import type { Dom } from '../../browser/view/dom.ts';
import { readEach } from '../../browser/view/read-page.ts';
import { plainText } from '../../system/plain-text.ts';
import { filledIn } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import { partsOf, type Reading } from './reading.ts';

/**
 * What the elements show, narrowed to the step's `pattern`. An element that shows nothing is left out. `step` is as it
 * was written, since the name in its pattern must not be filled in.
 */
export async function readElements(
  elements: Locator,
  { pattern, remember, of }: Step,
  unique: string,
): Promise<Reading[]> {
  const readings = (await readEach(elements, readingOf)).filter(({ text }) => text);
  return pattern ? partsOf(readings, filledIn(pattern, { unique }), remember ?? of ?? '') : readings;
}

// Runs inside the page. A password field shows only dots, so it has nothing to read.
function readingOf(dom: Dom, element: Element): Reading {
  const language = element.closest('[lang]')?.getAttribute('lang') || document.documentElement.lang;
  if (!element.matches('input, textarea, select')) {
    const lines = ((element as HTMLElement).innerText ?? element.textContent).split('\n').map(plainText);
    return { text: dom.textOf(element), lines: lines.filter(Boolean), language };
  }
  const field = element as HTMLInputElement;
  const chosen = element instanceof HTMLSelectElement && [...element.selectedOptions].map(({ label }) => label);
  const value = /^(checkbox|radio)$/.test(field.type) ? `${field.checked}` : field.value;
  const text = field.type === 'password' ? '' : plainText(chosen ? chosen.join(', ') : value);
  // A number field's value has a decimal point in every language.
  return { text, lines: [text], language: /^(number|range)$/.test(field.type) ? 'en' : language };
}
