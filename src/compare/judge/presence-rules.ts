// Judges an entry that only one version has.

import { isIn } from '../../browser/view/page-model.ts';
import { canonical } from './addresses.ts';
import { type Change, type Context, nameOf, placeOf, quote } from './change.ts';
import { controlPlaceOf } from './control-rules.ts';
import { isErrorMessage } from './error-messages.ts';
import { piecesOf, type Row, textsOf } from './lists.ts';
import { columnOf, columnsOf, isFoldedAway, isInEveryRow, summaryOf } from './lookups.ts';
import { badValueIn, hasMarkup, isAboutBuild, MAX_WORDS_AROUND_NUMBER } from './text-rules.ts';
import { changedValue, readValues } from './values.ts';
import { type Entry, isInLayout, type View } from './view.ts';
import { isUserText, labelledValueOf } from './word-rules.ts';
import { hasLetters, hasPhrase, phraseOf, wordsIn } from './words.ts';

export function lostChange(entry: Entry, context: Context): Change | undefined {
  const severity = severityOfLoss(entry, context);
  if (!severity) return undefined;
  if (severity === 'error' && isOnlyRow(entry, context.views.head, context))
    return {
      kind: 'rows',
      severity,
      message: `the only row is gone (${quote(entry.raw.text)})`,
      place: placeOf(entry, context),
      before: [entry],
    };
  const isValue = entry.kind === 'text' && entry.isLabelled && entry.label;
  const message = isValue ? `${quote(isValue)} no longer shows ${quote(entry.raw.text)}` : `${nameOf(entry)} is gone`;
  const shown = { label: entry.label, before: entry.raw.text || entry.name || entry.address };
  const field = isValue || undefined;
  return { kind: 'lost', severity, message, shown, field, place: anyPlaceOf(entry, context), before: [entry] };
}

export function addedChange(entry: Entry, context: Context): Change | undefined {
  const { kind, text, state, type } = entry;
  const shown = { label: entry.label, after: entry.raw.text || entry.name || entry.address };
  const common = { shown, place: anyPlaceOf(entry, context), after: [entry] };
  const error = (kind: Change['kind'], message: string): Change => ({ kind, severity: 'error', message, ...common });
  if (type === 'hidden' || (kind === 'text' && wordsIn(text).length === 0)) return undefined;

  const roles = context.known.onlyShownTo(entry, context.views.base);
  if (roles.length > 0 && (kind !== 'text' || hasLetters(text)))
    return error('exposed', `${nameOf(entry)} is shown, which only ${roles.join(' and ')} saw before`);
  if (entry.isBroken) return error('fault', `${nameOf(entry)} does not load`);
  const badValue = kind === 'text' && !isIn(entry, 'code') && badValueIn(text);
  if (badValue && !summaryOf(context.views.base).text.includes(badValue))
    return error('bad value', `the page shows ${quote(entry.raw.text)}`);
  if (!context.row && isErrorMessage(entry)) return error('fault', `the page shows the error ${quote(entry.raw.text)}`);
  if (kind === 'field' && state?.required && blocksForm(entry, context))
    return error('added', `${nameOf(entry)} is new, and required`);
  if (!context.row && hasLetters(text) && context.known.records.isOfOthers(entry, context.views.base))
    return error('added', `${nameOf(entry)} is shown, which only other pages of this kind had before`);
  if (isOnlyRow(entry, context.views.base, context)) return error('rows', `a row is new (${quote(entry.raw.text)})`);
  if (isOneMoreInRow(entry, context))
    return error(
      'added',
      entry.label && kind === 'text'
        ? `${quote(entry.label)} also shows ${quote(entry.raw.text)}`
        : `${nameOf(entry)} is new`,
    );
  const isWorthNaming = kind !== 'icon' && kind !== 'tooltip' && !entry.isHidden;
  return isWorthNaming
    ? { kind: 'added', severity: 'warning', message: `${nameOf(entry)} is new`, ...common }
    : undefined;
}

