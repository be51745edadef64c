import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { digestOf as digestOfSummary } from '../../src/report/sweep-digest.ts';
import { findingId } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { fromSummaryJson, toSummaryJson } from '../../src/results/summary-json.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { upgradeEvent } from '../../src/state/migrations.ts';
import { printable } from '../../src/system/text.ts';
import { pastSweepOf } from '../report/flow-journal.ts';
import { forAll } from '../rig/properties.ts';

const result = (status, more = {}) => ({
  ...{ status, passCount: Number(status === 'passed'), failCount: Number(status === 'failed') },
  ...{ errors: status === 'passed' ? [] : ['HTTP 500'], attempts: 1, durationMs: 100, finishedAt: 0, ...more },
});
const failing = (...errors) => result('failed', { errors, failCount: errors.length });

/** `runs` are [route, result or nothing, role]; `history` is each earlier sweep's results, newest first. */
function summaryOf(runs, history = [], dismissals = [], appUrl = 'http://app.test') {
  const jobs = runs.map(([route, result, role = ''], id) => ({
    id: `${id}`,
    route,
    section: role || 'main',
    role,
    device: result?.device,
  }));
  const events = [
    { type: 'sweep-started', appUrl: 'http://app.test', driver: 'direct' },
    { type: 'planned', jobs },
    ...runs.flatMap(([route, result], id) =>
      result ? upgradeEvent({ type: 'job-finished', job: `${id}`, route, result }) : [],
    ),
  ];
  const sweep = foldEvents(events.map((event) => ({ ...event, sweep: 'now', at: 0 })));
  const pastSweeps = history.map((results, sweep) => pastSweepOf(results, { sweep, appUrl }));
  return toSummaryJson(summarize(sweep, { history: pastSweeps, dismissals }));
}
const digestOf = (json) => digestOfSummary(fromSummaryJson(json));

test.each([
  ['failed', [], ['newlyFailing']],
  ['failed', ['passed'], ['newlyFailing']],
  ['failed', ['skipped', 'failed'], ['stillFailing']],
  ['passed', ['skipped', 'failed'], ['fixed']],
  ['skipped', ['failed'], ['notChecked', 'newlySkipped']],
  ['skipped', ['skipped'], ['notChecked']],
  [undefined, ['failed'], ['notChecked']],
  ['passed', ['failed', 'passed'], ['fixed']],
  ['passed', ['failed', 'passed', 'failed'], ['fixed', 'flaky']],
])('%p after %j is %j', (now, before, expected) => {
  const { changes } = summaryOf(
    [['/', now && result(now)]],
    before.map((status) => ({ '/': result(status) })),
  );
  expect(Object.keys(changes).filter((change) => changes[change].length > 0)).toEqual(expected);
});

test('a route is not slower for being swept in another browser', () => {
  const past = [{ '/': result('passed', { durationMs: 1000, browser: 'chrome', findings: [] }) }];
  const slower = (browser) =>
    summaryOf([['/', result('passed', { durationMs: 5000, browser })]], past).changes.slower.length;
  expect([slower('chrome'), slower('firefox')]).toEqual([1, 0]);
});

test('a route is slower at twice its usual time, and a second more', () => {
  const slower = (usual, durationMs) =>
    summaryOf([['/', result('passed', { durationMs })]], [{ '/': result('passed', { durationMs: usual }) }]).changes
      .slower.length;
  expect([slower(1000, 2500), slower(100, 900), slower(5000, 8000)]).toEqual([1, 0, 0]);
});

test('a route passes only when each of its jobs has, and the counts add up', () =>
  forAll(
    fc.array(fc.tuple(fc.constantFrom('/a', '/b', '/c'), fc.constantFrom('passed', 'failed', 'skipped', undefined))),
    (runs) => {
      const summary = summaryOf(runs.map(([route, status]) => [route, status && result(status)]));
      for (const [route, own] of Map.groupBy(runs, ([route]) => route)) {
        expect(summary.results[route]?.status === 'passed').toBe(own.every(([, status]) => status === 'passed'));
      }
      const { routesPassed, routesFailed, routesSkipped, routesPending, totalRoutes } = summary;
      expect(routesPassed + routesFailed + routesSkipped + routesPending).toBe(totalRoutes);
    },
  ));

