import { expect, test } from 'bun:test';
import { harmDone, whyUnmet } from '../../src/fix/proof/compare.ts';
import { nextBaseline } from '../../src/fix/proof/next-baseline.ts';
import { findingId } from '../../src/results/finding-id.ts';

const failure = (message, more = {}) => ({ check: 'uncaughtErrors', kind: 'script', message, key: message, ...more });
const THROWS = failure('It throws');
const GOAL = { kind: 'finding', id: findingId(THROWS.key), routes: ['/orders'] };
const part = (text) => ({ kind: text.split(' ')[0], name: text.replace(/^\w+ ?/, '') });

function job(route, { failures = [], parts = [], lines = [], requests = [], isError = false, ...result } = {}) {
  const status = failures.length > 0 ? 'failed' : 'passed';
  const page = { parts: parts.map(part), allParts: parts.map(part), lines, requests, isError };
  const errors = failures.map(({ message }) => message);
  return [route, { route, label: route, dismissed: [], page, result: { status, failures, errors, ...result } }];
}
const seen = (...jobs) => new Map(jobs);
const harm = (before, after, goal = GOAL) =>
  harmDone(goal, seen(...before), seen(...after)).map(({ text, mayBeMeant }) => (mayBeMeant ? `Flag: ${text}` : text));

test('a fault counts as gone only on a job that ran all its checks at its first attempt', () => {
  const unmet = (result) => whyUnmet(GOAL, seen(job('/orders', result))).map(({ text }) => text);
  expect(unmet({ failures: [failure('Something else')] })).toEqual([]);
  expect(unmet({ failures: [THROWS] })).toEqual(['/orders still shows: It throws']);
  expect(unmet({ status: 'skipped', errors: ['It leads to /.'] })).toEqual([
    '/orders could not be checked: It leads to /.',
  ]);
  expect(unmet({ incomplete: true, errors: ['HTTP 404'] })).toEqual([
    '/orders could not be checked to the end: HTTP 404',
  ]);
  expect(unmet({ flaky: true, firstError: 'It throws' })).toEqual([expect.stringContaining('only on a later try')]);
  expect(whyUnmet(GOAL, seen(job('/')))).toMatchObject([{ text: '/orders was not swept.' }]);
});

test("a flow's fault is certain only if the flow shows no error that it did not have before", () => {
  const goal = { kind: 'flow', id: 'hours', routes: ['hours'] };
  const [step, later] = ['No button', 'No text'].map((message) => failure(message, { check: 'flow' }));
  const before = seen(job('hours', { failures: [step] }));
  const certainty = (...failures) =>
    whyUnmet(goal, seen(job('hours', { failures })), before).map(({ isCertain }) => isCertain);
  expect(certainty(step)).toEqual([true]);
  expect(certainty(later)).toEqual([false]);
  expect(certainty(step, failure('GET /rates answered 503'))).toEqual([false, false]);
});

test('the same fault on another route, a reworded fault and a new skip are harm, and an old fault is not', () => {
  const old = failure('An old fault');
  const before = [job('/orders', { failures: [THROWS, old] }), job('/'), job('/help')];
  const after = [
    job('/orders', { failures: [failure('It breaks'), old] }),
    job('/', { failures: [THROWS] }),
    job('/help', { status: 'skipped', errors: ['It hangs.'] }),
  ];
  expect(harm(before, after)).toEqual([
    '/orders now shows: It breaks',
    '/ now shows: It throws',
    '/help can no longer be checked: It hangs.',
  ]);
});

test('a page keeps its parts, apart from the error and its button', () => {
  const parts = ['heading Orders', 'heading Something went wrong', 'button Try again', 'button Export'];
  const before = [job('/orders', { failures: [THROWS], parts })];
  expect(harm(before, [job('/orders', { parts: ['heading Orders', 'button Export'] })])).toEqual([]);
  expect(harm(before, [job('/orders', { parts: ['heading Orders'] })])).toEqual([
    '/orders has lost a part. The button "Export" is gone.',
  ]);
});

test('of an error page, only what other pages have too must stay, and what it hid is new only if no page had it', () => {
  const shared = failure('No font');
  const home = job('/', { failures: [shared], parts: ['navigation Shop'] });
  const parts = ['navigation Shop', 'heading Traceback', 'table Request'];
  const before = [home, job('/orders', { failures: [THROWS], parts, httpStatus: 500, incomplete: true })];
  expect(harm(before, [job('/orders', { failures: [shared], parts: ['navigation Shop'] })])).toEqual([]);
  expect(harm(before, [job('/orders', { failures: [failure('No rows')] })])).toEqual([
    '/orders now shows: No rows',
    '/orders has lost a part. The navigation "Shop" is gone.',
  ]);
});

