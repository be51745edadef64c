// Compares what two servers sent, so that a page which is the same on both need not be rendered twice more.

import { hashOf } from '../../system/hash.ts';

const SEPARATORS = /(["'<>\s&;?,]+)/;
/** A token of one session or one build. Each version has its own, although they do not vary between two requests. */
const TOKEN = /(?=[\w+/]*\d)[A-Za-z\d+/_]{24,}={0,2}|\b[\da-f]{16,}\b/g;
/** How many words before a word identify its place. */
const CONTEXT_WORDS = 4;
const DAY = 24 * 60 * 60;

/** The words of a response and the separators between them, without the version's own address. */
export function wordsIn(body: string, appUrl: string): string[] {
  const { host } = new URL(appUrl);
  const plain = body.replaceAll(host, '').replaceAll(encodeURIComponent(host), '');
  // A timestamp in an address keeps the browser from caching. It may not vary between two requests in one second.
  const steady = plain.replace(/(?<=[?&=;])\d{10}(?=(\d{3})?\b)\d*/g, (time) =>
    Math.abs(Number(time.slice(0, 10)) - Date.now() / 1000) < DAY ? '#' : time,
  );
  // A long path is no token, though it may have the same characters.
  return steady.replace(TOKEN, (token) => (/\/[a-z_]{3,}\//.test(token) ? token : '#')).split(SEPARATORS);
}

/**
 * The places at which two responses to one request differ. Undefined if they differ in more than single words, or if
 * leaving those places out would also leave out text that does not vary, such as the other cells of a table.
 */
export function varyingPlaces(first: string[], second: string[]): string[] | undefined {
  if (first.length !== second.length) return undefined;
  const places = new Set(first.flatMap((word, index) => (word === second[index] ? [] : placeAt(first, index))));
  const hidesText = (word: string, index: number): boolean =>
    word === second[index] && /> *$/.test(first[index - 1] ?? '') && places.has(placeAt(first, index));
  return places.size > 0 && first.some(hidesText) ? undefined : [...places];
}

/** A hash of the words, apart from those at the varying places. */
export function fingerprintOf(words: string[], varying: readonly string[] = []): string {
  const places = new Set(varying);
  const steady = places.size === 0 ? words : words.filter((_, index) => !places.has(placeAt(words, index)));
  return hashOf(steady.join(''));
}

function placeAt(words: string[], index: number): string {
  return words
    .slice(Math.max(0, index - 2 * CONTEXT_WORDS), index)
    .join('')
    .replace(/\w*\d\w*/g, '#');
}
