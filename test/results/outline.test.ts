import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { goneParts, idOf, learn, losses, steadyName } from '../../src/results/outline.ts';
import { forAll } from '../rig/properties.ts';

const part = (kind, name, more = {}) => ({ kind, name, ...more });
const outline = fc
  .uniqueArray(fc.stringMatching(/^[a-e]{1,2}$/))
  .map((names) => names.map((name) => part('field', name)));
const ids = (parts) => parts.map(idOf).sort();

test('a part is known after two passes in a row, and is never forgotten by itself', () =>
  forAll(outline, outline, outline, (known, previous, current) => {
    const steady = ids(current).filter((id) => ids(previous).includes(id));
    expect(ids(learn(known, previous, current))).toEqual([...new Set([...ids(known), ...steady])].sort());
  }));

test('order and additions are no loss', () =>
  forAll(outline, outline, (known, added) => {
    expect(goneParts(known, [...added, ...known.toReversed()])).toEqual([]);
  }));

test.each([
  ['Orders (12)', 'Orders (1,300)', 'Orders'],
  ['1 open issue', '23 open issues'],
  ['1 comment', '7 comments'],
  ['Sales on Monday, 3 May 2026', 'Sales on Friday, 12 June 2027'],
  ['Updated 09:15 am', 'Updated 11:40 pm'],
  ['Commit 3fa9c01', 'Commit 77be2d4'],
])('%p and %p are one name', (...names) => expect(new Set(names.map(steadyName)).size).toBe(1));

test.each([
  ['orders.page-title', true],
  ['Admin.Orders.title', true],
  ['index.html', false],
  ['shop.example.com', false],
])('a heading that has become %p is gone: %p', (name, isGone) => {
  const [known, current] = ['Orders', name].map((text) => [part('heading', text, { place: 'main h1' })]);
  expect(goneParts(known, current)).toEqual(isGone ? known : []);
});

test('a heading with other words in its place is new data, and a different button is not', () => {
  const at = { place: 'main div' };
  const known = [part('heading', 'Hello Ada', at), part('button', 'Export', at), part('button', 'Save', at)];
  const current = [part('heading', 'Hi Bo', at), part('button', 'Print', at), part('button', 'Save draft', at)];
  expect(ids(goneParts(known, current))).toEqual(['button "Export"']);
  expect(ids(learn(known, current, current))).toEqual(ids([...current, known[1]]));
});

test('what went with its form is one loss', () => {
  const gone = [part('field', 'Email', { within: ['main content', 'form "Invite"'] }), part('form', 'Invite')];
  expect(ids([...losses(gone).keys()])).toEqual(['form "Invite"']);
});
