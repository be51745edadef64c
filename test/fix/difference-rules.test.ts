import { expect, test } from 'bun:test';
import { sightingsIn } from '../../src/fix/comparison/compared.ts';
import { sideEffectsIn, whatHidesDifference, whyStillDiffers } from '../../src/fix/comparison/difference-rules.ts';

const difference = (id, spot, before, after, more = {}) => ({
  ...{ id, spot, message: id, severity: 'error', topic: 'value', changes: [{ before, after }] },
  ...more,
});
const on = (path, differences = [], { section = 'main', ...more } = {}) => ({
  probe: { job: { section: 'main' }, section, path: { base: path, head: path } },
  ...{ route: path, steps: `Open ${path}`, isCompared: true, differences },
  suspected: differences.map(({ id }) => id),
  ...more,
});
const compared = (...probes) => ({ probes, skipped: [] });
const orders = (...differences) => compared(on('/orders', differences));
const ordersWith = (more) => compared(on('/orders', [], more));

const GOAL = { kind: 'finding', id: 'own', routes: ['/orders'], isDifference: true };
const LOWER = difference('own', 'total', '120', '100');
const BROKEN = difference('own', 'status', '200', '500', { topic: 'access' });
const OTHER = difference('other', 'count', '3', '4');
const WORDING = { severity: 'warning', topic: 'wording' };
const SKIPPED = { probes: [], skipped: [{ route: '/orders', why: 'No answer.' }] };

// biome-ignore format: one case a row
test.each([
  ['it is gone', [LOWER], orders(), []],
  ['another finding stays', [LOWER, OTHER], orders(OTHER), []],
  ['it stays', [LOWER], orders(LOWER), ['refuse']],
  ['it stays on another page', [LOWER], compared(on('/orders'), on('/sums', [LOWER])), ['refuse']],
  ['the value is wrong in another way', [LOWER], orders(difference('higher', 'total', '120', '140')), ['refuse']],
  ['the value is removed', [LOWER], orders(difference('gone', 'line', 'Total: 120', undefined, WORDING)), ['refuse']],
  ['the value is right, with a new label', [LOWER], orders(difference('label', 'line', 'Total: 120', 'Sum: 120', WORDING)), []],
  ['a longer number is another value', [LOWER], orders(difference('id', 'line', 'No. 1200', 'Number', WORDING)), []],
  ['a broken page is removed', [BROKEN], orders(difference('404', 'status', '200', '404', { topic: 'access' })), ['refuse']],
  ['a broken page had hidden a difference', [BROKEN], orders(OTHER), ['flag']],
  ['it shows on some loads', [LOWER], ordersWith({ suspected: ['own'] }), ['confirm']],
  ['its steps can no longer be done', [LOWER], ordersWith({ isCompared: false }), ['confirm']],
  ['both versions now fail alike', [LOWER], ordersWith({ baseFault: '/orders answers 503.' }), ['confirm']],
  ['its route is skipped', [LOWER], SKIPPED, ['confirm']],
])('with a patch for a difference, %s', (_, before, after, effects) => {
  expect(whyStillDiffers(GOAL, orders(...before), after).map(({ effect }) => effect)).toEqual(effects);
});

test('a fault of the base may hide a difference, unless the difference has shown despite it', () => {
  const baseFault = 'Request failed: /logo.png';
  expect(whatHidesDifference(GOAL, orders())).toBeUndefined();
  expect(whatHidesDifference(GOAL, ordersWith({ baseFault }))).toContain(baseFault);
  const earlier = compared(on('/orders', [LOWER], { baseFault }));
  expect(whatHidesDifference(GOAL, ordersWith({ baseFault }), earlier)).toBeUndefined();
});

const NOTHING = { differences: [], fixedPages: [], featurePages: [] };
const FILLED = difference('filled', 'total', 'NaN', '120');
const RAISED = difference('raised', 'total', '100', '120');
const OPENED = difference('opened', 'status', '403', '200', { topic: 'access' });

// biome-ignore format: one case a row
test.each([
  ['another page', { fixedPages: ['/stock'] }, orders(FILLED), ['filled']],
  ['wording', {}, orders({ ...FILLED, ...WORDING }), []],
  ['one cause on two pages', {}, compared(on('/a', [OTHER]), on('/b', [OTHER])), ['other']],
  ['what the fixed page now shows', { fixedPages: ['/orders'] }, orders(FILLED), []],
  ['the same for another record', { fixedPages: ['/orders/1'] }, compared(on('/orders/2', [FILLED])), []],
  ['a number that the fixed page had', { fixedPages: ['/orders'] }, orders(RAISED), ['raised']],
  ["a number on a feature's page", { featurePages: ['/orders'] }, orders(RAISED), []],
  ['the layout', { featurePages: ['/orders'] }, orders({ ...OTHER, isInLayout: true }), ['other']],
  ['access for another role', { featurePages: ['/orders'] }, compared(on('/orders', [OPENED], { section: 'guest' })), ['opened']],
  ['a difference that is undone, on any page', { differences: sightingsIn(orders(LOWER)) }, compared(on('/orders', [RAISED, OTHER]), on('/sums', [RAISED])), ['other']],
])('side effects: %s', (_, own, found, ids) => {
  expect(sideEffectsIn(found, { ...NOTHING, ...own })).toMatchObject(ids.map((key) => ({ key, effect: 'flag' })));
});

test('ten side effects are listed, and all are counted', () => {
  const found = orders(...Array.from({ length: 14 }, (_, index) => ({ ...OTHER, id: `${index}` })));
  expect(sideEffectsIn(found, NOTHING).slice(10)).toMatchObject([{ text: expect.stringContaining('14 ways') }]);
});