/** Whether the entry is of a record that is listed alone, where the `other` version lists none. */
function isOnlyRow(entry: Entry, other: View, { row, known }: Context): boolean {
  if (row || entry.kind !== 'text' || !known.isInPlaceOfRow(entry, other)) return false;
  const isRecord = isIn(entry, 'link') || piecesOf(entry).some((piece) => known.isData(piece));
  return isRecord && !summaryOf(other).slots.has(entry.slot);
}

/** Whether a new required field keeps a form from being sent as before. That of a new form does not. */
function blocksForm(field: Entry, { added, views }: Context): boolean {
  const { entries } = views.head;
  const form = entries.slice(0, entries.indexOf(field)).findLast(({ kind }) => kind === 'form');
  return !field.isHidden && !(form && added.includes(form)) && !hasNamesake(field, views.base.entries);
}

/** Whether a field of another type sends the same value, as radio buttons do in place of a select. */
function hasNamesake({ name, type }: Entry, others: Entry[]): boolean {
  return others.some((other) => name && other.name === name && other.type !== type && other.type !== 'hidden');
}

function anyPlaceOf(entry: Entry, context: Context): string {
  return /^(text|tooltip|gauge)$/.test(entry.kind) ? placeOf(entry, context) : controlPlaceOf(entry, context);
}

function severityOfLoss(entry: Entry, context: Context): Change['severity'] | undefined {
  const { views, row, added } = context;
  const { kind, text, address = '' } = entry;
  const head = summaryOf(views.head);
  const isReplaced = (): boolean => added.some((other) => takesPlaceOf(entry, other, context));
  switch (kind) {
    case 'text':
      return severityOfLostText(entry, context);
    case 'link':
      if (head.addresses.has(canonical(address)) && !row) return undefined;
      if (head.addresses.has(canonical(address)) && row?.after.entries.some((other) => other.address === address))
        return undefined;
      return isReplaced() || address.startsWith(`${views.base.route}#`) ? 'warning' : 'error';
    case 'button':
      return isReplaced() || (!row && head.buttons.has(text)) || (entry.isHidden && !text) ? 'warning' : 'error';
    case 'field':
      return entry.type === 'hidden' || isReplaced() || hasNamesake(entry, added) ? 'warning' : 'error';
    case 'form':
      return head.addresses.has(canonical(address)) || isReplaced() ? undefined : 'error';
    case 'tooltip':
      return holdsData(entry, context) && changedValue(text, '', head.text) ? 'error' : undefined;
    case 'gauge':
      return row && changedValue(text, '', context.addedText) ? 'error' : 'warning';
    default:
      return severityOfLostPicture(entry, context);
  }
}

/** Whether a new control of another kind stands for a lost one. A link may become a button, and a button a link. */
function takesPlaceOf(lost: Entry, other: Entry, { row }: Context): boolean {
  if (other.kind === lost.kind || !/^(link|button|field)$/.test(other.kind)) return false;
  if (phraseOf(other.text) === phraseOf(lost.text)) return true;
  if (other.isHidden || ![lost, other].every(({ kind }) => kind === 'link' || kind === 'button')) return false;
  // A row's actions may move into a menu. A link that is named after its record is no action.
  if (row) return other.label === lost.label && isInEveryRow(lost, row.list.base);
  const parentOf = ({ slot }: Entry): string => slot.replace(/\S+$/, '');
  return lost.type !== 'submit' && parentOf(lost) === parentOf(other);
}

function severityOfLostPicture(entry: Entry, { row, added }: Context): Change['severity'] | undefined {
  const isReplaced = added.some(({ kind }) => row !== undefined || kind === 'image' || kind === 'icon');
  if (entry.kind === 'image' && !entry.isSmall)
    return isReplaced || entry.isBroken || isInLayout(entry) ? 'warning' : 'error';
  if (!row || isReplaced) return undefined;
  // An icon is a value if it is all that its cell shows, or if only some rows have it.
  const isAlone = entry.isLabelled && !row.after.entries.some(({ label }) => label === entry.label);
  return isAlone || !isInEveryRow(entry, row.list.base) ? 'error' : undefined;
}