test('lost text, and a changed screenshot where a change is expected, are left to the reader', () => {
  const visual = failure('It looks different', { check: 'visual' });
  const before = [job('/orders', { failures: [THROWS], lines: ['Orders', 'Total: 3'] }), job('/')];
  expect(harm(before, [job('/orders', { lines: ['Orders', 'Sum: 3'] })])).toEqual([]);
  expect(
    harm(before, [job('/orders', { failures: [visual], lines: ['Orders'] }), job('/', { failures: [visual] })]),
  ).toEqual([
    'Flag: /orders now shows: It looks different',
    'Flag: /orders no longer says "Total: 3".',
    '/ now shows: It looks different',
  ]);
});

test("another item's flow that gets further is left to the reader, and one that fails sooner is harm", () => {
  const failingAt = (step) => [
    job('hours', {
      incomplete: true,
      failures: [failure(`It fails at the ${['first', 'second', 'third'][step]}`, { check: 'flow' })],
      steps: [0, 1, 2].map((index) => ({ status: index === step ? 'failed' : 'passed' })),
    }),
  ];
  expect(harm(failingAt(1), failingAt(2))).toEqual(['Flag: hours now shows: It fails at the third']);
  expect(harm(failingAt(1), failingAt(0))).toEqual(['hours now shows: It fails at the first']);
});

test('a request that a page no longer makes is flagged, and one with another address is not', () => {
  const before = [job('/orders', { failures: [THROWS], requests: ['/api/stok'] })];
  expect(harm(before, [job('/orders', { requests: ['/api/stock'] })])).toEqual([]);
  expect(harm(before, [job('/orders')])).toEqual(['Flag: /orders no longer requests /api/stok.']);
});

test('a job in doubt gains no finding in the next baseline, and loses only those that are fixed', () => {
  const [old, shared, outage] = ['An old fault', 'A fault of the layout', 'HTTP 503'].map((text) => failure(text));
  const before = seen(job('/orders', { failures: [THROWS, old] }), job('/', { failures: [shared] }));
  const next = (route, result, doubted = [route]) =>
    nextBaseline(before, seen(job(route, result)), doubted, [GOAL]).get(route).result.failures;
  expect(next('/orders', { failures: [old, outage] })).toEqual([old]);
  expect(next('/orders', { failures: [old, outage] }, [])).toEqual([old, outage]);
  expect(next('/orders', { failures: [shared, old, outage] })).toEqual([old]);
  // An outage hides findings too.
  for (const result of [{ failures: [outage] }, {}]) {
    expect(next('/orders', result)).toEqual([old]);
    expect(next('/', result)).toEqual([shared]);
  }
});

test('what a fixed crash had hidden joins the next baseline, also on a job in doubt', () => {
  const [shared, warning] = [failure('A fault of the layout'), failure('No label', { severity: 'warning' })];
  const before = seen(job('/orders', { failures: [THROWS], incomplete: true }), job('/', { failures: [shared] }));
  const after = seen(job('/orders', { failures: [shared, warning, failure('HTTP 503')] }));
  expect(nextBaseline(before, after, ['/orders'], [GOAL]).get('/orders').result.failures).toEqual([shared, warning]);
});

test.each([[[THROWS]], [[]]])('a page in doubt has to keep what an outage hid, and what the try added', (failures) => {
  const before = seen(job('/orders', { failures, parts: ['table Prices'] }));
  const next = nextBaseline(before, seen(job('/orders', { parts: ['form Search'] })), ['/orders'], [GOAL]);
  expect(harm(next, [job('/orders', { parts: ['table Prices', 'form Search'] })])).toEqual([]);
  expect(harm(next, [job('/orders')])).toEqual([
    '/orders has lost a part. The form "Search" is gone.',
    '/orders has lost a part. The table "Prices" is gone.',
  ]);
});

test('a job in doubt does not make the next try keep the broken text that was fixed', () => {
  const broken = failure('The page shows "Hello undefined"', { check: 'looksBroken' });
  const before = seen(
    job('/orders', { failures: [broken, THROWS], parts: ['heading Hello undefined', 'form Search'] }),
  );
  const after = seen(job('/orders', { failures: [THROWS], parts: ['form Search'] }));
  const next = nextBaseline(before, after, ['/orders'], [{ ...GOAL, id: findingId(broken.key) }]);
  expect(harm(next, [job('/orders', { parts: ['form Search'] })])).toEqual([]);
  expect(harm(next, [job('/orders', { failures: [broken] })])).toEqual([
    '/orders now shows: The page shows "Hello undefined"',
    '/orders has lost a part. The form "Search" is gone.',
  ]);
});
