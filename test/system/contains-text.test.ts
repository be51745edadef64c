import { expect, test } from 'bun:test';
import { containsText } from '../../src/system/contains-text.ts';

test.each([
  [
    '30.00',
    ['30.00', 'Total: 30.00.', '$30.00', '3 30.00', '30.00€', '10.00-30.00', 'Total - 30.00', '130.00 or 30.00'],
  ],
  ['$30.00', ['Pay $30.00 now', 'US$30.00']],
  ['-30.00', ['Refund -30.00']],
  ['30', ['INV-30', 'No.30', '10-30', '30, 31', 'It is 30.', '30kg', '30 100']],
  ['1 300,00', ['1\u202f300,00 €']],
  ['Order #12', ['Order\n  #12 is saved']],
  ['Sav', ['Saved']],
  ['(a+b)* "c" >> d', ['x (a+b)* "c" >> d']],
])('%p is found in %j', (wanted, texts) => {
  expect(texts.filter((text) => !containsText(text, wanted))).toEqual([]);
});

test.each([
  ['30.00', ['130.00', '-30.00', '−30.00', '-$30.00', '$-30.00', 'Discount-30.00', '30.001', '1,030.00', '30x00']],
  ['$30.00', ['-$30.00', '$30.005']],
  ['-30.00', ['30.00', '-30.001']],
  ['30', ['300', '30.50', '30,000', '0.30', '.30', 'Total: -30', '30\u00a0000']],
  ['300,00', ['1.300,00', "1'300,00", '1\u202f300,00']],
  ['Order #12', ['Order #123']],
  ['0 results', ['10 results']],
  ['You have 3.', ['You have 3.5']],
  ['saved', ['Saved']],
])('%p is not found in %j', (wanted, texts) => {
  expect(texts.filter((text) => containsText(text, wanted))).toEqual([]);
});
