import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { numberIn } from '../../src/system/numbers.ts';
import { plainText } from '../../src/system/plain-text.ts';
import { forAll } from '../rig/properties.ts';

test.each([
  ['1.234,50 €', 'de', 1234.5],
  ['1.234,50 €', 'en', 1234.5],
  ['1 234,50 €', '', 1234.5],
  ['($1,234.50)', 'en', -1234.5],
  ['Balance: (1,234.50)', 'en', -1234.5],
  ['Inbox (3)', 'en', 3],
  ['Budget ($5 left)', 'en', 5],
  ['1.234', 'de-DE', 1234],
  ['1.234', 'pt_BR', 1234],
  ['1.234', 'en', 1.234],
  ['1,234', 'de', 1.234],
  ['1,234', '', 1234],
  ['1,234', '{{ lang }}', 1234],
  ['- $25.00', 'en', -25],
  ['Total - $25.00', 'en', 25],
  ['Total: -$25.00', 'en', -25],
  ['Balance: - $5.00', 'en', -5],
  ['Saldo: – 5,00 €', 'de', -5],
  ['\u20115', 'en', -5],
  ['－5', 'ja', -5],
  ['1.2 M', 'en', 'has only a rounded number'],
  ['1.2万円', 'ja', 'has only a rounded number'],
  ['Total-30.00', 'en', -30],
  ['INV-30', 'en', 30],
  ['25,00-', 'de', -25],
  ['25,- €', 'de', 25],
  ['$.50', 'en', 0.5],
  ['Rs.500', 'en', 500],
  ['12 MB', 'en', 12],
  ['12kg', 'en', 12],
  ['1.2K', 'en', 'has only a rounded number'],
  ['99+', 'en', 'has only a rounded number'],
  ['3 of 10', 'en', 'has 2 numbers'],
  ['1.2.3', 'en', 'has no number'],
  ['NaN', 'en', 'has no number'],
])('%s on a page in %p is %p', (text, language, number) => {
  expect(numberIn(text, language)).toBe(number);
});

test('an amount is read back in every language that formats it', () => {
  const languages = 'en en-IN de de-CH de-AT fr fr-CH es pt-BR nl sv pl ru ja tr da ar-EG fa hi he'.split(' ');
  const style = fc.constantFrom(
    { minimumFractionDigits: 2 },
    ...['USD', 'EUR', 'CHF', 'BRL', 'SEK'].flatMap((currency) =>
      ['standard', 'accounting'].map((currencySign) => ({ style: 'currency', currency, currencySign })),
    ),
  );
  forAll(fc.constantFrom(...languages), style, fc.integer({ min: -1e9, max: 1e9 }), (language, options, cents) => {
    const text = plainText(new Intl.NumberFormat(language, options).format(cents / 100));
    expect([text, numberIn(text, language)]).toEqual([text, cents / 100]);
  });
});
