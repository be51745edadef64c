import { expect, test } from 'bun:test';
import { findingId } from '../../src/results/finding-id.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { describeDifferences } from '../../src/review/intent/describe-differences.ts';
import { journalOf, passed } from '../report/flow-journal.ts';

/** Describes one difference on `count` routes. `changeOn` gives its value on each. */
function describedOn(count: number, changeOn: (index: number) => object) {
  const results = Array.from({ length: count }, (_, index) => {
    const change = changeOn(index);
    const failure = { check: 'compare', kind: 'assertion', message: 'the total differs', key: 'total' };
    const failures = [{ ...failure, seen: change.after, difference: { steps: [], changes: [change] } }];
    return [`/orders/${index}`, passed({ status: 'failed', failCount: 1, failures })];
  });
  const { described, leftOut } = describeDifferences(foldEvents(journalOf(Object.fromEntries(results))), []);
  return { text: described.get(findingId('total')), leftOut };
}

test.each([
  ['its new values differ', (index) => ({ before: '10', after: `${index}.50` }), 50],
  ['only its old values differ', (index) => ({ before: `${index}.50`, after: '0' }), 50],
  ['its values are the same', () => ({ before: '10', after: '0' }), 1],
])('claude is shown every place and value of a difference when %s', (_, changeOn, values) => {
  const { text } = describedOn(50, changeOn);
  expect([new Set(text.match(/\/orders\/\d+/g)).size, new Set(text.match(/Value: .*/g)).size]).toEqual([50, values]);
});

test('a difference that is too long to show in full is not offered to claude', () => {
  const described = describedOn(150, (index) => ({ before: 'x'.repeat(400), after: `${index}` }));
  expect(described).toEqual({ text: undefined, leftOut: [findingId('total')] });
});
