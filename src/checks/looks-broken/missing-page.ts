// Finds a page that answers 200 but is missing or forbidden.

import type { PageModel } from '../../browser/view/page-model.ts';
import { type Found, inPlaceOfContent, type Sample } from '../page-check.ts';
import { contentFields, contentLines, messagesOf } from './content.ts';
import { SAYS_FORBIDDEN, SAYS_MISSING } from './phrases.ts';

const MISSING = 'The page answers 200, but says that it was not found';
const FORBIDDEN = 'The page answers 200, but says that access is denied';
/** Two pages count as alike if they share at least this fraction of their words. */
const SHARED_WORDS = 0.8;

export function forbiddenPage(model: PageModel): Found | undefined {
  const quote = findMessage(model, SAYS_FORBIDDEN, '403');
  return quote ? inPlaceOfContent(FORBIDDEN, quote) : undefined;
}

export function missingPage(model: PageModel): Found | undefined {
  const quote = findMessage(model, SAYS_MISSING, '404');
  return quote && !isAboutASearch(quote, model) ? inPlaceOfContent(MISSING, quote) : undefined;
}

/**
 * Detects a "not found" page in any language, by comparing it with the app's page for a URL that cannot exist.
 * `openHome` is called only if the two pages are alike.
 */
export async function likeMissingPage(
  model: PageModel,
  missing: Sample,
  openHome: () => Promise<Sample | undefined>,
): Promise<Found | undefined> {
  const asksForPassword = missing.model.fields.some(({ type }) => type === 'password');
  if (asksForPassword || !areAlike(model, missing.model)) return undefined;

  // Being alike is not enough: a catch-all route shows an ordinary page at any address.
  const messages = messagesOf(model);
  const shows404 = !model.url.includes('404') && [model.title, ...messages].some((text) => /\b404\b/.test(text));
  const hasStatus = missing.status === 404 || missing.status === 410 || shows404;
  if (!hasStatus && !model.appearance.isMarkedMissing) return undefined;
  const home = await openHome();
  if (!home || (home.status < 400 && areAlike(model, home.model))) return undefined;
  // `noindex` means nothing if every page has it. So it counts only if the home page works and lacks it.
  const isMarkedAlone = home.status < 400 && !home.model.appearance.isMarkedMissing;
  return hasStatus || isMarkedAlone ? inPlaceOfContent(MISSING, messages[0]) : undefined;
}

function findMessage(model: PageModel, pattern: RegExp, status: string): string | undefined {
  const messages = messagesOf(model);
  if (messages.length === 0) return undefined;
  const showsOnlyStatus = messages[0] === status && model.title.includes(status);
  return showsOnlyStatus ? status : [...messages, model.title].find((text) => pattern.test(text));
}

// Whether "not found" is about an empty search result. A real 404 page with a search box says "page" or "404".
function isAboutASearch(message: string, model: PageModel): boolean {
  const query = new URLSearchParams(model.url.split('?')[1]);
  const isSearchInAddress = [...query].some(
    ([name, term]) =>
      /^(q|s|query|search|term|keywords?)$/.test(name) ||
      model.fields.some(({ type, value }) => /^(search|text)$/.test(type) && value !== '' && value === term),
  );
  const namesThePage = /\b4(04|10)\b|\bp[aá]g(e|ina)\b|seite|страница|页面|ページ|페이지/i.test(
    `${message} ${messagesOf(model)[0]}`,
  );
  return isSearchInAddress || (contentFields(model).length > 0 && !namesThePage);
}

function areAlike(one: PageModel, other: PageModel): boolean {
  const [words, otherWords] = [wordsOf(one), wordsOf(other)];
  return words.size > 0 && words.intersection(otherWords).size / words.union(otherWords).size >= SHARED_WORDS;
}

// The words of the page's content, without the words of its URL, which a "not found" page often repeats.
function wordsOf(model: PageModel): Set<string> {
  const split = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\d]+/gu));
  const { pathname, search, hash } = new URL(model.url);
  const content = contentLines(model).map(({ text }) => text);
  return split(content.join(' ')).difference(split(pathname + search + hash));
}
