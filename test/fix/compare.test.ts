import { expect, test } from 'bun:test';
import { findRegressions, nextBaseline } from '../../src/fix/proof/compare.ts';
import { countLoadsShowing, errorOfOutage, whatHidesFault, whyNotFixed } from '../../src/fix/proof/item-status.ts';
import { errorsOnlyWithPatch, otherItemsFixed } from '../../src/fix/proof/repeated-loads.ts';
import { findingId } from '../../src/results/finding-id.ts';
import { observe } from '../../src/results/observation.ts';

const failure = (message, more = {}) => ({ check: 'uncaughtErrors', kind: 'script', message, key: message, ...more });
const THROWS = failure('It throws');
const GOAL = { kind: 'finding', id: findingId(THROWS.key), routes: ['/orders'] };
const part = (text) => ({ kind: text.split(' ')[0], name: text.replace(/^\w+ ?/, '') });

function job(name, given = {}) {
  const {
    failures = [],
    parts = [],
    lines = [],
    requests = [],
    rowCount = 0,
    isError = false,
    load = 0,
    ...more
  } = given;
  const status = failures.length > 0 ? 'failed' : 'passed';
  const page = { parts: parts.map(part), allParts: parts.map(part), lines, data: [], rowCount, requests, isError };
  const result = { status, failures, errors: failures.map(({ message }) => message), ...more };
  const planned = { id: name, subject: { kind: 'route', name }, section: 'main', role: '' };
  return { ...observe(planned, result), label: name, load, dismissed: [], page };
}
const harm = (before, after, goal = GOAL) =>
  findRegressions(goal, before, after).map(({ text, effect }) => (effect === 'flag' ? `Flag: ${text}` : text));
const faultsOn = (name, seen) => seen.find((one) => one.name === name).faults.map(({ message }) => message);

test('a fault counts as gone only on a job that ran all its checks at its first attempt', () => {
  const unmet = (result) => whyNotFixed(GOAL, [job('/orders', result)]).map(({ text }) => text);
  expect(unmet({ failures: [failure('Something else')] })).toEqual([]);
  expect(unmet({ failures: [THROWS] })).toEqual(['/orders still shows: It throws']);
  expect(unmet({ status: 'skipped', errors: ['It leads to /.'] })).toEqual([
    '/orders could not be checked: It leads to /.',
  ]);
  expect(unmet({ incomplete: true, errors: ['HTTP 404'] })).toEqual([
    '/orders could not be checked to the end: HTTP 404',
  ]);
  expect(unmet({ flaky: true, firstError: 'It throws' })).toEqual([
    expect.stringContaining('only when it was retried'),
  ]);
  expect(whyNotFixed(GOAL, [job('/')])).toMatchObject([{ text: '/orders was not swept.' }]);
});

test("a flow's fault is certain only if the flow shows no error that it did not have before", () => {
  const goal = { kind: 'flow', id: 'hours', routes: ['hours'] };
  const [step, later] = ['No button', 'No text'].map((message) => failure(message, { check: 'flow' }));
  const before = [job('hours', { failures: [step] })];
  const certainty = (...failures) =>
    whyNotFixed(goal, [job('hours', { failures })], before).map(({ effect }) => effect === 'refuse');
  expect(certainty(step)).toEqual([true]);
  expect(certainty(later)).toEqual([false]);
  expect(certainty(step, failure('GET /rates answered 503'))).toEqual([false, false]);
});

test('a step that failed before, and shows another value with the patch, is flagged', () => {
  const step = (message) => failure(message, { check: 'flow', key: 'The total', seen: message });
  const showing = (message) => [job('pay', { failures: [step(message)] })];
  expect(harm(showing('27.00'), showing('27.00'))).toEqual([]);
  expect(harm(showing('27.00'), showing('No order'))).toEqual(['Flag: pay now fails in another way: No order']);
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
  const before = [job('/orders', { failures: [THROWS, old] }), job('/', { failures: [shared] })];
  const next = (route, result, doubted = [route]) =>
    faultsOn(route, nextBaseline(before, [job(route, result)], doubted, [GOAL]));
  expect(next('/orders', { failures: [old, outage] })).toEqual([old.message]);
  expect(next('/orders', { failures: [old, outage] }, [])).toEqual([old.message, outage.message]);
  expect(next('/orders', { failures: [shared, old, outage] })).toEqual([old.message]);
  // An outage hides findings too.
  for (const result of [{ failures: [outage] }, {}]) {
    expect(next('/orders', result)).toEqual([old.message]);
    expect(next('/', result)).toEqual([shared.message]);
  }
});

