import { expect, test } from 'bun:test';
import { stanceOf } from '../../src/review/stance.ts';

test.each([
  ['block', { fixed: ['a'], stillOpen: [] }, 'blocks'],
  ['pass', undefined, 'clear'],
  ['incomplete', { fixed: ['a'], stillOpen: [] }, 'clear'],
  ['incomplete', { fixed: ['a'], stillOpen: ['b'] }, 'undecided'],
  ['incomplete', { fixed: [], stillOpen: [] }, 'undecided'],
  ['incomplete', undefined, 'undecided'],
])('%s, with %j since the last review: %s', (verdict, sinceLastReview, stance) => {
  expect(stanceOf({ verdict, sinceLastReview })).toBe(stance);
});
