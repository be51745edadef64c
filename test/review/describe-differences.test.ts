import { expect, test } from 'bun:test';
import { Causes } from '../../src/compare/causes.ts';
import { describe } from '../../src/compare/judge/describe.ts';
import { findingId } from '../../src/results/finding-id.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { describeDifferences } from '../../src/review/intent/describe-differences.ts';
import { sightingOf, withSightings } from '../../src/review/intent/sightings.ts';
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

function describedWith(fields: object) {
  const failures = [{ check: 'compare', kind: 'assertion', message: 'the total differs', key: 'total', ...fields }];
  const sweep = foldEvents(journalOf({ '/orders': passed({ status: 'failed', failCount: 1, failures }) }));
  const { described, leftOut } = describeDifferences(sweep, []);
  return { text: described.get(findingId('total')), leftOut };
}

test.each([4, 5, 8])('a difference is not offered to claude if its %d values may be only the first ones', (length) => {
  const changes = Array.from({ length }, (_, index) => ({ before: `${index}`, after: '0' }));
  expect(describedWith({ difference: { steps: [], changes } })).toEqual({
    text: undefined,
    leftOut: [findingId('total')],
  });
});

test('a long value is shown to its end', () => {
  const { text } = describedOn(1, () => ({ before: 'x'.repeat(600), after: 'wrong' }));
  expect(text).toContain('is "wrong"');
});

test("claude is shown a difference's other pages and steps in the same job, and what follows from an action", () => {
  const job = { subject: { kind: 'route', name: '/orders' } };
  const differs = (key: string, after: string) => ({ key, severity: 'error', message: key, changes: [{ after }] });
  const trialAt = (path: string, ...confirmed: object[]) => ({
    probe: { job, path: { base: path, head: path } },
    verdict: { confirmed, undecided: [] },
    ruledOut: new Set(),
  });
  const trials = [
    trialAt('/orders', differs('total', '12')),
    trialAt('/orders?page=2', differs('total', '-5'), differs('balance', '0')),
  ];
  const result = passed({ failures: [{ check: 'compare', key: 'total' }] });
  const { failures, incomplete } = withSightings(result, trials, new Causes(), (text) => text);
  expect(describedWith({ sightings: failures[0].sightings }).text).toMatch(/"12".*page=2.*"-5".*balance.*"0"/s);
  expect(incomplete).toBeUndefined();

  trials[0].verdict.undecided.push(differs('date', 'May'));
  expect(withSightings(result, trials, new Causes(), (text) => text).incomplete).toBe(true);
});

test.each([
  [30, 30],
  [300, 0],
])('of a cause with %d values, claude is shown %d', (length, count) => {
  const changes = Array.from({ length }, (_, index) => ({
    ...{ kind: 'number', severity: 'error', message: 'the total differs', place: 'total' },
    shown: { before: `${index}`, after: '0' },
  }));
  const difference = describe({ changes: changes.slice(1), effects: changes.slice(0, 1) }, '/orders');
  const { text = '' } = describedWith({ sightings: [sightingOf('the total differs', difference)] });
  expect(new Set(text.match(/Value: .*/g)).size).toBe(count);
});