test('what a fixed crash had hidden joins the next baseline, also on a job in doubt', () => {
  const [shared, warning] = [failure('A fault of the layout'), failure('No label', { severity: 'warning' })];
  const before = [job('/orders', { failures: [THROWS], incomplete: true }), job('/', { failures: [shared] })];
  const after = [job('/orders', { failures: [shared, warning, failure('HTTP 503')] })];
  expect(faultsOn('/orders', nextBaseline(before, after, ['/orders'], [GOAL]))).toEqual([
    shared.message,
    warning.message,
  ]);
});

test.each([[[THROWS]], [[]]])(
  'a page in doubt has to keep what an outage hid, and what the patch added',
  (failures) => {
    const before = [job('/orders', { failures, parts: ['table Prices'] })];
    const next = nextBaseline(before, [job('/orders', { parts: ['form Search'] })], ['/orders'], [GOAL]);
    expect(harm(next, [job('/orders', { parts: ['table Prices', 'form Search'] })])).toEqual([]);
    expect(harm(next, [job('/orders')])).toEqual([
      '/orders has lost a part. The form "Search" is gone.',
      '/orders has lost a part. The table "Prices" is gone.',
    ]);
  },
);

test('a job in doubt does not make the next patch keep the broken text that was fixed', () => {
  const broken = failure('The page shows "Hello undefined"', { check: 'looksBroken', quote: 'Hello undefined' });
  const before = [job('/orders', { failures: [broken, THROWS], parts: ['heading Hello undefined', 'form Search'] })];
  const after = [job('/orders', { failures: [THROWS], parts: ['form Search'] })];
  const next = nextBaseline(before, after, ['/orders'], [{ ...GOAL, id: findingId(broken.key) }]);
  expect(harm(next, [job('/orders', { parts: ['form Search'] })])).toEqual([]);
  expect(harm(next, [job('/orders', { failures: [broken] })])).toEqual([
    '/orders now shows: The page shows "Hello undefined"',
    '/orders has lost a part. The form "Search" is gone.',
  ]);
});

test('an empty state may give way to rows, and nothing else may', () => {
  const empty = { parts: ['heading No transactions', 'form Search'], lines: ['No transactions'] };
  const filled = { parts: ['form Search'], rowCount: 3 };
  const before = (more) => [job('/orders', { failures: [THROWS], ...empty, ...more })];
  const lost = (name) => `/orders has lost a part. The ${name} is gone.`;
  expect(harm(before(), [job('/orders', filled)])).toEqual([]);
  // The page itself answers 500, and a healthy page has the same empty state.
  expect(harm([...before({ httpStatus: 500 }), job('/new', empty)], [job('/orders', filled)])).toEqual([]);

  expect(harm(before(), [job('/orders', { ...filled, rowCount: 0 })])).toContain(lost('heading "No transactions"'));
  expect(harm(before(), [job('/orders', { ...filled, parts: [] })])).toEqual([lost('form "Search"')]);
  expect(harm([job('/', empty)], [job('/', filled)])).toEqual([
    '/ has lost a part. The heading "No transactions" is gone.',
  ]);
  const withButton = { parts: ['button Export'], lines: [] };
  expect(harm(before(withButton), [job('/orders', filled)])).toEqual([lost('button "Export"')]);
});

test('what may be an empty state is flagged, and does not refuse the patch', () => {
  const after = [job('/orders', { rowCount: 3 })];
  expect(harm([job('/orders', { failures: [THROWS], parts: ['heading Keine Umsätze'] })], after)).toEqual([
    'Flag: /orders has lost a part. The heading "Keine Umsätze" is gone.',
  ]);
  expect(
    harm([job('/orders', { failures: [THROWS], parts: ['button Add one'], lines: ['Nothing here'] })], after),
  ).toEqual(['Flag: /orders has lost a part. The button "Add one" is gone.']);
});

test('a fix of a difference may replace an empty state or drop rows, but not lose a part', () => {
  const goal = { ...GOAL, isDifference: true };
  const orders = (given) => [job('/orders', given)];
  expect(harm(orders({ parts: ['heading No orders'] }), orders({ rowCount: 3 }), goal)).toEqual([]);
  expect(harm(orders({ rowCount: 4 }), orders({ rowCount: 3 }), goal)).toEqual([]);
  expect(harm(orders({ parts: ['button Pay'] }), orders(), goal)).toEqual([expect.stringMatching(/^.orders has lost/)]);
});

