import { expect, test } from 'bun:test';
import { diff } from '../../src/results/diff.ts';
import { withPlace } from '../../src/results/finding-id.ts';
import { observe } from '../../src/results/observation.ts';

const failure = (key, more) => ({ check: 'consoleErrors', kind: 'script', message: key, key, ...more });
const job = (name = '/', more = {}) => ({
  id: name,
  subject: { kind: 'route', name },
  section: 'main',
  role: '',
  ...more,
});
const result = (failures, more) => ({
  status: failures.length > 0 ? 'failed' : 'passed',
  failCount: failures.length,
  failures,
  ...more,
});
const BOOM = failure('boom');
const STATES = {
  clean: [observe(job(), result([]))],
  failing: [observe(job(), result([BOOM]))],
  'cut short': [observe(job(), result([], { incomplete: true }))],
  'not checking': [observe(job(), result([], { pageChecks: ['status'] }))],
  skipped: [observe(job(), result([], { status: 'skipped' }))],
  pending: [observe(job(), undefined)],
  missing: [],
};
const changes = (before, after) =>
  diff(before, after).flatMap(({ shown, gone }) => [...shown, ...gone].map(({ change }) => change));

test.each([
  ['clean', 'failing', 'added'],
  ['failing', 'failing', 'kept'],
  ['cut short', 'failing', 'revealed'],
  ['skipped', 'failing', 'revealed'],
  ['pending', 'failing', 'revealed'],
  ['missing', 'failing', 'revealed'],
  ['failing', 'clean', 'removed'],
  ['failing', 'cut short', 'unchecked'],
  ['failing', 'not checking', 'unchecked'],
  ['failing', 'skipped', 'unchecked'],
  ['failing', 'pending', 'unchecked'],
  ['failing', 'missing', 'unchecked'],
])('from a job that is %s to one that is %s, the fault is %s', (before, after, change) => {
  expect(changes(STATES[before], STATES[after])).toEqual([change]);
});

test('a fault that shows something else has changed, unless the earlier result does not say what it showed', () => {
  const showing = (seen) => [observe(job(), result([failure('total', { seen })]))];
  expect(['a', 'b', undefined].flatMap((seen) => changes(showing(seen), showing('a')))).toEqual([
    'kept',
    'changed',
    'kept',
  ]);
});

test('a job keeps its past when its section is renamed, and not on another device or route', () => {
  const from = (other, more) => changes(STATES.failing, [observe(other, result([BOOM], more))]);
  expect(from(job('/', { section: 'shop' }))).toEqual(['kept']);
  expect(from(job(), { device: 'phone' })).toEqual(['revealed', 'unchecked']);
  expect(from(job('/other'))).toEqual(['revealed', 'unchecked']);
});

test('a status is a finding of its route pattern, and an error is one finding on every route', () => {
  const status = failure('HTTP 500', { check: 'status', isGeneric: true });
  const idOn = (route, one) => observe(job(route), result([withPlace(one, route)])).faults[0].id;
  const routes = ['/orders/1', '/orders/27', '/users/1', '/app?module=users', '/app?module=orders'];
  const ids = routes.map((route) => idOn(route, status));
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 4]);
  expect(new Set(routes.map((route) => idOn(route, BOOM))).size).toBe(1);
  const unplaced = [observe(job(), result([status]))];
  expect(changes(unplaced, [observe(job(), result([withPlace(status, '/')]))])).toEqual(['kept']);
});
