import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { differenceInLines, differenceInNumber, differenceInOrder, partsOf } from '../../src/flows/readings/reading.ts';
import { forAll } from '../rig/properties.ts';

const read = (...texts) =>
  texts.map((text) => ({ text: text.replaceAll('\n', ' '), lines: text.split('\n'), language: 'en' }));

test.each([
  ['Your code is 004213.', 'code is {x}', ['004213']],
  ['Your code is: AB-12 (valid today)', 'code is: {x}', ['AB-12']],
  ['Showing 1–20 of 1,053 results', 'of {x} results', ['1,053']],
  ['Hello Ada Lovelace, welcome', 'Hello {x}, welcome', ['Ada Lovelace']],
  ['There are 12 items', '{x} items', ['12']],
  ['Order #77 is paid', 'Order #{x}', ['77']],
  ['Total $1,234.50.', 'Total {x}', ['$1,234.50']],
  ['Your code is: 004213', 'code is {x}', ['004213']],
  ['验证码是004213，请勿泄露', '验证码是{x}', ['004213']],
  ['Total: 1 234,50 €', 'Total: {x}', ['1 234,50']],
  ['Total: 1 234,50 €', '{x} €', ['1 234,50']],
  ['Balance: $ 12.00 today', 'Balance: {x}', ['$ 12.00']],
  ['Balance: - CHF 12.00', 'Balance: {x}', ['- CHF 12.00']],
  ['Only 12,00 € left', '{x} left', ['12,00 €']],
  ['Status: - Owner: Ada', 'Status: {x}', ['-']],
  ['Subtotal: 5 total: 7', 'total: {x}', ['7']],
  ['12 unread, 3 read', '{x} read', ['3']],
  ['2 items', '{x} item', ['2']],
  ['Ticket INVabc', 'INV{x}', ['abc']],
  ['List of all. Showing 20 of 45 orders', 'of {x} orders', ['45']],
  ["Your code isn't valid", 'code is {x}', []],
  ['Your code has expired', 'code is {x}', []],
])('in %p, the pattern %p picks %p', (text, pattern, parts) => {
  expect(partsOf(read(text), pattern, 'x').map((part) => part.text)).toEqual(parts);
});

test('a change is exact to the cent, at any size', () => {
  const cents = fc.integer({ min: -1e12, max: 1e12 });
  forAll(cents, cents, (before, by) => {
    const now = read(((before + by) / 100).toFixed(2));
    expect(differenceInNumber(before / 100, now, by / 100)).toBeUndefined();
    expect(differenceInNumber(before / 100, now, (by + 1) / 100)).toBeDefined();
  });
});

test.each([
  [['$125.00'], 'it changed by 25, from 100 to 125'],
  [['$100.00'], 'it is still 100'],
  [['$NaN'], 'it reads "$NaN", which has no number'],
  [['$75.00', '$75.00'], 'it has 2 matches'],
])('%p is not 25 lower than 100', (texts, words) => {
  expect(differenceInNumber(100, read(...texts), -25).text).toBe(words);
});

test.each([
  [['Ada 1', 'Max', 'Bob 2'], ['Ada', 'Bob'], undefined],
  [['Ada Max Bob'], ['Ada', 'Bob'], undefined],
  [['Ada (Ada)', 'Bob'], ['Ada', 'Bob'], undefined],
  [['Ann', 'Anna'], ['Ann', 'Anna'], undefined],
  [['High', 'High', 'Low'], ['High', 'High', 'Low'], undefined],
  [['9', '10', '19'], ['9', '10'], undefined],
  [['Anna', 'Ann'], ['Ann', 'Anna'], 'the order is "Anna", "Ann"'],
  [['Bob', 'Ada', 'Bob'], ['Ada', 'Bob'], 'the order is "Bob", "Ada", "Bob"'],
  [['High', 'Low'], ['High', 'High', 'Low'], 'the order is "High", "Low"'],
  [['Ada'], ['Ada', 'Bob'], '"Bob" is not there'],
  [['Annabel', 'Bob'], ['Ann', 'Bob'], '"Ann" is not there'],
])('%p against the order %p: %p', (texts, wanted, words) => {
  expect(differenceInOrder(texts, wanted)?.text).toBe(words);
});

test.each([
  [['Ada', 'Bob'], ['Mine XQZ\n5.00', 'Ada', 'Bob'], undefined],
  [['Ada\nBob'], ['Ada\nxqz\nBob'], undefined],
  [['Ada\n1'], ['Ada\n1', 'xqz\n2'], undefined],
  [['Ada', 'Bob'], ['Ada', 'xqz'], '"Bob" is gone'],
  [['Ada'], ['Ada', 'Eve'], '"Eve" is new'],
  [['Ada', 'Bob'], ['Bob', 'Ada'], '"Ada" has become "Bob"'],
  [['Ada'], ['Ada', 'Ada'], 'nothing has become "Ada"'],
  [['Ada 1'], ['Ada 2'], '"Ada 1" has become "Ada 2"'],
  [['xqz 1'], ['xqz 2'], '"xqz 1" has become "xqz 2"'],
])('from %p to %p: %p', (before, now, words) => {
  expect(differenceInLines(read(...before), read(...now), 'xqz')?.text).toBe(words);
});

test('a row that was picked by {unique} is compared in full', () => {
  const before = read('xqz 30.00\nEdit').map((reading) => ({ ...reading, isOwn: true }));
  expect(differenceInLines(before, read('xqz 0.00\nEdit'), 'xqz')?.text).toBe('"xqz 30.00" has become "xqz 0.00"');
});