test('a page that shows fewer rows is flagged', () => {
  expect(harm([job('/orders', { failures: [THROWS], rowCount: 4 })], [job('/orders', { rowCount: 3 })])).toEqual([
    'Flag: /orders has fewer rows: 3 instead of 4.',
  ]);
});

test('loads are counted by whether they show the fault, and a page that is down does not count as cured', () => {
  const loads = (...results) => results.map((result, load) => job('/orders', { ...result, load }));
  const [shows, isDown] = [{ failures: [THROWS] }, { failures: [failure('HTTP 404')], incomplete: true }];
  expect(countLoadsShowing(GOAL, loads(shows, {}, shows, isDown))).toBe(2);
  expect(whyNotFixed(GOAL, loads({}, {}, shows))).toMatchObject([{ effect: 'refuse' }]);
  expect(whatHidesFault(GOAL, loads(isDown, isDown))).toContain('HTTP 404');
  expect(whatHidesFault(GOAL, loads({ flaky: true }))).toBeUndefined();
  expect([whatHidesFault(GOAL, loads({}, {})), whatHidesFault(GOAL, loads(shows, isDown))]).toEqual([
    undefined,
    undefined,
  ]);
});

const STEP = failure('No button', { check: 'flow' });
const LATER_STEP = failure('No text', { check: 'flow' });
const REQUEST = failure('GET /rates answered 503', { check: 'failedRequests' });

// biome-ignore format: one case a row
test.each([
  ['a request that fails with and without the patch', 'flow', [REQUEST], [STEP, REQUEST], REQUEST],
  ['an exception with and without the patch, though the criteria pass', 'issue', [THROWS], [STEP, THROWS], THROWS],
  ['a failed request beside criteria that fail', 'issue', [LATER_STEP, REQUEST], [STEP, REQUEST], REQUEST],
  ['not a failed request beside criteria that pass', 'issue', [REQUEST], [STEP, REQUEST], undefined],
  ['not an error that only the patch has', 'flow', [REQUEST], [STEP], undefined],
  ['not a failed step', 'flow', [LATER_STEP], [LATER_STEP], undefined],
])('an outage keeps a flow from being judged: %s', (_, kind, withPatch, withoutPatch, expected) => {
  const seen = (failures) => [job('hours', { failures })];
  const sweeps = { baseline: seen([STEP]), withPatch: seen(withPatch), withoutPatch: seen(withoutPatch) };
  expect(errorOfOutage({ kind, id: 'hours', routes: ['hours'] }, sweeps)?.message).toBe(expected?.message);
});

test('another item is fixed only if it never shows with the patch, and comes back on every load without', () => {
  const item = { ...GOAL, status: 'pending' };
  const loads = (...shows) => shows.map((isShown, load) => job('/orders', { failures: isShown ? [THROWS] : [], load }));
  const fixed = (withPatch, seen) =>
    otherItemsFixed([item], { baseline: loads(1), withPatch: [withPatch], withoutPatch: [{ loads: 5, seen }] });
  expect(fixed(loads(0, 0, 0, 0, 0), loads(1, 1, 1, 1, 1))).toEqual([item]);
  expect(fixed(loads(0, 0, 0, 0, 0), loads(1, 0, 1, 1, 1))).toEqual([]);
  expect(fixed(loads(0, 0, 1, 0, 0), loads(1, 1, 1, 1, 1))).toEqual([]);
});

test('an error that shows only on the repeated loads with the patch is flagged, and refuses it if that is no chance', () => {
  const reworded = failure('It breaks');
  const round = (length, shown) =>
    Array.from({ length }, (_, load) => job('/orders', { failures: load < shown ? [reworded] : [], load }));
  const effects = (rounds, seen) => {
    const withoutPatch = [{ loads: seen.length, seen }];
    const sweeps = { baseline: round(1, 0), withPatch: [round(1, 0), ...rounds], withoutPatch };
    return errorsOnlyWithPatch(GOAL, sweeps).map(({ effect }) => effect);
  };
  expect(effects([round(5, 2), round(25, 12)], round(30, 0))).toEqual(['refuse']);
  expect(effects([round(5, 1), round(25, 2)], round(30, 0))).toEqual(['flag']);
  expect(effects([round(5, 5)], round(5, 0))).toEqual(['flag']);
  expect(effects([round(5, 2), round(25, 12)], round(30, 1))).toEqual([]);
});
