// Compares what two servers sent, so that a page which is the same on both need not be rendered on both.

import { looksRandom } from '../judge/normalize.ts';
import { TOLERANCE_MINUTES } from '../judge/times.ts';
import { isSameText } from '../judge/values.ts';

const SEPARATORS = /(["'<>\s&;?,]+)/;
/** How many words before a word identify its place. Text needs more, since many cells have the same markup before them. */
const CONTEXT_WORDS = { inTag: 4, ofText: 10 };
const DAY = 24 * 60 * 60;
const CLOCK = /(?<!\d)(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?!\d)/;
/** A `data:` URL with text, such as a manifest, which may hold the version's address. */
const TEXT_AS_BASE64 = /(?<=data:(?:text\/\w+|application\/[\w+]*json);base64,)([\w+/]+=*)/g;
/** A hash, or Base64. */
const TOKEN_SHAPES = [/[\da-f]{7,}/g, /[\w+/-]{16,}/g];

/** A response's text without the version's own address. */
export function steadyText(body: string, appUrl: string): string {
  const { host } = new URL(appUrl);
  const decoded = body.replace(TEXT_AS_BASE64, (_, base64: string) => Buffer.from(base64, 'base64').toString());
  const plain = decoded.replaceAll(host, '').replaceAll(encodeURIComponent(host), '');
  // A timestamp in an address keeps the browser from caching. It may not vary between two requests in one second.
  return plain.replace(/(?<=[?&=;])\d{10}(?=(\d{3})?\b)\d*/g, (time) =>
    Math.abs(Number(time.slice(0, 10)) - Date.now() / 1000) < DAY ? '#' : time,
  );
}

/**
 * The places at which two responses differ. Undefined if they differ in more than single words, or if such a place also
 * stands for text that does not differ, such as the other cells of a table.
 */
export function differingPlaces(firstText: string, secondText: string): string[] | undefined {
  if (firstText === secondText) return [];
  const [first, second] = [firstText.split(SEPARATORS), secondText.split(SEPARATORS)];
  if (first.length !== second.length) return undefined;
  const isAlike = (one: string, other: string): boolean =>
    one === other || areCloseTimes(one, other) || differInTokens([one, other], [firstText, secondText]);
  const places = new Set(
    first.flatMap((word, index) => (isAlike(word, second[index] ?? '') ? [] : placeAt(first, index))),
  );
  const hidesText = (word: string, index: number): boolean =>
    word === second[index] && beginsText(first, index) && places.has(placeAt(first, index));
  return first.some(hidesText) ? undefined : [...places];
}

/** The long words that only the first text has, such as the hashes of one copy's records. */
export function ownWords(first: string, second: string): string[] {
  const wordsIn = (text: string): Set<string> => new Set(text.match(/[\w-]{7,}/g));
  return [...wordsIn(first).difference(wordsIn(second))];
}

/** Copies are seeded, and looked at, one after the other. */
function areCloseTimes(one: string, other: string): boolean {
  const minutesOf = (word: string): number => {
    const [, hours, minutes] = CLOCK.exec(word) ?? [];
    return Number(hours) * 60 + Number(minutes);
  };
  const isClose = Math.abs(minutesOf(one) - minutesOf(other)) < TOLERANCE_MINUTES;
  return isClose && one.replace(CLOCK, '') === other.replace(CLOCK, '') && isSameText(one, other);
}

/** Whether the words differ only in tokens that each session or copy has made up. One that both texts hold is data. */
function differInTokens([one, other]: [string, string], [oneText, otherText]: [string, string]): boolean {
  // The head may still serve the base's script too, under the base's hash.
  if (/\.(m?js|css)\b/.test(one)) return false;
  return TOKEN_SHAPES.some((shape) => {
    const others = other.match(shape) ?? [];
    const isMadeUp = (token: string, index: number): boolean => {
      const twin = others[index] ?? '';
      const isOwn = !otherText.includes(token) && !oneText.includes(twin);
      return token === twin || (isOwn && [token, twin].some(isRandom) && ![token, twin].every(holdsText));
    };
    return one.replace(shape, '#') === other.replace(shape, '#') && (one.match(shape) ?? []).every(isMadeUp);
  });
}

/** A path is not random as a whole, even if it holds a hash. */
function isRandom(run: string): boolean {
  return looksRandom(run) && (/^[\da-f-]+$/.test(run) || /([A-Z][^A-Z]*){4}/.test(run));
}

/** Base64 that decodes to text may be data that a script shows. */
function holdsText(run: string): boolean {
  return run.length >= 16 && /^[^\p{Cc}\uFFFD]+$/u.test(Buffer.from(run, 'base64').toString().replace(/\s/g, ''));
}

function beginsText(words: string[], index: number): boolean {
  return /> *$/.test(words[index - 1] ?? '');
}

function placeAt(words: string[], index: number): string {
  const count = beginsText(words, index) ? CONTEXT_WORDS.ofText : CONTEXT_WORDS.inTag;
  return words
    .slice(Math.max(0, index - 2 * count), index)
    .join('')
    .replace(/\w*\d\w*/g, '#');
}
