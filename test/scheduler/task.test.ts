import { expect, test } from 'bun:test';
import { skipped } from '../../src/results/outcome.ts';
import { newTask, resultOf } from '../../src/scheduler/task.ts';

test('a timeout makes a route flaky, unless it was the start of an incident', () => {
  const timeout = skipped('timeout', 'The page did not load.');
  const incident = { kind: 'incident', cause: 'browser-down', detail: 'It does not answer.' };
  const pass = { kind: 'checked', checks: { passCount: 1, failCount: 0, failures: [] } };
  const flakyAfter = (...outcomes) =>
    resultOf({ ...newTask({ id: 'a', subject: { kind: 'route', name: '/' } }), outcomes }, pass).flaky;
  expect([flakyAfter(timeout), flakyAfter(timeout, incident)]).toEqual([true, undefined]);
});
