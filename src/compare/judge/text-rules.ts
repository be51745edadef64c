// Judges a text that changed: is it another value, or other wording?

import { SAYS_EMPTY } from '../../checks/looks-broken/phrases.ts';
import { type Change, type Context, fromTo, placeOf, quote } from './change.ts';
import { isFoldedAway } from './lookups.ts';
import { changedValue, isSameText, readValues, type ValueChange } from './values.ts';
import { type Entry, isInLayout, TITLE_SLOT } from './view.ts';
import { isUserText, judgeWords, labelledValueOf } from './word-rules.ts';
import { hasLetters, phraseOf, wordsIn } from './words.ts';

/** What a bug leaves in a text. */
const BAD_VALUE = new RegExp(
  [
    // A missing value, or a failed calculation.
    /\b(?:undefined|NaN|Infinity|Invalid Date)\b|(?<![\p{L}] (?=\p{L}+ ))\b(?:null|nil|None)\b(?! \p{Ll})/u,
    /\d\.\d{0,8}(?:0{8,16}[1-9]|9{8})/,
    // An object, as its language prints it.
    /\[object \w+\]|#<[A-Z][\w:]*|<[A-Z]\w+(?:: | \[| object)|[[{]['"][^'"]*['"][,:\]]/,
    // A template that was not filled in.
    /[Tt]ranslation missing|\{\{.*?\}\}|(?:[$%#]|(?<!\S))\{\w+\}|%\(\w+\)[sd]|(?<!\S)%[sd]\b/,
    // Raw HTML, Markdown or wiki markup.
    /<\/?[a-z][\w-]*(?: [^<>]*)?\/?>|&(?:[a-z]{2,6}|#x?[\da-fA-F]+);/,
    /\*\*\S.*?\*\*|\*\p{L}[^*]*\p{L}\*|\[\[.+?\]\]|^(?:h[1-6]\.|#{2,6}|={2,6}) |\]\(\S+\)/u,
    // Text in the wrong encoding.
    /\ufffd|[ÃÂ][\x80-\xbf]|â€/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const MARKUP = /<\/?[a-z][^<>]*>/gi;
const SPEED = /[\d.]+ ?[mµ]s\b|\b0\.\d+ ?s(ec|econds)?\b/g;
const BUILD = /©|\(c\)|copyright|\bv\d+\.\d|(?<![\d.])\d+\.\d+\.\d{1,3}\b(?!\.\d)|\d ?ms\b|\b0\.\d+ ?s(ec|\b)/i;
/** A number that is dropped from a text with more words than this was part of the wording. */
export const MAX_WORDS_AROUND_NUMBER = 10;

/** What a page says in place of a count of zero. */
const SAYS_NONE = /\b(no|not|none|nothing|nobody|never|empty|all|zero)\b|n['’]t\b/i;
/** A text that is cut to fewer characters no longer tells what it was. */
const MIN_CUT_TEXT = 10;

export function textChange(before: Entry, after: Entry, context: Context): Change | undefined {
  if (isSameText(before.text, after.text)) return lostNumberChange(before, after);
  if (!context.row && before.text.replace(SPEED, '') === after.text.replace(SPEED, '')) return undefined;
  const shown = { label: before.label, ...fromTo(before.raw.text, after.raw.text) };
  const subject = subjectOf(before);
  const message = `${subject} is ${quote(shown.after)}, and was ${quote(shown.before)}`;
  const field = before.isLabelled && before.kind === 'text' ? before.label : undefined;
  const common = { message, shown, field, place: placeOf(before, context), before: [before], after: [after] };
  const error = (kind: Change['kind'], more?: Partial<Change>): Change => ({
    kind,
    severity: 'error',
    ...common,
    ...more,
  });
  const wording: Change = { kind: 'wording', severity: 'warning', ...common };

  if (badValueIn(after.text, before.text)) return error('bad value');
  if (lostEscaping(before.text, after.text))
    return error('bad value', {
      message: `markup in ${quote(shown.before)} is no longer escaped`,
      cause: 'lost escaping',
    });
  if (isAboutCopy(before, after, context) || (hasLetters(before.text) && isFoldedAway(before, context.views)))
    return wording;
  if (isCutFrom(before.text, after.text) || isCutFrom(after.text, before.text)) return wording;
  if (hasInitialsOf(before.text, after.text) || hasInitialsOf(after.text, before.text)) return wording;
  const value = changedValue(before.text, after.text, context.addedText);
  if (value && (value.after || !isRewordedAway(value, before, after, context))) {
    const [one, other] = [readValues(before.text).rest, readValues(after.text).rest];
    const trend = phraseOf(one) === phraseOf(other) ? value.trend : undefined;
    const change = `${shown.before} → ${shown.after}`;
    return error(value.before.kind === 'number' ? 'number' : 'time', {
      trend,
      shift: value.shift,
      ...(trend && { message: `${before.label ? subject : `a ${nounOf(value)}`} is ${trend} (${change})` }),
      ...(!context.row && !before.label && { place: `${common.place} ${wordBeside(before, value, context)}`.trim() }),
    });
  }
  const verdict = judgeWords(before, after, context);
  if (verdict === 'wording') return wording;
  return error('value', { replaced: verdict === 'value' ? undefined : verdict });
}

/** The bad value that `text` has, and `former` had not. */
export function badValueIn(text: string, former = ''): string | undefined {
  const earlier: string[] = former.match(BAD_VALUE) ?? [];
  return text.match(BAD_VALUE)?.find((value) => !earlier.includes(value));
}

export function hasMarkup(text: string): boolean {
  return text.search(MARKUP) >= 0;
}

/** Whether the text tells of the build or of the server's speed, as a footer does. */
export function isAboutBuild({ text, isLabelled }: Entry, { row }: Context): boolean {
  return !row && BUILD.test(text) && (!isLabelled || /\d ?ms\b/.test(text));
}

/** Whether `short` is `whole` with an ellipsis in place of its end or its middle. A "Read more" may follow. */
function isCutFrom(whole: string, short: string): boolean {
  const [, start = '', end = ''] = /^(.+?) ?(?:…|\.\.\.)(.*)$/.exec(short) ?? [];
  const keepsEnd = whole.endsWith(end);
  const kept = keepsEnd ? start + end : start;
  return (
    kept.length >= MIN_CUT_TEXT && whole.startsWith(start) && (keepsEnd || (/more\W*$/i.test(end) && !/\d/.test(end)))
  );
}

/** Whether `short` is `whole` with some words as initials, as in "A. Lovelace". */
function hasInitialsOf(whole: string, short: string): boolean {
  const [words, parts] = [whole.split(' '), short.split(' ')];
  const initials = words.filter((word, index) => /^\p{Lu}\p{Ll}/u.test(word) && parts[index] === `${word[0]}.`).length;
  const kept = words.filter((word, index) => parts[index] === word).length;
  return initials > 0 && kept > 0 && initials + kept === words.length && words.length === parts.length;
}

/** Whether a value that is gone was part of the wording. A bug drops a value, but writes no new words around it. */
function isRewordedAway(value: ValueChange, before: Entry, after: Entry, { row, known, views }: Context): boolean {
  if (wordsIn(before.text).length > MAX_WORDS_AROUND_NUMBER) return true;
  const isData = row || before.isLabelled || isUserText(before) || known.records.varies(before, views.base);
  const isCount = /^\d+$/.test(value.before.text) && !/\p{Sc}/u.test(before.text);
  if (isData || !isCount || labelledValueOf(before) === value.before.text) return false;
  if ([SAYS_NONE, SAYS_EMPTY].some((says) => says.test(after.text) && !says.test(before.text))) return false;
  const [words, newWords] = [new Set(wordsIn(readValues(before.text).rest)), new Set(wordsIn(after.text))];
  return !words.isDisjointFrom(newWords) && !words.isSubsetOf(newWords) && !newWords.isSubsetOf(words);
}

function lostNumberChange(before: Entry, after: Entry): Change | undefined {
  if (before.marker !== 'number' || after.marker !== 'bullet') return undefined;
  const message = `the list item ${quote(before.raw.text)} has lost its number`;
  return {
    kind: 'value',
    severity: 'error',
    message,
    place: `number of ${before.slot}`,
    cause: 'lost numbers',
    before: [before],
    after: [after],
  };
}

function subjectOf({ kind, label, slot }: Entry): string {
  if (slot === TITLE_SLOT) return "the page's title";
  return label ? quote(label) : `a ${kind === 'gauge' ? 'bar' : kind}`;
}

function nounOf({ before }: ValueChange): string {
  return before.kind === 'number' ? 'number' : 'time';
}

/** The word that tells this number from others in the same place, such as `orders` in "12 orders". */
function wordBeside({ text }: Entry, { before }: ValueChange, { known }: Context): string {
  const at = text.indexOf(before.text);
  const words = [wordsIn(text.slice(0, at)).at(-1), wordsIn(text.slice(at + before.text.length))[0]];
  return words.find((word) => word && /^\p{L}+$/u.test(word) && !known.isData(word)) ?? '';
}

function lostEscaping(before: string, after: string): boolean {
  const tags = before.match(MARKUP) ?? [];
  const rest = new Set(wordsIn(before));
  return tags.some((tag) => !after.includes(tag)) && wordsIn(readValues(after).rest).every((word) => rest.has(word));
}

/** Each copy has its own build and its own folder. */
function isAboutCopy(before: Entry, after: Entry, context: Context): boolean {
  const isFolder = ({ text }: Entry): boolean =>
    /(^|\s)(\/(tmp|var|home|Users|private|opt|srv|work)\b|[A-Z]:\\)\S+/.test(text);
  const isYear = isInLayout(before) && before.text.replace(/\b20\d\d\b/g, '') === after.text.replace(/\b20\d\d\b/g, '');
  return (
    isYear || (isFolder(before) && isFolder(after)) || (isAboutBuild(before, context) && isAboutBuild(after, context))
  );
}
