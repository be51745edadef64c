import { expect, test } from 'bun:test';
import { stanceOf } from '../../src/review/blockers.ts';

const after = (status: string, errors = []) => ({ hasBlocked: true, results: { criteria: [{ status }], errors } });

test.each([
  ['block', true, after('not-met'), 'blocks'],
  ['pass', true, {}, 'clear'],
  ['incomplete', true, after('met'), 'clear'],
  ['incomplete', false, after('met'), 'undecided'],
  ['incomplete', true, after('not-met'), 'undecided'],
  ['incomplete', true, after('met', [{ id: 'a' }]), 'undecided'],
  ['incomplete', true, { ...after('met'), hasBlocked: false }, 'undecided'],
  ['incomplete', true, {}, 'undecided'],
])('%s, finished: %p, with %j stored: %s', (verdict, isFinished, last, stance) => {
  expect(stanceOf(verdict, isFinished, last)).toBe(stance);
});
