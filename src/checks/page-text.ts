import type { Dom } from '../browser/view/dom.ts';
import { readPage } from '../browser/view/dom.ts';
import type { CheckContext } from './page-check.ts';

type Pattern = string | RegExp;

/** The visible text on one line, in two spellings: as it is written, and as `text-transform` shows it. */
export async function textOfPage({ tab, config }: CheckContext): Promise<string[]> {
  const { texts } = await readPage(tab, config.auditPanel.panelId, { texts: readTexts });
  return texts.map(tidy);
}

export function isIn(texts: string[], pattern: Pattern): boolean {
  return texts.some((text) => (typeof pattern === 'string' ? text.includes(tidy(pattern)) : text.search(pattern) >= 0));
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
  const buttons = (dom.shown('input:is([type=submit], [type=button])') as HTMLInputElement[]).map(({ value }) => value);
  const lines = dom.lines();
  const asShown = lines.map(({ text, holders }) =>
    holders.every((holder) => getComputedStyle(holder).textTransform === 'uppercase') ? text.toUpperCase() : text,
  );
  return [lines.map(({ text }) => text), asShown].map((texts) => [...texts, ...buttons].join(' '));
}
