import { expect, test } from 'bun:test';
import { changedExpectation } from '../../src/flows/recording/repair.ts';
import { addressMatches } from '../../src/flows/replay/expectations.ts';

test.each([
  ['/orders', '/orders', true],
  ['/orders/', '/orders', true],
  ['/orders?page=2#top', '/orders', true],
  ['/orders/new', '/orders', false],
  ['/old/orders', '/orders', false],
  ['/orders', '/', false],
  ['/login?next=/orders', '/orders', false],
  ['/orders/17', '/orders/*', true],
  ['/orders/', '/orders/*', false],
  ['/orders/17/edit', '/orders/*', false],
  ['/orders/17/edit', '/orders/*/edit', true],
  ['/aXb', '/a.b', false],
  ['/caf%C3%A9', '/café', true],
  ['/100%', '/100%', true],
  ['/orders?sort=date&q=a+b', '/orders?q=a b', true],
  ['/orders?q=ab', '/orders?q=a', false],
  ['/orders', '/orders?q=a', false],
  ['/login?next=/orders?page=2', '/login?next=/orders?page=3', false],
  ['/help#prices', '/help#prices', true],
  ['/help#returns', '/help#prices', false],
  ['/help#caf%C3%A9', '/help#café', true],
  ['/#/orders/17', '/#/orders/*', true],
  ['/#/users', '/#/orders', false],
  ['/orders?saved=1', 'saved=1', true],
  ['/orders', 'saved', false],
  ['/orders?id=35', 'id=3', false],
])('the address %s and the expected %s match: %p', (address, wanted, matches) => {
  expect(addressMatches(address, wanted)).toBe(matches);
});

const save = { click: { role: 'button', name: 'Save' } };
const total = { expect: 'text', target: { role: 'row', has: '{unique}' }, value: '30.00', for: 2 };
const address = { expect: 'url', value: '/orders' };
const download = { click: { text: 'Export' }, download: true };
const OLD = [{ goto: '/' }, save, total, address, download];

test.each([
  ['the same steps', OLD],
  ['another action', OLD.with(1, { press: { label: 'Name' }, value: 'Enter' })],
  ['one more action', OLD.toSpliced(1, 0, { click: { text: 'Next' } })],
  ['another way to the download', OLD.with(4, { click: { text: 'CSV' }, download: true })],
  ['keys in another order', OLD.with(3, { value: '/orders', expect: 'url' })],
])('a repair may have %s', (_, steps) => {
  expect(changedExpectation(OLD, steps, true)).toBeUndefined();
});

test.each([
  ['another value', OLD.with(2, { ...total, value: '0.00' }), '"0.00"'],
  ['a wider element', OLD.with(2, { ...total, target: { role: 'table' } }), '"table"'],
  ['a longer timeout', OLD.with(2, { ...total, timeout: 60_000 }), '60000'],
  ['an expectation less', OLD.toSpliced(3, 1), '"/orders"'],
  ['an expectation more', [...OLD, address], 'adds the expectation'],
  ['another order', OLD.with(2, address).with(3, total), '"30.00"'],
  ['no download', OLD.with(4, { click: { text: 'Export' } }), 'removes the expectation {"download":true}'],
])('a repair may not have %s', (_, steps, words) => {
  expect(changedExpectation(OLD, steps, true)).toContain(words);
});

test('a repair that ends at a failing step may lack the later expectations, but change none', () => {
  expect(changedExpectation(OLD, OLD.slice(0, 3), false)).toBeUndefined();
  expect(changedExpectation(OLD, [save, { ...total, value: '1' }], false)).toBeString();
});
