// Compares the numbers and times in two texts by what they mean, and not by how they are written.

import {
  type Amount,
  amountOf,
  inBrackets,
  isRounded,
  isSameAmount,
  NUMBER,
  spelledAmounts,
  trendOf,
} from './amounts.ts';
import { describeShift, isSameTime, minutesBetween, replaceTimes, type Time } from './times.ts';
import { unitsNamed } from './units.ts';
import { phraseOf, wordsIn } from './words.ts';

const DIGITS_OF_PHONE = 9;
/** Stands for a value in `Reading.rest`. */
const VALUE = '\ufffc';
/** Matches a time's mark, or a number and the word after it, which may be its unit. */
const VALUES = new RegExp(`${VALUE}|(${NUMBER.source})(\\s?(?:%|°?\\p{L}+(?![\\p{L}\\d])))?`, 'gu');

type Value = Amount | Time;

interface Reading {
  values: Value[];
  /** The text without its values. */
  rest: string;
}

export interface ValueChange {
  before: Value;
  /** Missing if the value is gone. */
  after?: Value;
  /** Such as `lower` or `5 hours later`. */
  trend?: string;
  /** For a time: how many minutes later it is. */
  shift?: number;
}

export function readValues(text: string): Reading {
  const times: Time[] = [];
  const values: Value[] = [];
  const withoutTimes = replaceTimes(text.replaceAll(VALUE, ''), (time) => (times.push(time) ? VALUE : ''));
  const rest = withoutTimes.replace(
    VALUES,
    (match, number: string | undefined, word: string | undefined, at: number) => {
      // In "#55 Second monitor", the number is a name, and has no unit.
      const units = word && withoutTimes[at - 1] !== '#' ? unitsNamed(word.trim()) : [];
      const value = number ? amountOf(units.length > 0 ? match : number, units) : times.shift();
      const isInBrackets =
        withoutTimes[at + match.length] === ')' && /\(\p{Sc}?$/u.test(withoutTimes.slice(Math.max(0, at - 2), at));
      if (value) values.push(value.kind === 'number' && isInBrackets ? inBrackets(value) : value);
      return (/\p{Sc}/u.exec(match)?.[0] ?? '') + VALUE + (units.length > 0 ? '' : (word ?? ''));
    },
  );
  return { values, rest };
}

/** The text without the times that may differ between two healthy copies. Dates stay. */
export function withoutClocks(text: string): string {
  return replaceTimes(text, (time) => (time.kind === 'moment' && time.clock === undefined ? time.text : VALUE));
}

/** Whether two texts are equal, apart from times that are only minutes apart. */
export function isSameText(before: string, after: string): boolean {
  if (before === after) return true;
  const [one, other] = [readValues(before), readValues(after)];
  const isSame = (value: Value, index: number): boolean => {
    const counterpart = other.values[index];
    if (!counterpart || value.kind === 'number') return value.text === counterpart?.text;
    const lettersOf = ({ text }: Value): number => Number(/\p{L}{3}/u.test(text));
    const isSameStyle = value.kind === 'age' ? value.isRelative : lettersOf(value) === lettersOf(counterpart);
    return value.text === counterpart.text || (isSameStyle && isEqual(value, counterpart));
  };
  return one.rest === other.rest && one.values.every(isSame);
}

/** Whether two texts hold exactly the same values and words, in whatever format. */
export function isOnlyReformatted(before: string, after: string): boolean {
  const [one, other] = [readValues(before), readValues(after)];
  const isKept = (value: Value): boolean => other.values.some((candidate) => isEqual(value, candidate));
  const hasSameValues = one.values.length > 0 && one.values.length === other.values.length && one.values.every(isKept);
  return hasSameValues && phraseOf(one.rest) === phraseOf(other.rest) && !changedValue(before, after);
}

/** The first value of `before` that `after` no longer has. A value may also have moved to the `nearby` text. */
export function changedValue(before: string, after: string, nearby = ''): ValueChange | undefined {
  const [one, other] = [readValues(before), readValues(after)];
  // Where the words around them are the same, each value has to stay in its place.
  if (one.rest === other.rest) {
    const index = one.values.findIndex((value, at) => !mayBeEqual(value, other.values[at]));
    const value = one.values[index];
    return value && changeOf(value, other.values[index]);
  }
  // The digits of a phone or account number may be grouped in another way.
  const [digits = '', newDigits] = [before, after].map((text) => text.replace(/\D/g, ''));
  if (digits.length >= DIGITS_OF_PHONE && digits === newDigits && one.values.length !== other.values.length)
    return undefined;
  const extra = [...other.values];
  const missing = one.values.filter((value) => !take(extra, (candidate) => isEqual(value, candidate)));
  const moved = [...readValues(nearby).values, ...spelledAmounts(wordsIn(after))];
  for (const value of missing.filter((value) => !take(extra, (candidate) => mayBeEqual(value, candidate)))) {
    const replacement = extra.find(({ kind }) => kind === value.kind) ?? extra[0];
    if (replacement) return changeOf(value, replacement);
    // "0 orders" may become "No orders", and "Buy now" may become "Buy".
    const isOnlyWords = !/[1-9]/.test(value.text);
    if (!isOnlyWords && !moved.some((candidate) => mayBeEqual(value, candidate))) return { before: value };
  }
  return undefined;
}

function changeOf(before: Value, after: Value | undefined): ValueChange {
  if (before.kind === 'number' && after?.kind === 'number') return { before, after, trend: trendOf(before, after) };
  if (before.kind === 'age' && after?.kind === 'age' && !before.isRelative && !after.isRelative)
    return { before, after, trend: after.minutes < before.minutes ? 'lower' : 'higher' };
  const shift = before.kind !== 'number' && after && after.kind !== 'number' && minutesBetween(before, after);
  return { before, after, shift: shift || undefined, trend: shift ? describeShift(shift) : undefined };
}

function isEqual(before: Value, after: Value): boolean {
  if (before.text === after.text) return true;
  if (before.kind !== 'number' && after.kind !== 'number') return isSameTime(before, after);
  return amountsOf(before).some((one) => amountsOf(after).some((other) => isSameAmount(one, other)));
}

/** Also true for a number that is now rounded, and for a date that is now an age, which cannot be checked. */
function mayBeEqual(before: Value, after: Value | undefined): boolean {
  if (!after) return false;
  if (isEqual(before, after)) return true;
  if (before.kind === 'number') return after.kind === 'number' && isRounded(before, after);
  return after.kind !== 'number' && minutesBetween(before, after) === undefined;
}

/** What a value is as a number. `1:30` and "1h 30m" may mean 1.5 hours, and "3 days" may become "3". */
function amountsOf(value: Value): Amount[] {
  if (value.kind === 'number') return [value];
  const amount = (number: number): Amount => amountOf(number.toFixed(2));
  if (value.kind === 'moment')
    return value.days.length === 0 && value.clock !== undefined ? [amount(value.clock / 60)] : [];
  const minutes = Math.abs(value.minutes);
  return [minutes / value.precision, ...(value.isRelative ? [] : [minutes / 60, minutes, minutes * 60])].map(amount);
}

function take<Element>(list: Element[], isWanted: (element: Element) => boolean): boolean {
  const index = list.findIndex(isWanted);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}
