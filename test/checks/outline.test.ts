import { expect, test } from 'bun:test';
import { outlineOf } from '../../src/checks/outline/outline-of.ts';
import { describeLoss, goneParts, learn, losses } from '../../src/results/outline.ts';
import RELEASED from './outlines-of-828041d.json';
import { CHANGES, pathOf, storedModels } from './pages.ts';

const models = storedModels();
const outlineAt = (change, side) => outlineOf(models[pathOf(change, side)], (text) => text);
const lossesAt = (change, side, known) =>
  [...losses(goneParts(known, outlineAt(change, side).all)).keys()].map(describeLoss).sort();

test.each(Object.entries(CHANGES))('%s', (change, [, , expected]) => {
  const { own } = outlineAt(change, 'before');
  expect(lossesAt(change, 'after', learn([], own, own))).toEqual(expected);
});

/** That release stored too little to decide these. */
const NEED_A_PASSING_SWEEP = [
  'a form is reworded',
  'a column is gone, and another is added elsewhere',
  'another button has taken its place',
  'a column with gaps is emptied',
  'a column has only dashes',
  'a column has only its icons',
  'a column of a grid is emptied',
];

test.each(Object.keys(RELEASED))('with the outline that 828041d stored: %s', (change) => {
  const expected = CHANGES[change][2];
  expect(lossesAt(change, 'before', RELEASED[change])).toEqual([]);
  if (!NEED_A_PASSING_SWEEP.includes(change)) expect(lossesAt(change, 'after', RELEASED[change])).toEqual(expected);

  const { own } = outlineAt(change, 'before');
  expect(lossesAt(change, 'after', learn(RELEASED[change], own, own))).toEqual(expected);
});

test('a secret in a name or an address is not stored', () => {
  const model = models[pathOf('another button has taken its place', 'before')];
  const { own } = outlineOf(model, (text) => text.replace(/export/i, '***'));
  expect(JSON.stringify(own)).not.toMatch(/export/i);
});