test.each([
  [{ admin: 'passed', viewer: 'failed' }, '/users, as viewer —'],
  [{ admin: 'failed', viewer: 'failed' }, '/users, as admin, viewer —'],
  [{ '': 'failed', viewer: 'failed' }, '/users —'],
  [{ viewer: 'failed', '': 'failed' }, '/users —'],
])('a finding names the roles that met it: %j', (statuses, start) => {
  const summary = summaryOf(Object.entries(statuses).map(([role, status]) => ['/users', result(status), role]));
  expect(digestOf(summary).sections[0].lines).toEqual([`${start} HTTP 500 [${findingId('HTTP 500')}]`]);
});

test('new findings come first and known ones last; a route is known only if all its faults are', () => {
  const { findings, results } = summaryOf(
    [
      ['/known', failing('Known')],
      ['/both', failing('Known', 'Old')],
      ['/new', failing('New')],
    ],
    [{ '/both': failing('Old') }],
    [{ id: findingId('Known'), reason: 'Later.' }],
  );
  expect(findings.map(({ message, routes }) => [message, routes.length])).toEqual([
    ['New', 1],
    ['Old', 1],
    ['Known', 2],
  ]);
  expect(results['/known']).toMatchObject({ status: 'failed', known: true });
  expect(results['/both'].known).toBeUndefined();
});

test('ids, times and ports do not split a finding', () =>
  forAll(
    fc.uuid(),
    fc.nat(),
    fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
    (uuid, number, date) => {
      const message = (...parts) =>
        `Order ${parts[0]} of user ${parts[1]} failed at ${parts[2]} on http://localhost:${parts[1]}/api`;
      expect(findingId(message(uuid, number, date.toISOString()))).toBe(findingId(message(7, 8, '2026-01-01')));
    },
  ));

test.each([
  ['HTTP 404', 'HTTP 500'],
  ['Request failed: GET /api/a answered 500', 'Request failed: GET /api/b answered 500'],
  ['GET /api/oauth2v1/token failed', 'GET /api/base64decode/token failed'],
  ['Element not found: h1', 'Element not found: h2'],
  ['Element not found: #step1form', 'Element not found: #oauth2btn'],
])('%s and %s are two findings', (one, other) => {
  expect(findingId(one)).not.toBe(findingId(other));
});

test('the ids that teams commit stay as they are', () => {
  expect(['HTTP 500', 'Request failed: GET /api/users/17 answered 404'].map(findingId)).toEqual([
    '509cf713',
    '079e32df',
  ]);
});

test('no text keeps a character that a terminal would act on', () =>
  forAll(
    fc.string({ unit: fc.oneof(fc.constantFrom('\x1b', '[31m', '\0', '\r', '\u202e', '\ud800', '\x9b'), fc.string()) }),
    (text) => {
      expect(printable(text)).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cs}\u202e]/u);
    },
  ));

test("a bundle's hash does not split a finding", () => {
  expect(findingId('GET /index-BxQzKwPa.js failed')).toBe(findingId('GET /index-D4f_9x-Q.js failed'));
});

test('a dismissal excuses only the routes that it names', () => {
  const known = [{ id: findingId('HTTP 500'), reason: 'Later.', routes: ['/legacy'] }];
  const { results, findings } = summaryOf(
    [
      ['/legacy', result('failed')],
      ['/', result('failed')],
    ],
    [],
    known,
  );
  expect([results['/legacy'].known, results['/'].known, findings[0].known]).toEqual([true, undefined, undefined]);
  expect(findings[0]).toMatchObject({ isNew: true, newOn: ['/'], knownOn: { reason: 'Later.', routes: ['/legacy'] } });
});

test("another address's failures are not fixed by this one's passes", () => {
  const { changes, comparedWith } = summaryOf(
    [['/', result('passed')]],
    [{ '/': result('failed') }],
    [],
    'http://other.test',
  );
  expect([changes.fixed, comparedWith]).toEqual([[], 'nothing']);
});

test('a failure that spreads to another device is new', () => {
  const on = (device, status) => result(status, { device, section: 'main' });
  const before = [{ '/': { status: 'failed', runs: [on('phone', 'failed'), on('desktop', 'passed')] } }];
  const newlyFailing = (desktop) =>
    summaryOf(
      [
        ['/', on('phone', 'failed')],
        ['/', on('desktop', desktop)],
      ],
      before,
    ).changes.newlyFailing;
  expect([newlyFailing('passed'), newlyFailing('failed')]).toEqual([[], ['/']]);
});

/** The summary of the last of these sweeps of one route, each compared with those before it. */
function after(...sweeps) {
  const history = [];
  for (const results of sweeps.slice(0, -1))
    history.unshift(
      summaryOf(
        [results].flat().map((one) => ['/', one]),
        history,
      ).results,
    );
  return summaryOf(
    [sweeps.at(-1)].flat().map((one) => ['/', one]),
    history,
  );
}
const messages = (findings) => findings.map(({ message }) => message);

