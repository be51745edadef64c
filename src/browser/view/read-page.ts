import type { Locator } from 'playwright-core';
import { plainText } from '../../system/plain-text.ts';
import { readAppearance } from './appearance.ts';
import { createDom } from './create-dom.ts';
import type { Dom } from './dom.ts';
import { findLists } from './lists.ts';
import type { PageModel } from './page-model.ts';
import { readStructure } from './structure.ts';
import { readLines } from './text.ts';

/** A tab or a frame. */
export interface Readable {
  evaluate<Value>(expression: string): Promise<Value>;
}

type InPage = ((...args: never[]) => unknown) & {
  /** The helper functions that this function calls. Their source is sent to the page along with it. */
  uses?: InPage[];
};
type Readers = Record<string, InPage & ((dom: Dom, ...args: never[]) => unknown)>;
type Readings<Of extends Readers> = { [Name in keyof Of]: Awaited<ReturnType<Of[Name]>> };

/**
 * Reads the page's model in one call. Data that is costly and rarely needed is added through `extra`:
 * `readPageModel(tab, { links: readAllLinks, controls: readControls })`.
 */
export async function readPageModel<Extra extends Readers = Record<never, never>>(
  tab: Readable,
  extra?: Extra,
): Promise<PageModel & Readings<Extra>> {
  const { model, ...rest } = await readPage(tab, { ...extra, model: readModel });
  return { ...(model as PageModel), ...(rest as Readings<Extra>) };
}

/** Runs functions inside the page, in one call. Each gets the `Dom`, and then `args`, which must be JSON. */
export async function readPage<Of extends Readers>(
  tab: Readable,
  readers: Of,
  ...args: unknown[]
): Promise<Readings<Of>> {
  const calls = Object.entries(readers).map(([name, read]) => `${name}: await (${read})(dom, ...args)`);
  const helpers = Object.values(readers).flatMap(({ uses = [] }) => uses);
  // Keep this script's text the same between calls, so that the browser compiles it only once.
  const answer = await tab.evaluate<string | Readings<Of>>(
    `(async (args) => { ${preamble(helpers)}; return (${packed})({ ${calls} }) })(${JSON.stringify(args)})`,
  );
  return typeof answer === 'string' ? JSON.parse(answer) : answer;
}

/** The visible text of each of the first `limit` elements that match. */
export function readTexts(elements: Locator, limit: number): Promise<string[]> {
  return readEach(elements, (dom, element) => dom.textOf(element), limit);
}

/** Runs a function inside the page for each of the first `limit` elements that match. */
export function readEach<Value>(
  elements: Locator,
  read: (dom: Dom, element: Element) => Value,
  limit = Infinity,
): Promise<Value[]> {
  const source = `${preamble([])}; return elements.slice(0, ${limit}).map((element) => (${read})(dom, element))`;
  return elements.evaluateAll(new Function('elements', source) as () => Value[]);
}

/** Source code that defines `dom` and the helpers. */
function preamble(helpers: InPage[]): string {
  const withUsed = (helper: InPage): InPage[] => [helper, ...(helper.uses ?? []).flatMap(withUsed)];
  const functions = new Set([createDom, ...helpers].flatMap(withUsed));
  return `${[...functions].join('\n')}; const dom = createDom()`;
}

// Runs inside the page. Returns the result as JSON, which transfers faster, unless an old library has broken `JSON`.
function packed(answer: object): string | object {
  const isJsonIntact = !('toJSON' in Array.prototype) && `${JSON.stringify}`.includes('[native code]');
  return isJsonIntact ? JSON.stringify(answer) : answer;
}

// Runs inside the page.
function readModel(dom: Dom): PageModel {
  const { lists, regionsOf } = findLists(dom);
  return {
    url: location.href,
    title: plainText(document.title).slice(0, 300),
    isHtml: document.contentType.includes('html'),
    lines: readLines(dom, regionsOf),
    ...readStructure(dom, lists, regionsOf),
    appearance: readAppearance(dom),
  };
}
readModel.uses = [findLists, readLines, readStructure, readAppearance];
