// Finds a page that answers 200 but is missing or forbidden.

import type { Content } from '../../browser/view/content.ts';
import type { CheckContext, Found } from '../page-check.ts';
import { inPlaceOfContent, messagesOf } from './message.ts';
import { SAYS_FORBIDDEN, SAYS_MISSING } from './phrases.ts';
import { impossibleRoute, sampleOf } from './samples.ts';

const MISSING = 'The page answers 200, but says that it was not found';
const FORBIDDEN = 'The page answers 200, but says that access is denied';
const ALIKE = 0.8;

export async function missingPage(content: Content, context: CheckContext): Promise<Found | undefined> {
  const messages = messagesOf(content);
  const [first] = messages;
  if (!first) return undefined;
  const says = (pattern: RegExp, code: string): string | undefined =>
    [...messages, content.title].find(
      (text) => pattern.test(text) || (text === code && first === code && content.title.includes(code)),
    );
  const forbidden = says(SAYS_FORBIDDEN, '403');
  if (forbidden) return inPlaceOfContent(FORBIDDEN, forbidden);
  // A search that finds nothing may say "not found" too.
  const isSearch = /[?&](q|s|query|search|term|keywords?)=/.test(content.url);
  const missing = isSearch ? undefined : says(SAYS_MISSING, '404');
  if (missing) return inPlaceOfContent(MISSING, missing);
  return (await isLikeMissingPage(content, context)) ? inPlaceOfContent(MISSING, first) : undefined;
}

/** Whether the page shows what this app shows for an address that cannot exist. */
async function isLikeMissingPage(content: Content, context: CheckContext): Promise<boolean> {
  const route = impossibleRoute(context.route.path);
  const missing = route && (await sampleOf(route, context));
  if (route && !missing)
    context.extras.remarks.push("It was not compared with the app's page for a missing address, which did not open.");
  if (!missing || missing.content.asksForPassword || !areAlike(content, missing.content)) return false;

  // A likeness alone is not enough: a catch-all shows an ordinary page at any address.
  const isRefused = missing.status === 404 || missing.status === 410;
  const hasCode = [content.title, ...messagesOf(content)].some(
    (text) => /\b404\b/.test(text) && !content.url.includes('404'),
  );
  if (!isRefused && !hasCode && !content.isMarkedMissing) return false;
  const home = await sampleOf('/', context);
  if (!home || (home.status < 400 && areAlike(content, home.content))) return false;
  // An app that is `noindex` all over says nothing by it, and only a working home page shows whether it is.
  return isRefused || hasCode || (home.status < 400 && !home.content.isMarkedMissing);
}

function areAlike(one: Content, other: Content): boolean {
  const [words, otherWords] = [wordsOf(one), wordsOf(other)];
  return words.size > 0 && words.intersection(otherWords).size / words.union(otherWords).size >= ALIKE;
}

// Without those of its own address, which a page for a missing thing often repeats.
function wordsOf({ statements, url }: Content): Set<string> {
  const split = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\d]+/gu));
  const { pathname, search, hash } = new URL(url);
  return split(statements.map(({ text }) => text).join(' ')).difference(split(pathname + search + hash));
}
