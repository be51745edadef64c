// Knows the units and currencies that a number may have, by the names that `Intl` gives them.

import { LANGUAGES } from './times.ts';

export interface Unit {
  /** Such as `gram` for `kg`. Empty for a word that only scales the number, such as the `K` of `1.5K`. */
  base: string;
  /** How many of the base it is. */
  factor: number;
}

const POWERS_OF_THOUSAND: Record<string, number> = { milli: -1, kilo: 1, mega: 2, giga: 3, tera: 4, peta: 5 };
/** After a number, these seldom mean inches and stones: "3 in stock", "1st". */
const OTHER_WORDS = ['in', 'st'];
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

let unitsByName: Map<string, { unit: Unit }[]> | undefined;

/** The units that a word may name: `m` is a metre or a million. */
export function unitsNamed(word: string): Unit[] {
  unitsByName ??= Map.groupBy([...measures(), ...scales()], ({ name }) => name);
  // `Intl` has neither "lbs" nor "MiB".
  const name = word.toLowerCase().replace(/(?<=^[kmgtp])i(?=b$)|(?<=^(lb|kg|km))s$/, '');
  return OTHER_WORDS.includes(name) ? [] : (unitsByName.get(name) ?? []).map(({ unit }) => unit);
}

/** Whether both texts name a currency, and not the same one. `$` may be `USD` or `CAD`. */
export function isOtherCurrency(before: string, after: string): boolean {
  const [one, other] = [currencyIn(before), currencyIn(after)];
  return Boolean(one && other && one !== other && signOf(one) !== other && signOf(other) !== one);
}

function currencyIn(text: string): string | undefined {
  // Some codes are also words, such as ALL and TOP.
  const codes = text.match(/(?<=\d\s?)[A-Z]{3}\b|\b[A-Z]{3}(?=\s?[-−]?\p{Sc}?\d)/gu);
  return codes?.find((code) => CURRENCIES.has(code)) ?? /\p{Sc}/u.exec(text.normalize('NFKC'))?.[0];
}

function signOf(currency: string): string | undefined {
  if (!CURRENCIES.has(currency)) return undefined;
  const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' });
  return /\p{Sc}/u.exec(format.format(1))?.[0];
}

function* measures(): Generator<{ name: string; unit: Unit }> {
  for (const id of Intl.supportedValuesOf('unit')) {
    const [, prefix = '', base = id] = /^(milli|centi|kilo|mega|giga|tera|peta)(.+)/.exec(id) ?? [];
    const power = POWERS_OF_THOUSAND[prefix] ?? 0;
    const factors = prefix === 'centi' || id === 'percent' ? [0.01] : [1000 ** power];
    if (base === 'byte') factors.push(1024 ** power);
    const names = (['long', 'short', 'narrow'] as const).flatMap((unitDisplay) => {
      // Narrow names are ambiguous, but only they have `B` for bytes.
      if (unitDisplay === 'narrow' && id !== 'byte') return [];
      const format = new Intl.NumberFormat('en', { style: 'unit', unit: id, unitDisplay });
      return [1, 2].map((count) => format.format(count).slice(1).trim().toLowerCase());
    });
    for (const name of new Set(names)) yield* factors.map((factor) => ({ name, unit: { base, factor } }));
  }
}

function* scales(): Generator<{ name: string; unit: Unit }> {
  for (const language of LANGUAGES) {
    for (const compactDisplay of ['short', 'long'] as const) {
      const format = new Intl.NumberFormat(language, { notation: 'compact', compactDisplay });
      for (const factor of [1e3, 1e6, 1e9, 1e12]) {
        const name = /^2\s?(\p{L}+)\.?$/u.exec(format.format(2 * factor))?.[1];
        if (name) yield { name: name.toLowerCase(), unit: { base: '', factor } };
      }
    }
  }
}
