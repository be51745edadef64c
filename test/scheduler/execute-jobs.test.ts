// The scheduler, with a driver that answers at once.

import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { outcomeOfError } from '../../src/browser/page/supervise.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { criteriaPolicy } from '../../src/flows/policy.ts';
import { planRun } from '../../src/planning/run-plan.ts';
import { failureFromText } from '../../src/results/classify.ts';
import { isPass } from '../../src/results/outcome.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { html, numbered, serveApp } from '../rig/app.ts';
import { fakeDriver } from '../rig/fake-driver.ts';
import { Project } from '../rig/project.ts';

const request = (endpoint) => ({ api: 'api', endpoint, signature: endpoint });
const passes = (endpoint) => ({
  kind: 'checked',
  checks: { passCount: 1, failCount: 0, failures: [] },
  traffic: { working: endpoint ? [request(endpoint)] : [], failed: [] },
});
const fails = (endpoint, status) => ({
  kind: 'checked',
  checks: { passCount: 0, failCount: 1, failures: [failureFromText('Broken')] },
  traffic: { working: [], failed: [{ ...request(endpoint), status }] },
});

/** `play` gets each attempt's route, how many attempts came before it, and the app and the project. */
async function sweep(count, play, workers = 1, { signal, ...more } = {}) {
  await using app = serveApp();
  await using project = new Project();
  const tried = [];
  const openDriver = fakeDriver(({ job }) => ({
    outcome: play(job.subject.name, tried.push(job.subject.name) - 1, { app, project }),
  }));
  const settings = {
    driver: 'direct',
    workers,
    delayAfterCrash: 0,
    devServer: false,
    projectDir: project.dir,
    ...more,
  };
  const config = resolveConfig({ appUrl: app.url, routes: { main: numbered(count) }, ...settings });
  const { summary } = await runSweep(config, { openDriver, signal });
  return { ...toSummaryJson(summary), tried, causes: summary.incidents.map(({ cause }) => cause) };
}
const failsWith = (...texts) => ({
  kind: 'checked',
  checks: { passCount: 0, failCount: texts.length, failures: texts.map((text) => failureFromText(text)) },
});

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

test('a criterion that fails beside a broken home page is no outage while other routes work', async () => {
  await using app = serveApp({ '/': () => html('Broken', { status: 500 }) });
  await using project = new Project();
  project.write('criteria/pay.flow.yaml', '{ steps: [{ goto: /pay }, { expect: text, value: Paid }] }');
  const settings = { driver: 'direct', delayAfterCrash: 0, devServer: false, projectDir: project.dir };
  const config = resolveConfig({ appUrl: app.url, routes: { main: ['/p1'] }, budget: { maxWait: 0 }, ...settings });
  const openDriver = fakeDriver(({ job }) => ({
    outcome: job.subject.kind === 'route' ? passes('/a') : fails('/pay', 500),
  }));
  const folders = { dir: project.path('criteria'), storeDir: project.path('store') };
  const policies = { criteria: criteriaPolicy({ criteriaOf: 'review', ...folders }) };
  const { sweep } = await runSweep(config, { openDriver, policies });
  expect([sweep.counts, sweep.incidents]).toEqual([{ passed: 1, failed: 1, skipped: 0 }, []]);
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
  const job = { subject: { kind: 'route', name: '/p1' } };
  expect(outcomeOfError(new Error('page.goto: Target closed'), job)).toMatchObject({ cause: 'browser-down' });
  expect(await sweep(1, () => outcomeOfError(new TypeError('tab.open: x is not a function'), job))).toMatchObject({
    state: 'halted',
    detail: expect.stringContaining('an internal error'),
    causes: [],
  });
});

test('an attempt in which no check ran is no pass, and no failure', async () => {
  const empty = { kind: 'checked', checks: { passCount: 0, failCount: 0, failures: [] } };
  expect([isPass(empty), (await sweep(1, () => empty)).results['/p1'].reason]).toEqual([false, 'no-checks']);
});

test('a 503 from the start waits for the other routes, which show that the API works', async () => {
  const { routesFailed, causes } = await sweep(2, (route, before) =>
    route === '/p1' && before < 5 ? fails('/a', 503) : passes('/b'),
  );
  expect([routesFailed, causes]).toEqual([1, []]);
});

test("one request's failure does not excuse another from the check for an outage", async () => {
  const play = (route, before) =>
    route === '/p2' ? fails('/b', 500) : before === 4 || before === 5 ? fails('/a', 500) : passes('/a');
  expect(await sweep(3, play)).toMatchObject({ routesFailed: 1, causes: ['backend-down'] });
});

test('a check that fails while the app is down is not recorded', async () => {
  const play = (_route, _before, { app }) => {
    app.pages['*'] = () => new Response('', { status: 502 });
    return failsWith('Text not found');
  };
  expect(await sweep(1, play, 1, { appTimeout: 50 })).toMatchObject({
    state: 'halted',
    routesTested: 0,
    causes: ['app-down'],
  });
});

test('what an attempt reports after Ctrl+C is not recorded', async () => {
  const interrupt = new AbortController();
  const play = () => interrupt.abort() ?? { kind: 'skipped', reason: 'no-checks', detail: 'Cut off.' };
  expect(await sweep(1, play, 1, { signal: interrupt.signal })).toMatchObject({
    state: 'interrupted',
    routesTested: 0,
  });
});

test('a result that could not be stored is not counted', async () => {
  const play = (_route, _before, { project }) => rmSync(project.path('.runner/events.jsonl')) ?? passes();
  expect(await sweep(2, play)).toMatchObject({ state: 'halted', routesTested: 0 });
});

test("a secret in a driver's message is masked when it is recorded", async () => {
  const { results } = await sweep(1, () => failsWith('Sent Zq7-preview-key'), 1, {
    headers: { 'X-Key': 'Zq7-preview-key' },
  });
  expect(results['/p1'].errors).toEqual(['Sent [secret]']);
});

test('a result holds only for the account that got it', async () => {
  const configFor = (card) =>
    resolveConfig({ appUrl: 'http://app.test', routes: { main: ['/a', '/b'] }, auth: { accountMap: { main: card } } });
  const { opening, due } = await planRun(configFor('ADMIN'), {}, undefined);
  const finished = { type: 'job-finished', job: due[0].id, result: { status: 'passed' } };
  const stopped = foldEvents([...opening, finished].map((event) => ({ ...event, at: 0 })));
  const dueFor = async (card) => (await planRun(configFor(card), {}, stopped)).due.length;
  expect([await dueFor('ADMIN'), await dueFor('VIEWER')]).toEqual([1, 2]);
});
