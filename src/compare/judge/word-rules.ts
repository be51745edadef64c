// Judges a text whose numbers and times are unchanged: are its other words another value, or other wording?

import { isIn } from '../../browser/view/page-model.ts';
import type { Context } from './change.ts';
import { piecesOf } from './lists.ts';
import { columnOf, columnsOf, isInEveryRow } from './lookups.ts';
import { TOKEN } from './normalize.ts';
import { isOtherCurrency } from './units.ts';
import { changedValue, readValues } from './values.ts';
import { type Entry, TITLE_SLOT } from './view.ts';
import { differingParts, phraseOf, phrasesIn, wordsIn } from './words.ts';

const MAIL = /[\w.+-]+@[\w-]+\.[\w.-]+/;
/** Matches a name from the code, such as `in_progress` or `status.open`. */
const KEY = /^[a-z][a-zA-Z]*([._][a-z][a-zA-Z]*)+$|^[A-Z]+(_[A-Z]+)+$|^([A-Z][a-z]+)+\.[A-Z]{2,}$/;
/** Matches the hidden part of a key, a card number or an address. */
const MASK = /[*•]{3}/;
/** A labelled text with more words than this is a sentence, such as a field's help. */
export const MAX_WORDS_OF_VALUE = 5;
const WORDS_OF_PARAGRAPH = 20;
/** Data is looked for in only this many words of a text. */
const MAX_WORDS_SEARCHED = 60;

/** A text before and after, without its numbers and times. */
interface Edit {
  before: Entry;
  after: Entry;
  words: string[];
  newWords: string[];
  /** The words that were replaced, and their replacement. */
  removed: string;
  put: string;
  /** The words that the head still shows, in this text or in a new one. */
  kept: Set<string>;
  hasValues: boolean;
  /** The text's place says that it is a value: in a row, after a label, or in what a user wrote. */
  isValue: boolean;
}

/** In a row, only the whole column can tell a new label from another value. So the replacement is returned. */
export function judgeWords(before: Entry, after: Entry, context: Context): 'wording' | 'value' | [string, string] {
  const edit = editOf(before, after, context);
  const { words, newWords, removed, put, kept, hasValues } = edit;
  if (hasOtherSigns(edit) || hasOtherSymbols(edit, context) || hasSwappedData(before, after, context)) return 'value';
  if (words.every((word) => kept.has(word))) return addsValue(edit, context) ? 'value' : 'wording';
  if (isDamaged(edit)) return 'value';
  if (context.row && isOtherLabel(edit, context)) return [removed, put];
  if (isOtherChoice(edit, context) || losesData(edit, context)) return 'value';
  if (!context.row)
    return isUserText(before) || isOfOtherRecord(edit, context) || isOtherLabelledValue(edit, context)
      ? 'value'
      : 'wording';
  // Beside a number, a dropped word is only its unit.
  if (put === '' && hasValues) return 'wording';
  if (newWords.length > 0 || put !== '') return [removed, put];
  // The action of each row may become a symbol.
  return isIn(before, 'link', 'button') && isInEveryRow(before, context.row.list.base) ? 'wording' : 'value';
}

/** The part of the text that is a value, if the page labels it. */
export function labelledValueOf({ text, isLabelled, slot }: Entry): string | undefined {
  const value = isLabelled ? text : slot !== TITLE_SLOT && /^[^:.!?]{1,30}[:：] ?(.*)$/.exec(text)?.[1];
  // "Note: All fields are required." is a sentence.
  if (value && !isLabelled && wordsIn(value).length > 2 && /[.!?]$/.test(value)) return undefined;
  return value && wordsIn(value).length <= MAX_WORDS_OF_VALUE ? value : undefined;
}

/** Whether a user wrote the text. A comment's box also holds the app's own words, but not in paragraphs. */
export function isUserText(entry: Entry): boolean {
  return (
    !isIn(entry, 'layout', 'form') &&
    (isIn(entry, 'prose') || (isIn(entry, 'writing') && /(^| )(p|pre|blockquote)(\.\S+)?$/.test(entry.slot)))
  );
}

export function becameKey(before: string, after: string): boolean {
  return KEY.test(after) && !/[._]\w/.test(before);
}

function editOf(before: Entry, after: Entry, { row, addedText }: Context): Edit {
  const { rest, values } = readValues(before.text);
  const [words, newWords] = [wordsIn(rest), wordsIn(readValues(after.text).rest)];
  const [removed = '', putWords = ''] = differingParts([words, newWords]);
  // "Yes" may become a tick.
  const put = newWords.length > 0 ? putWords : [...symbolsIn(after.text).difference(symbolsIn(before.text))].join('');
  const kept = new Set([...newWords, ...wordsIn(addedText)]);
  const isValue = row !== undefined || labelledValueOf(before) !== undefined || isUserText(before);
  return { before, after, words, newWords, removed, put, kept, hasValues: values.length > 0, isValue };
}

/** Another currency, a number in place of "No" or a dash, a name from the code for its label, or a lost mask. */
function hasOtherSigns({ before, after, words, removed, put, hasValues, isValue }: Edit): boolean {
  const gainsNumber = !hasValues && /[1-9]/.test(after.text) && changedValue(after.text, before.text) !== undefined;
  return (
    isOtherCurrency(before.text, after.text) ||
    (gainsNumber && (words.length === 0 || (wordsIn(removed).length === 1 && put === ''))) ||
    becameKey(before.text, after.text) ||
    (MASK.test(before.text) && !MASK.test(after.text) && put !== '' && !isIn(before, 'form')) ||
    (isValue && before.text.includes(TOKEN) && !after.text.includes(TOKEN) && put !== '' && !/\d/.test(after.text))
  );
}

