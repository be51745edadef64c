// Judges a text that changed: is it another value, or other wording?

import { isIn } from '../../browser/view/page-model.ts';
import { type Change, type Context, fromTo, placeOf, quote } from './change.ts';
import { piecesOf } from './data-lists.ts';
import { isFoldedAway } from './lookups.ts';
import { TOKEN } from './normalize.ts';
import { changedValue, isSameText, readValues, type ValueChange } from './values.ts';
import { type Entry, isInLayout, TITLE_SLOT } from './view.ts';
import { differingParts, hasLetters, hasPhrase, phraseOf, phrasesIn, wordsIn } from './words.ts';

/** What a bug leaves in a text: a missing value, raw markup, a template, or text in the wrong encoding. */
const BAD_VALUE =
  /\b(?:undefined|NaN|Invalid Date)\b|(?<![\p{L}] (?=\p{L}+ ))\b(?:null|nil|None)\b(?! \p{Ll})|\[object \w+\]|<\/?[a-z][\w-]*(?: [^<>]*)?\/?>|&(?:[a-z]{2,6}|#x?[\da-fA-F]+);|\{\{.*?\}\}|\*\*\S.*?\*\*|\*\p{L}[^*]*\p{L}\*|\[\[.+?\]\]|^(?:h[1-6]\.|#{2,6}|={2,6}) |\]\(\S+\)|\ufffd|[ÃÂ][\x80-\xbf]|â€/gu;
const MAIL = /[\w.+-]+@[\w-]+\.[\w.-]+/;
const MARKUP = /<\/?[a-z][^<>]*>/gi;
const SPEED = /[\d.]+ ?[mµ]s\b|\b0\.\d+ ?s(ec|econds)?\b/g;
const BUILD = /©|\(c\)|copyright|\bv\d+\.\d|\b\d+\.\d+\.\d{1,3}\b(?!\.\d)|\d ?ms\b|\b0\.\d+ ?s(ec|\b)/i;
/** A labelled text with more words than this is a sentence, such as a field's help. */
export const MAX_WORDS_OF_VALUE = 5;
/** A number that is dropped from a text with more words than this was part of the wording. */
export const MAX_WORDS_AROUND_NUMBER = 10;

export function textChange(before: Entry, after: Entry, context: Context): Change | undefined {
  if (isSameText(before.text, after.text)) return undefined;
  if (!context.row && before.text.replace(SPEED, '') === after.text.replace(SPEED, '')) return undefined;
  const shown = { label: before.label, ...fromTo(before.raw.text, after.raw.text) };
  const subject = subjectOf(before);
  const message = `${subject} is ${quote(shown.after)}, and was ${quote(shown.before)}`;
  const common = { message, shown, place: placeOf(before, context), before: [before], after: [after] };
  const error = (kind: Change['kind'], more?: Partial<Change>): Change => ({
    kind,
    severity: 'error',
    ...common,
    ...more,
  });
  const wording: Change = { kind: 'wording', severity: 'warning', ...common };

  if (badValueIn(after.text, before.text)) return error('bad value');
  if (lostEscaping(before.text, after.text))
    return error('bad value', { message: `markup in ${quote(shown.before)} is no longer escaped` });
  if (isAboutCopy(before, after, context) || (hasLetters(before.text) && isFoldedAway(before, context.views)))
    return wording;
  const value = changedValue(before.text, after.text, context.addedText);
  if (value && (value.after || wordsIn(before.text).length <= MAX_WORDS_AROUND_NUMBER)) {
    const [one, other] = [readValues(before.text).rest, readValues(after.text).rest];
    const trend = phraseOf(one) === phraseOf(other) ? value.trend : undefined;
    const change = `${shown.before} → ${shown.after}`;
    return error(value.before.kind === 'number' ? 'number' : 'time', {
      trend,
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

/** The part of the text that is a value, if the page labels it. */
export function labelledValueOf({ text, isLabelled, slot }: Entry): string | undefined {
  const value = isLabelled ? text : slot !== TITLE_SLOT && /^[^:.!?]{1,30}[:：] ?(.*)$/.exec(text)?.[1];
  return value && wordsIn(value).length <= MAX_WORDS_OF_VALUE ? value : undefined;
}

/** Whether a user wrote the text. A comment's box also holds the app's own words, but not in paragraphs. */
export function isUserText(entry: Entry): boolean {
  return (
    !isInLayout(entry) &&
    (isIn(entry, 'prose') || (isIn(entry, 'writing') && /(^| )(p|pre|blockquote)(\.\S+)?$/.test(entry.slot)))
  );
}

/** Whether words lost their letters outside ASCII, or their end. */
function isMangled(before: string, after: string): boolean {
  const asciiOf = (text: string): string => text.normalize('NFD').replace(/[^a-z\d]/g, '');
  const withoutOthers = before.replace(/[^a-z\d]/g, '');
  const isStripped =
    /[^\p{ASCII}]/u.test(before) && withoutOthers !== '' && [asciiOf(before), withoutOthers].includes(asciiOf(after));
  return isStripped || (before.includes(' ') && after.length >= 3 && before.startsWith(after));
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
  return tags.some((tag) => !after.includes(tag)) && wordsIn(after).every((word) => rest.has(word));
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

/** Inside a row, other words may be a new label for the same value. Only the whole column can tell, so they are returned. */
function judgeWords(before: Entry, after: Entry, context: Context): 'wording' | 'value' | [string, string] {
  const { known, row } = context;
  const [one, other] = [readValues(before.text), readValues(after.text)];
  const [words, newWords] = [wordsIn(one.rest), wordsIn(other.rest)];
  const [removed = '', put = ''] = differingParts([words, newWords]);
  const [labelled, newLabelled] = [labelledValueOf(before), labelledValueOf(after)];
  const isValue = row !== undefined || labelled !== undefined || isUserText(before);
  const [currency, newCurrency] = [before, after].map(({ text }) => /\p{Sc}/u.exec(text)?.[0]);
  if (currency && newCurrency && currency !== newCurrency) return 'value';
  // A number took the place of "No" or of a dash.
  const isCounted = one.values.length === 0 && other.values.some(({ text }) => /[1-9]/.test(text));
  if (isCounted && (words.length === 0 || (wordsIn(removed).length === 1 && wordsIn(put).length === 0))) return 'value';
  if (before.text.includes(TOKEN) !== after.text.includes(TOKEN)) return isValue ? 'value' : 'wording';
  if (hasSwappedData(before, after, context)) return 'value';

  const rest = `${newWords.join(' ')} ${phraseOf(context.addedText)}`;
  const kept = new Set(wordsIn(rest));
  if (words.every((word) => kept.has(word))) {
    // Words were only added. After a comma or a dash, a known value is one more value.
    const isOneMore = after.text.startsWith(`${before.text},`) && known.areAlternatives(before.text, put);
    return isOneMore || (words.length === 0 && one.values.length === 0 && known.isData(put)) ? 'value' : 'wording';
  }
  const isAlternative = known.areAlternatives(removed, put) || known.areAlternatives(before.text, after.text);
  if (isAlternative && (isValue || known.isData(removed) || known.isData(before.text))) return 'value';

  const isControl = isIn(before, 'button', 'menuItem');
  const lostData = [...piecesOf(before).map(phraseOf), removed, ...phrasesIn(words.slice(0, 60))].filter(
    (phrase) => known.isData(phrase) && !hasPhrase(rest, phrase) && !wordsIn(phrase).every((word) => kept.has(word)),
  );
  const isWhole = (phrase: string): boolean => piecesOf(before).some((piece) => phraseOf(piece) === phrase);
  const isData = lostData.some((phrase) => isWhole(phrase) || phrase === removed || phrase.includes(' '));
  const isShortened = put === '' || (removed.startsWith(put) && /(…|\.\.\.)$/.test(after.text));
  // In "Open tickets", the first word is the app's own, although a status has it too.
  const isAdjective = !isValue && known.isRepeated(removed) && removed === words[0] && !isWhole(removed);
  if (isData && !isControl && !isAdjective && (isShortened || isShownElsewhere(put, context))) return 'value';
  const { base } = context.views;
  const isCutShort = put === '' && newWords.length <= words.length / 2 && !isControl;
  if (!row && known.dependsOnRecord(before, base) && (isCutShort || known.belongsToOtherRecord(after, base)))
    return 'value';
  if (
    isValue &&
    (isMangled(removed, put) || (MAIL.test(before.text) && !after.text.includes(MAIL.exec(before.text)?.[0] ?? '')))
  )
    return 'value';
  if (row) return one.values.length > 0 && !isData && put === '' ? 'wording' : [removed, put];
  if (isUserText(before)) return 'value';
  const isName = (phrase: string): boolean => !known.isRepeated(phrase) && (isWhole(phrase) || phrase.includes(' '));
  if (!isControl && lostData.some(isName)) return 'value';
  // With a number in it, the words of a labelled value are only its unit.
  if (labelled === undefined || phraseOf(labelled) === phraseOf(newLabelled ?? '') || one.values.length > 0)
    return 'wording';
  const hasSameLabel = before.isLabelled || before.text.split(/[:：]/)[0] === after.text.split(/[:：]/)[0];
  const isRelabelled = known.isRepeated(labelled) && hasLetters(put);
  return hasSameLabel && !isRelabelled && !isIn(before, 'form', 'button', 'link') ? 'value' : 'wording';
}

/** Whether the words are data that the base shows on this page, so that the head may read the wrong field. */
function isShownElsewhere(phrase: string, { known, views }: Context): boolean {
  const shows = (entry: Entry): boolean =>
    entry.kind === 'text' && piecesOf(entry).some((piece) => phraseOf(piece) === phrase);
  return known.isData(phrase) && views.base.entries.some(shows);
}

/** As in "from Ada to Bob", which became "from Bob to Ada". */
function hasSwappedData(before: Entry, after: Entry, { known }: Context): boolean {
  const [pieces, newPieces] = [piecesOf(before), piecesOf(after)];
  const moved = pieces.filter((piece, index) => piece !== newPieces[index]);
  const isSwapped = moved.length === 2 && moved.every((piece) => newPieces.includes(piece));
  return isSwapped && known.areAlternatives(moved[0] ?? '', moved[1] ?? '');
}
