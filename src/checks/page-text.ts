import type { Dom } from '../browser/view/dom.ts';
import { readPage } from '../browser/view/dom.ts';
import { containsText } from '../system/contains-text.ts';
import type { CheckContext } from './page-check.ts';

type Pattern = string | RegExp;

/** The visible text on one line, in two spellings: as it is written, and as `text-transform` shows it. */
export async function textOfPage({ tab }: CheckContext): Promise<string[]> {
  const { texts } = await readPage(tab, { texts: readTexts });
  return texts.map(tidy);
}

export function isIn(texts: string[], pattern: Pattern): boolean {
  return texts.some((text) =>
    typeof pattern === 'string' ? containsText(text, tidy(pattern)) : text.search(pattern) >= 0,
  );
}

export function describe(pattern: Pattern): string {
  return typeof pattern === 'string' ? `"${pattern}"` : `text that matches ${pattern}`;
}

function tidy(text: string): string {
  return text
    .normalize()
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

// Runs inside the page.
function readTexts(dom: Dom): string[] {
  const TRANSFORMS: Record<string, (text: string) => string> = {
    uppercase: (text) => text.toUpperCase(),
    lowercase: (text) => text.toLowerCase(),
    capitalize: (text) => text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase()),
  };
  const textOf = (element: Element, asShown: boolean): string => {
    const { display, overflow, textTransform } = getComputedStyle(element);
    const isInline = /^(inline|contents)/.test(display);
    const isClipped =
      element !== element.ownerDocument.body &&
      !isInline &&
      overflow !== 'visible' &&
      element.clientHeight * element.clientWidth === 0;
    if (display === 'none' || isClipped) return '';
    if (element.matches('iframe, frame')) {
      // Only a frame of the same origin has a `contentDocument`.
      const body = (element as HTMLIFrameElement).contentDocument?.body;
      const hasRoom = element.clientHeight * element.clientWidth > 0;
      return body && hasRoom && dom.isShown(element) ? textOf(body, asShown) : '';
    }
    if (element.matches('input:is([type=submit], [type=button])') && dom.isShown(element))
      return ` ${element.getAttribute('value') ?? ''} `;

    // A frame has classes of its own, so `instanceof` would miss its nodes.
    const assigned = element.localName === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
    const children = assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
    const transform = (asShown && TRANSFORMS[textTransform]) || String;
    const pieces = children.map((child) => {
      if (child.nodeType === Node.ELEMENT_NODE) return textOf(child as Element, asShown);
      const isClosed = element.matches('details:not([open])');
      const isShown = child.nodeType === Node.TEXT_NODE && !isClosed && dom.isShown(element);
      return isShown ? transform(child.nodeValue ?? '') : '';
    });
    return isInline && element.localName !== 'br' ? pieces.join('') : ` ${pieces.join('')} `;
  };
  return [false, true].map((asShown) => textOf(document.body ?? document.documentElement, asShown));
}