test('a new fault on a failing route is new, and one that is gone is fixed', () => {
  const { changes, findings, fixedFindings } = after(failing('Old', 'Gone'), failing('Old', 'Fresh'));
  expect([
    changes.newlyFailing,
    findings.map(({ message, isNew }) => [message, isNew]),
    messages(fixedFindings),
  ]).toEqual([
    ['/'],
    [
      ['Fresh', true],
      ['Old', false],
    ],
    ['Gone'],
  ]);
});

test('a fault behind an error page is not checked, and is not new when it shows again', () => {
  const errorPage = result('failed', { incomplete: true });
  expect(after(failing('Old'), errorPage)).toMatchObject({
    fixedFindings: [],
    uncheckedFindings: [{ message: 'Old' }],
  });
  expect(after(failing('Old'), errorPage, failing('Old')).changes.newlyFailing).toEqual([]);
});

test('a fault of the phone is not fixed by a pass on the desktop', () => {
  const { changes, uncheckedFindings } = after({ ...failing('Menu'), device: 'phone' }, result('passed'));
  expect([changes.fixed, changes.notChecked, messages(uncheckedFindings)]).toEqual([[], ['/'], ['Menu']]);
});

test('a warning fails nothing, and each finding has its own date', () => {
  const warning = { check: 'extension', kind: 'assertion', message: 'Hm', key: 'Hm', severity: 'warning' };
  const warned = after(result('passed', { failures: [warning] }));
  expect([warned.changes.newlyFailing, digestOf(warned).headline]).toEqual([[], 'The route passed, 1 warning']);
  const past = { status: 'failed', errors: ['Old'], failingSince: '2026-01-01T00:00:00.000Z' };
  const { findings } = summaryOf([['/', failing('Old', 'Fresh')]], [{ '/': past }]);
  expect(findings.map(({ since }) => since.slice(0, 4))).toEqual(['1970', '2026']);
});

test('the headline counts jobs where a route has several', () => {
  expect(digestOf(after([result('passed', { device: 'phone' }), undefined])).headline).toBe(
    '1 pending, 1 of 2 jobs passed',
  );
});

test('a skip fixes no finding', () => {
  expect(after(failing('Old'), result('skipped'))).toMatchObject({
    fixedFindings: [],
    uncheckedFindings: [{ message: 'Old' }],
  });
});

test('failures that were not kept are never known, and more of them is a change', () => {
  const texts = [...'abcdefghijklmnopqrst'].map((letter) => `Fault ${letter}`);
  const flood = (failCount) => ({ ...failing(...texts), failCount });
  const dismissals = texts.map((text) => ({ id: findingId(text), reason: 'Later.' }));
  expect([20, 21].map((count) => summaryOf([['/', flood(count)]], [], dismissals).results['/'].known)).toEqual([
    true,
    undefined,
  ]);
  expect([25, 26].map((count) => after(flood(25), flood(count)).changes.newlyFailing)).toEqual([[], ['/']]);
});

test('a finding whose check was turned off is not fixed, and is then forgotten', () => {
  const failure = { check: 'consoleErrors', kind: 'script', message: 'Console error: x', key: 'x' };
  const first = summaryOf([['/', result('failed', { failures: [failure] })]]);
  const after = (pageChecks, before) => summaryOf([['/', result('passed', { pageChecks })]], [before.results]);
  const counts = ({ fixedFindings, uncheckedFindings }) => [fixedFindings.length, uncheckedFindings.length];
  expect(counts(after(['consoleErrors'], first))).toEqual([1, 0]);
  expect(counts(after(['status'], first))).toEqual([0, 1]);
  expect(counts(after(['status'], after(['status'], first)))).toEqual([0, 0]);
});

test('a job is newly skipped although another job of its route failed or was skipped before', () => {
  const sweepOf = (ofViewer, history) =>
    summaryOf(
      [
        ['/', result('failed'), 'admin'],
        ['/', result(ofViewer), 'viewer'],
      ],
      history,
    );
  const skipped = sweepOf('skipped', [sweepOf('passed').results]);
  expect(skipped.results['/'].runs.map(({ isNewlySkipped }) => isNewlySkipped)).toEqual([undefined, true]);
  expect(sweepOf('skipped', [skipped.results]).changes.newlySkipped).toEqual([]);
});
