// Compares the numbers and times in two texts by what they mean, and not by how they are written.

import { describeShift, minutesBetween, replaceTimes, type Time, TOLERANCE_MINUTES } from './times.ts';

const NUMBER =
  /(?:(?<![\p{L}\d)\]])[-−](?=\p{Sc}?\d)\p{Sc}?)?(?:\d{1,3}(?:(?:['\xa0\u202f]\d{3})+(?!\d)|(?: \d{3})+(?=,\d\d(?!\d)))|\d+)(?:[.,]\d+)*/gu;
const DIGITS_OF_PHONE = 9;
/** Stands for a value in `Reading.rest`. */
const VALUE = '\ufffc';

interface Amount {
  kind: 'number';
  text: string;
  /** The ways to read it: `1,200` is 1200 or 1.2. Empty for a version such as `1.2.3`. */
  readings: number[];
}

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
  const rest = withoutTimes.replace(new RegExp(`${VALUE}|${NUMBER.source}`, 'gu'), (match) => {
    const value = match === VALUE ? times.shift() : amountOf(match);
    if (value) values.push(value);
    return (/\p{Sc}/u.exec(match)?.[0] ?? '') + VALUE;
  });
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
  const moved = readValues(nearby).values;
  for (const value of missing) {
    if (take(extra, (candidate) => mayBeEqual(value, candidate))) continue;
    const replacement = extra.find(({ kind }) => kind === value.kind) ?? extra[0];
    if (replacement) return changeOf(value, replacement);
    // "0 orders" may become "No orders", and "Buy now" may become "Buy".
    const isOnlyWords = !/[1-9]/.test(value.text);
    if (!isOnlyWords && !moved.some((candidate) => mayBeEqual(value, candidate))) return { before: value };
  }
  return undefined;
}

function changeOf(before: Value, after: Value | undefined): ValueChange {
  if (before.kind === 'number' && after?.kind === 'number') {
    const [[from], [to]] = [before.readings, after.readings];
    const trend = from === undefined || to === undefined ? undefined : to < from ? 'lower' : 'higher';
    return { before, after, trend };
  }
  const shift = before.kind !== 'number' && after && after.kind !== 'number' && minutesBetween(before, after);
  return { before, after, shift: shift || undefined, trend: shift ? describeShift(shift) : undefined };
}

function isEqual(one: Value, other: Value): boolean {
  if (one.text === other.text) return true;
  if (one.kind === 'number' || other.kind === 'number')
    return numbersOf(one).some((number) => numbersOf(other).some((same) => Math.abs(number - same) < 1e-9));
  return Math.abs(minutesBetween(one, other) ?? Number.POSITIVE_INFINITY) < TOLERANCE_MINUTES;
}

/** Also true for a date that is now written as an age, which cannot be checked. */
function mayBeEqual(one: Value, other: Value | undefined): boolean {
  if (!other) return false;
  return (
    isEqual(one, other) ||
    (one.kind !== 'number' && other.kind !== 'number' && minutesBetween(one, other) === undefined)
  );
}

/** What a value is as a number. `1:30` may mean 1.5 hours, and "3 days" may become "3". */
function numbersOf(value: Value): number[] {
  if (value.kind === 'number') return value.readings;
  if (value.kind === 'age') return [Math.abs(value.minutes) / value.precision];
  return value.days.length === 0 && value.clock !== undefined ? [Math.round(value.clock / 0.6) / 100] : [];
}

function amountOf(text: string): Amount {
  const digits = text.replace(/[^\d.,]/g, '');
  const sign = /^[-−]/.test(text) ? -1 : 1;
  const readings = [
    /^(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(digits) && digits.replaceAll(',', ''),
    /^(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/.test(digits) && digits.replaceAll('.', '').replace(',', '.'),
  ];
  return { kind: 'number', text, readings: readings.flatMap((reading) => (reading ? sign * Number(reading) : [])) };
}

function take<Element>(list: Element[], isWanted: (element: Element) => boolean): boolean {
  const index = list.findIndex(isWanted);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}
