// Reads a number with its unit, and tells whether two of them are the same amount.

import { DIGITS, decimalsOf } from '../../system/numbers.ts';
import type { Unit } from './units.ts';

export const NUMBER = new RegExp(
  String.raw`(?:(?<![\p{L}\d)\]])[-−](?=\p{Sc}?\d)\p{Sc}?)?${DIGITS.source}(?:\+(?![\p{L}\d]))?`,
  'u',
);
/** A postcode or an order's number keeps its leading zeros. */
const CODE = /^0\d{3,}$/;
/** Rounding that changes a plain number by a larger share has lost its value, as from 0.4 to 0. */
const MAX_ROUNDING = 0.05;
const NO_UNIT: Unit = { base: '', factor: 1 };
const CARDINALS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

export interface Amount {
  kind: 'number';
  text: string;
  /** The ways to read it: `1,200` is 1200 or 1.2. Empty for a version such as `1.2.3`. */
  readings: Size[];
  /** The ways to read its unit. Empty if it has none. */
  units: Unit[];
}

interface Size {
  number: number;
  /** What the last digit counts: 0.1 for `1.5`, and 100 for `1.5K`. */
  step: number;
}

export function amountOf(text: string, units: Unit[] = []): Amount {
  const sign = /^[-−]/.test(text) ? -1 : 1;
  const readings = Object.values(decimalsOf(text)).flatMap((plain) =>
    plain ? { number: sign * Number(plain), step: 10 ** -(plain.split('.')[1]?.length ?? 0) } : [],
  );
  return { kind: 'number', text, readings, units };
}

/** The small numbers that the words spell out. `Intl` cannot spell numbers, so only English is read. */
export function spelledAmounts(words: string[]): Amount[] {
  const numbers = words.map((word) => Math.max(CARDINALS.indexOf(word), ORDINALS.indexOf(word)) + 1);
  return numbers.filter(Boolean).map((number) => amountOf(`${number}`));
}

/** Accounts write a negative amount in brackets. */
export function inBrackets(amount: Amount): Amount {
  const negatives = amount.readings.flatMap(({ number, step }) => (step < 1 ? { number: -number, step } : []));
  return { ...amount, readings: [...amount.readings, ...negatives] };
}

export function isSameAmount(before: Amount, after: Amount): boolean {
  if (CODE.test(before.text) && !after.text.startsWith('0')) return false;
  return sizesOf(before, after).some(([one, other]) => Math.abs(one.number - other.number) < other.step * 1e-6);
}

/** Whether the two show one amount with different precision, as `1480` and `1.5K` do, or `134` and `99+`. */
export function isRounded(before: Amount, after: Amount): boolean {
  return sizesOf(before, after).some(([one, other, isScaled]) => {
    if (after.text.endsWith('+')) return !before.text.endsWith('+') && one.number >= other.number;
    const [fine, coarse] = one.step < other.step ? [one, other] : [other, one];
    const error = Math.abs(fine.number - coarse.number);
    const isNearest = error <= coarse.step * 0.500001;
    // A compact form is often cut off: 1480 may be `1.4K`.
    const isCutOff = error < coarse.step * 0.999999 && coarse.number / fine.number < 1;
    if (fine.step === coarse.step || coarse.number === 0) return false;
    if (isScaled) return isNearest || isCutOff;
    // More digits than before are lost rounding, and a price must keep its cents.
    const losesCents = before.units.length === 0 && Math.round(other.step / one.step) === 100 && other.step === 1;
    return fine === one && !losesCents && isNearest && error <= Math.abs(one.number) * MAX_ROUNDING;
  });
}

/** `lower` or `higher`, if the two have the same unit. */
export function trendOf(before: Amount, after: Amount): string | undefined {
  const [[from], [to]] = [before.readings, after.readings];
  if (!from || !to || before.units[0] !== after.units[0]) return undefined;
  return to.number < from.number ? 'lower' : 'higher';
}

/** Each way to read both amounts in one unit. There is none for `12 kg` and `12 lb`. */
function sizesOf(before: Amount, after: Amount): [before: Size, after: Size, isScaled: boolean][] {
  return factorsOf(before.units, after.units).flatMap(([factor, newFactor]) =>
    before.readings.flatMap((one) =>
      after.readings.map((other): [Size, Size, boolean] => [
        { number: one.number * factor, step: one.step * factor },
        { number: other.number * newFactor, step: other.step * newFactor },
        factor !== newFactor,
      ]),
    ),
  );
}

function factorsOf(units: Unit[], newUnits: Unit[]): [before: number, after: number][] {
  if (units.some((unit) => newUnits.includes(unit))) return [[1, 1]];
  const [befores = [], afters = []] = [units, newUnits].map((side) => (side.length > 0 ? side : [NO_UNIT]));
  return befores.flatMap((one) =>
    afters.flatMap((other): [number, number][] => {
      const scaled: [number, number] = [one.factor, other.factor];
      if (one.base === other.base) return [scaled];
      // From `25%` to `0.25`, the formatting was lost.
      if (one.base === 'percent' && other === NO_UNIT) return [[1, 1]];
      // A bare number may be in the other's unit, or in that unit's base: `12` or `12000` for `12 kg`.
      return one === NO_UNIT || other === NO_UNIT ? [scaled, [1, 1]] : [];
    }),
  );
}