/** Whether a value that is drawn with symbols became another one: a cross for a tick, or fewer stars. */
function hasOtherSymbols({ before, after, words, newWords, hasValues, isValue }: Edit, { row }: Context): boolean {
  const [symbols, newSymbols] = [symbolsIn(before.text), symbolsIn(after.text)];
  if (!isValue || hasValues || words.length + newWords.length > 0 || symbols.size === 0) return false;
  const isInColumn = row !== undefined && columnsOf(row.list.base).get(columnOf(before))?.has(after.text) === true;
  const countOf = ({ text }: Entry): number => text.split([...symbols][0] ?? '').length;
  return isInColumn || (!symbols.isDisjointFrom(newSymbols) && countOf(before) !== countOf(after));
}

function symbolsIn(text: string): Set<string> {
  return new Set(text.match(/\p{So}/gu));
}

/** The same value twice, or a known value after a comma, in place of a dash, or made by the new words, as "Not paid" is of "Paid". */
function addsValue(edit: Edit, context: Context): boolean {
  const { before, after, words, put, hasValues } = edit;
  const { known } = context;
  if (words.length === 0 && !hasValues) return known.isData(put);
  if (edit.isValue && put !== '' && put === words.join(' ')) return true;
  if (put !== '' && isOtherChoice(edit, context)) return true;
  return after.text.startsWith(`${before.text},`) && known.areAlternatives(before.text, put);
}

/** As in "P: 555-0170", which became "Phone: 555-0170". */
function isOtherLabel({ before, removed, put }: Edit, { known }: Context): boolean {
  const label = /^(.+?)[:：] /.exec(before.text)?.[1];
  return label !== undefined && phraseOf(label) === removed && !known.areAlternatives(removed, put);
}

function isOtherChoice({ before, after, removed, put, isValue }: Edit, { known }: Context): boolean {
  const isAlternative = known.areAlternatives(removed, put) || known.areAlternatives(before.text, after.text);
  return isAlternative && (isValue || known.isData(removed) || known.isData(before.text));
}

function losesData({ before, after, words, removed, put, kept, isValue }: Edit, context: Context): boolean {
  const { known, row } = context;
  // A bug in a long paragraph changes a name, and not the words around it.
  const isRewritten =
    !isValue &&
    words.length > WORDS_OF_PARAGRAPH &&
    [removed, put].every((part) => wordsIn(part).length > MAX_WORDS_OF_VALUE);
  if (isRewritten || isIn(before, 'button', 'menuItem')) return false;
  const pieces = piecesOf(before).map(phraseOf);
  const isLost = (phrase: string): boolean => known.isData(phrase) && !wordsIn(phrase).every((word) => kept.has(word));
  // One word of a sentence may be data by chance. A whole piece, or several words, are not.
  const phrases = phrasesIn(words.slice(0, MAX_WORDS_SEARCHED)).filter((phrase) => phrase.includes(' '));
  const lost = [...pieces, ...phrases].filter(isLost);
  if (!row && lost.some((phrase) => !known.isRepeated(phrase))) return true;

  // In "Open tickets", the first word is the app's own, although a status has it too.
  const isAdjective = !isValue && known.isRepeated(removed) && removed === words[0];
  const isShortened = put === '' || (removed.startsWith(put) && /(…|\.\.\.)$/.test(after.text));
  return (lost.length > 0 || (isLost(removed) && !isAdjective)) && (isShortened || isShownElsewhere(put, context));
}

/** Whether a value lost a mail address, its letters outside ASCII, or its end. */
function isDamaged({ before, after, removed, put, isValue }: Edit): boolean {
  if (!isValue) return false;
  const asciiOf = (text: string): string => text.replace(/[^a-z\d]/g, '');
  const stripped = /\P{ASCII}/u.test(removed) ? [asciiOf(removed), asciiOf(removed.normalize('NFD'))] : [];
  const isStripped = asciiOf(put) !== '' && stripped.includes(asciiOf(put));
  const isCut = removed.includes(' ') && put.length >= 3 && removed.startsWith(put);
  return isStripped || isCut || !after.text.includes(MAIL.exec(before.text)?.[0] ?? '');
}

/** Whether a text that depends on the record lost most of its words, or became that of another record. */
function isOfOtherRecord({ before, after, words, newWords, put }: Edit, { known, views: { base } }: Context): boolean {
  const isCutShort = put === '' && newWords.length <= words.length / 2 && !isIn(before, 'button', 'menuItem');
  return known.records.varies(before, base) && (isCutShort || known.records.isOfOthers(after, base));
}

function isOtherLabelledValue({ before, after, put, hasValues }: Edit, { known }: Context): boolean {
  const value = labelledValueOf(before);
  // With a number in it, the words of a labelled value are only its unit.
  if (value === undefined || hasValues || phraseOf(value) === phraseOf(labelledValueOf(after) ?? '')) return false;
  const hasSameLabel = before.isLabelled || before.text.split(/[:：]/)[0] === after.text.split(/[:：]/)[0];
  const isRelabelled = known.isRepeated(value) && put !== '';
  return hasSameLabel && !isRelabelled && !isIn(before, 'form', 'button', 'link');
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
