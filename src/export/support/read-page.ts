import type { Locator } from '@playwright/test';
import type { Reading } from '../../flows/readings/reading.ts';
import { WIDGET_HELPERS, widgetOf } from '../../flows/widgets/in-page/widget-of.ts';
import { withHelpers } from '../../flows/widgets/with-helpers.ts';
import { plainText } from '../../system/plain-text.ts';

/** The text that a person sees in each of the elements. */
export async function textsOf(elements: Locator): Promise<string[]> {
  return (await elements.evaluateAll(visibleTexts)).map(plainText);
}

/** The text of each element, or its value if it is a field. */
export async function readingsOf(elements: Locator): Promise<Reading[]> {
  const [texts, details] = await Promise.all([
    textsOf(elements),
    elements.evaluateAll(withHelpers(detailsOf, WIDGET_HELPERS)),
  ]);
  const readings = details.map(({ value, innerText, language }, index) => ({
    text: plainText(value ?? texts[index] ?? ''),
    lines: (value === undefined ? innerText.split('\n') : [value]).map(plainText).filter(Boolean),
    language,
  }));
  return readings.filter(({ text }) => text);
}

// Runs inside the page. `textContent` has hidden text and joins table cells, and `innerText` misses shadow roots and frames.
function visibleTexts(elements: Element[]): string[] {
  const isShown = (element: Element): boolean =>
    getComputedStyle(element).display === 'contents'
      ? !element.parentElement || isShown(element.parentElement)
      : element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const isCollapsed = (element: Element): boolean => {
    const { overflow, display } = getComputedStyle(element);
    const { width, height } = element.getBoundingClientRect();
    return overflow !== 'visible' && !/^(inline|contents)$/.test(display) && width * height === 0;
  };
  const textOf = (element: Element): string => {
    const { display } = getComputedStyle(element);
    if (display === 'none' || element.matches('textarea, canvas, video')) return '';
    if (!element.matches('html, body') && isCollapsed(element)) return '';
    const showsText = isShown(element) && !element.matches('details:not([open])');
    if (element.matches('input, select, iframe') && !showsText) return '';
    if (element.matches('input[type=submit], input[type=button]')) return ` ${element.getAttribute('value') ?? ''} `;
    if (element.matches('select')) {
      const { multiple, size, options, selectedOptions } = element as HTMLSelectElement;
      return ` ${[...(multiple || size > 1 ? options : selectedOptions)].map(({ label }) => label).join(' ')} `;
    }
    const frameBody = (element as HTMLIFrameElement).contentDocument?.body;
    const slotted = (element as HTMLSlotElement).assignedNodes?.() ?? [];
    const children = slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
    const parts = (frameBody ? [frameBody] : children).map((node) => {
      if (node.nodeType === Node.ELEMENT_NODE) return textOf(node as Element);
      return node.nodeType === Node.TEXT_NODE && showsText ? node.nodeValue : '';
    });
    return element.matches('br') || !/^(inline|contents)/.test(display) ? ` ${parts.join('')} ` : parts.join('');
  };
  return elements.map(textOf);
}

// Runs inside the page.
function detailsOf(elements: Element[]): { value?: string; innerText: string; language: string }[] {
  return elements.map((element) => {
    const language = element.closest('[lang]')?.getAttribute('lang') || document.documentElement.lang;
    const innerText = (element as HTMLElement).innerText ?? element.textContent;
    const { kind, text, isChecked, isPassword } = widgetOf(element);
    // A row may have a state too, as an option does. Its text says more.
    if (kind === 'other' || element.matches('[role=option], [role^=menuitem], [role=treeitem], [aria-pressed]'))
      return { innerText, language };
    const value = isPassword ? '' : kind === 'box' ? `${isChecked}` : text;
    // A number field's value has a decimal point in every language.
    return { value, innerText, language: element.matches('[type=number], [type=range]') ? 'en' : language };
  });
}
