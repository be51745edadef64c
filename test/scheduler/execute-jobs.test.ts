// The scheduler, with a driver that answers at once.
import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { outcomeOfError } from '../../src/drivers/direct/supervise.ts';
import { failureFromText } from '../../src/results/classify.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { numbered, serveApp } from '../rig/app.ts';
import { fakeDriver } from '../rig/fake-driver.ts';
import { Project } from '../rig/project.ts';

const request = (endpoint) => ({ api: 'api', endpoint, signature: endpoint });
const passes = (endpoint) => ({
  kind: 'audited',
  checks: { passCount: 1, failCount: 0, failures: [] },
  traffic: { working: endpoint ? [request(endpoint)] : [], failed: [] },
});
const fails = (endpoint, status) => ({
  kind: 'audited',
  checks: { passCount: 0, failCount: 1, failures: [failureFromText('Broken')] },
  traffic: { working: [], failed: [{ ...request(endpoint), status }] },
});

/** `play` gets each attempt's route, and how many attempts came before it. */
async function sweep(count, play, workers = 1) {
  await using app = serveApp();
  await using project = new Project();
  const tried = [];
  const openDriver = fakeDriver(({ job }) => ({ outcome: play(job.route, tried.push(job.route) - 1) }));
  const settings = { driver: 'direct', workers, delayAfterCrash: 0, devServer: false, projectDir: project.dir };
  const config = resolveConfig({ appUrl: app.url, routes: { main: numbered(count) }, ...settings });
  const { summary } = await runSweep(config, { openDriver });
  return { ...summary, tried, causes: summary.incidents.map(({ cause }) => cause) };
}

test('an outage that ends just before the probe fails nothing', async () => {
  const { routesPassed, tried } = await sweep(2, (_, before) => (before === 1 ? fails('/a', 500) : passes('/a')));
  expect([routesPassed, tried]).toEqual([2, ['/p1', '/p2', '/p1', '/p2']]);
});

test('one probe that has broken by itself makes no outage', async () => {
  const { routesFailed, causes } = await sweep(3, (route, before) =>
    before < 2 || route === '/p1' ? passes('/a') : fails('/a', 404),
  );
  expect([routesFailed, causes]).toEqual([1, []]);
});

test('a request that is known to fail is not checked again on each route', async () => {
  const { routesFailed, tried } = await sweep(30, (route) => (route === '/p1' ? passes('/a') : fails('/b', 404)));
  expect([routesFailed, tried.length]).toEqual([29, 32]);
});

test('an API where nothing works is a failure with 500, and an outage with 503', async () => {
  const withStatus = (status) =>
    sweep(2, (route, before) => (route === '/p1' && before < 6 ? fails('/a', status) : passes()));
  expect(await withStatus(500)).toMatchObject({ routesFailed: 1, causes: [] });
  expect(await withStatus(503)).toMatchObject({ routesFailed: 0, causes: ['backend-down'] });
});

test('what failed beside an incident is tried again', async () => {
  const crash = { kind: 'incident', cause: 'browser-down', detail: 'It died.' };
  const collateral = { ...fails('/a', 0), traffic: undefined };
  const { routesPassed, causes } = await sweep(
    3,
    (_, before) => [crash, collateral, collateral][before] ?? passes(),
    3,
  );
  expect([routesPassed, causes]).toEqual([3, ['browser-down']]);
});

test("a bug during an attempt is the runner's error, and not Chrome's", async () => {
  const job = { route: '/p1' };
  expect(outcomeOfError(new Error('page.goto: Target closed'), job)).toMatchObject({ cause: 'browser-down' });
  expect(await sweep(1, () => outcomeOfError(new TypeError('tab.open: x is not a function'), job))).toMatchObject({
    state: 'halted',
    detail: expect.stringContaining('an error of its own'),
    causes: [],
  });
});