function severityOfLostText(entry: Entry, context: Context): Change['severity'] | undefined {
  const { views, row } = context;
  const phrase = phraseOf(entry.text);
  const head = summaryOf(views.head);
  if (phrase === '')
    return row && !isInEveryRow(entry, row.list.base) && /\p{So}/u.test(entry.text) && context.added.length === 0
      ? 'error'
      : undefined;
  if (isFoldedAway(entry, views) || hasPhrase(phraseOf(context.addedText), phrase) || isAboutBuild(entry, context))
    return 'warning';
  if (row) return isOnlyRestyled(entry, row, context) ? 'warning' : 'error';
  if (isErrorMessage(entry) || hasMarkup(entry.text) || isUserText(entry)) return 'error';
  if (isFieldOfRecord(entry)) return 'error';
  const isStillShown = hasLetters(phrase) && hasPhrase(head.phrase, phrase);
  return !isStillShown &&
    (holdsData(entry, context) || (context.addedText === '' && context.known.records.varies(entry, views.base)))
    ? 'error'
    : 'warning';
}

/** Whether the text is a labelled value. "Tip: drag rows to sort" has the same shape, but more words. */
function isFieldOfRecord(entry: Entry): boolean {
  const value = labelledValueOf(entry);
  if (value === undefined || isIn(entry, 'link', 'button')) return false;
  return entry.isLabelled || (!isIn(entry, 'form') && (value.match(/(?<!\S)\p{Ll}+(?!\S)/gu) ?? []).length <= 2);
}

/** Whether a row that lost a text still tells the same. */
function isOnlyRestyled(entry: Entry, row: NonNullable<Context['row']>, context: Context): boolean {
  const { text, label, isLabelled } = entry;
  const countIn = (side: Row): number =>
    textsOf(side).filter((other) => hasPhrase(phraseOf(other.text), phraseOf(text))).length;
  // Two columns may be joined. A value that another column had already has not moved there.
  if (countIn(row.after) >= (isLabelled ? countIn(row.before) : 1)) return true;
  // "0 comments" may be left out. A bare 0 that is gone was taken for no value.
  if (/^0 \p{L}+$/u.test(text)) return true;
  const isPicture = (other: Entry): boolean => /^(icon|image)$/.test(other.kind) && other.label === label;
  if (isLabelled && !/\d/.test(text) && context.known.isRepeated(text) && context.added.some(isPicture)) return true;
  const isStatic = isInEveryRow(entry, row.list.base) && !holdsData(entry, context);
  return isStatic && (!isLabelled || isIn(entry, 'link', 'button'));
}

function holdsData(entry: Entry, { known, addedText }: Context): boolean {
  const isShort = wordsIn(entry.text).length <= MAX_WORDS_AROUND_NUMBER;
  if (isShort && changedValue(entry.text, '', addedText)) return true;
  const added = phraseOf(addedText);
  return [entry.text, ...piecesOf(entry)].some((text) => known.isData(text) && !hasPhrase(added, phraseOf(text)));
}

/** Whether a row gained something that the base's list has in other rows, such as a tag, a badge or a button. */
function isOneMoreInRow(entry: Entry, { row, known }: Context): boolean {
  if (!row || entry.kind === 'tooltip') return false;
  const texts = columnsOf(row.list.base).get(columnOf(entry));
  if (!texts) return false;
  if (texts.has(entry.text)) return true;
  const wasEmpty = !row.before.entries.some((other) => columnOf(other) === columnOf(entry));
  const hasNumber = readValues(entry.text).values.some(({ text }) => /[1-9]/.test(text));
  return (
    entry.kind === 'text' &&
    ((wasEmpty && hasNumber) || [...texts.keys()].some((text) => known.areAlternatives(text, entry.text)))
  );
}
