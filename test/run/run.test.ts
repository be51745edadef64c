// What all the parts of one run share: the clock, the budget, requests to stop or pause, and what `status` shows.

import { afterAll, afterEach, expect, setSystemTime, test } from 'bun:test';
import { utimesSync } from 'node:fs';
import { tool } from '../../src/agent/tool.ts';
import { currentStatus } from '../../src/cli/commands/status.ts';
import { planRoutes } from '../../src/planning/jobs.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { askWithRetries } from '../../src/run/ask-with-retries.ts';
import { openRun, Run } from '../../src/run/run.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { readProgress } from '../../src/state/journal.ts';
import { acquireLock } from '../../src/state/lock.ts';
import { withdraw } from '../../src/state/requests.ts';
import { runSweep, sweepInRun } from '../../src/sweep/run-sweep.ts';
import { sweepJobs } from '../../src/sweep/sweep-jobs.ts';
import { TestedApp } from '../../src/sweep/tested-app.ts';
import { numbered, serveApp } from '../rig/app.ts';
import { call } from '../rig/claude/flow-models.ts';
import { startScriptedClaude } from '../rig/claude/scripted-claude.ts';
import { checked, fakeDriver } from '../rig/fake-driver.ts';
import { inProcessProject } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';

const server = serveApp();
afterAll(() => server[Symbol.asyncDispose]());
const costs = (costUsd: number) => ({ costUsd, turns: 1, inputTokens: 0, outputTokens: 0 });
const projectOf = (settings = {}, openDriver = undefined) =>
  inProcessProject({ appUrl: server.url, workers: 1, routes: { main: numbered(3) }, ...settings }, openDriver);
const passing = fakeDriver(() => ({ outcome: checked() }));
afterEach(() => setSystemTime());

/** Sweeps all routes with no journal, as a fix does. */
async function sweepOnce(run, openDriver = passing, options = {}) {
  await using app = TestedApp.ofUser(run, { openDriver }, () => {});
  const { sweep, end } = await sweepJobs(run, planRoutes(run.config), app, options);
  return { ...end, done: sweep.results.size };
}

test('until is worked out once, so a later part of the run does not get another day', async () => {
  setSystemTime(new Date(2030, 0, 1, 7, 0));
  await using project = projectOf({ until: '07:30' });
  await using run = await openRun(project.configWith(), 'review');
  setSystemTime(new Date(2030, 0, 1, 7, 31));
  const { summary } = await sweepInRun(run, { openDriver: passing });
  expect(toSummaryJson(summary)).toMatchObject({
    state: 'halted',
    routesTested: 0,
    detail: expect.stringContaining('07:30'),
  });
});

test('the budget covers all sweeps of a run, and what a resumed sweep had already cost', async () => {
  const paid = fakeDriver(() => ({ outcome: checked(), usage: costs(1) }));
  await using project = projectOf({ budget: { maxCostUsd: 4 } }, paid);
  {
    await using run = await openRun(project.configWith(), 'fix');
    expect(await sweepOnce(run, paid)).toMatchObject({ ending: 'finished', done: 3 });
    expect(await sweepOnce(run, paid)).toMatchObject({ ending: 'halted', done: 1 });
  }
  for (const _start of [1, 2])
    expect(await project.sweep({}, { budget: { maxCostUsd: 2 } })).toMatchObject({ state: 'halted', routesTested: 2 });
});

test('a sweep that bails or halts leaves the run free to sweep again with the same driver', async () => {
  await using project = projectOf();
  await using run = await openRun(project.configWith(), 'sweep');
  const outcomes = [checked('Broken'), { kind: 'fatal', detail: 'No browser.' }];
  const driver = fakeDriver(() => ({ outcome: outcomes.shift() ?? checked() }));
  const opened = [];
  const openDriver = (kind, context) => opened.push(kind.name) && driver(kind, context);
  await using app = TestedApp.ofUser(run, { openDriver }, () => {});
  const endings = [];
  for (const _ of [1, 2, 3])
    endings.push((await sweepJobs(run, planRoutes(run.config), app, { bail: true })).end.ending);
  expect([endings, opened]).toEqual([['bailed', 'halted', 'finished'], ['route']]);
});

test('stop waits for a sweep that must finish, but not for its wait for a usage limit', async () => {
  await using project = projectOf();
  await using run = await openRun(project.configWith(), 'fix');
  project.write('.runner/.stop', '');
  expect(await sweepOnce(run)).toMatchObject({ ending: 'stopped', done: 0 });
  expect(await sweepOnce(run, passing, { mustFinish: true })).toMatchObject({ ending: 'finished', done: 3 });
  const limited = fakeDriver(() => ({ outcome: { kind: 'incident', cause: 'usage-limit', detail: 'Spent.' } }));
  expect(await sweepOnce(run, limited, { mustFinish: true })).toMatchObject({ ending: 'stopped', done: 0 });
});

test('status says what the run is doing, and does not take a killed sweep for it', async () => {
  await using project = projectOf({}, passing);
  const stateDir = project.path('.runner');
  await project.sweep();
  // As after kill -9: neither file has the end of the sweep.
  project.write('.runner/events.jsonl', project.read('.runner/events.jsonl').replace(/.*"run-ended".*\n/, ''));
  project.write('.runner/progress.json', project.read('.runner/progress.json').replace('finished', 'running'));
  {
    await using run = await openRun(project.configWith(), 'learn');
    run.begin('claude reads the source.');
    expect(currentStatus(stateDir).text).toMatch(/: learn running\n +Now +claude reads the source\./);
    expect(readProgress(run.state).state).toBe('interrupted');

    project.write('.runner/.pause', '');
    const resumed = run.control.untilMayStart();
    expect(currentStatus(stateDir)).toMatchObject({ kind: 'learn', progress: { state: 'paused' } });
    withdraw(run.state, 'pause');
    await resumed;
  }
  expect(currentStatus(stateDir)).toMatchObject({ kind: 'sweep', progress: { state: 'interrupted' } });
});

test('status shows a finished review if that came last', async () => {
  await using project = projectOf({}, passing);
  await project.sweep();
  {
    await using run = await openRun(project.configWith(), 'review');
    await sweepInRun(run, { openDriver: passing });
  }
  expect(currentStatus(project.path('.runner'))).toMatchObject({ kind: 'review', progress: { state: 'finished' } });
});

test('record sends no mail, and a sweep does', async () => {
  await using mailbox = await startMailbox();
  await using project = projectOf({ notifications: mailbox.notifications }, passing);
  await runSweep(project.configWith(), { openDriver: passing }, 'record');
  expect(mailbox.mails).toEqual([]);
  await project.sweep();
  expect(mailbox.subjects().at(-1)).toContain('Sweep finished');
});

test('a runner whose machine slept keeps its lock, and tries the route in flight again', async () => {
  const tried = [];
  const sleeps = fakeDriver(async ({ job }) => {
    if (tried.push(job.subject.name) !== 2) return { outcome: checked() };
    const lock = project.path('.runner/.lock');
    const { mtime } = await Bun.file(lock).stat();
    utimesSync(lock, 0, 0);
    await expect(acquireLock(project.path('.runner'))).rejects.toThrow('is already running');
    utimesSync(lock, mtime, mtime);
    setSystemTime(Date.now() + 11_000);
    return { outcome: checked('Timed out') };
  });
  await using project = projectOf({}, sleeps);
  expect(await project.sweep()).toMatchObject({ routesPassed: 3, incidents: [{ cause: 'machine-slept' }] });
  expect(tried).toEqual(['/p1', '/p2', '/p2', '/p3']);
});

test("what claude costs outside a sweep counts towards the run's budget", async () => {
  await using project = projectOf();
  await using claude = startScriptedClaude(() => call('finish'), project.env.HOME);
  await using run = await openRun(project.configWith({ claude: claude.config, budget: { maxCostUsd: 5 } }), 'review');
  let isDone = false;
  const finish = tool('finish', 'Ends the task.', {}, () => {
    isDone = true;
    return 'Done.';
  });
  const task = { prompt: 'Finish.', systemPromptFiles: [], tools: [finish], isDone: () => isDone };
  const { usage, problem } = await askWithRetries(run, () => task);
  expect([problem, usage.costUsd > 0, run.control.costLeft]).toEqual([undefined, true, 5 - usage.costUsd]);
});

test('a review saves no snapshot of the change, and a sweep does', async () => {
  await using project = projectOf({ routes: { main: ['/'] }, pageChecks: { outline: true } });
  for (const kind of ['review', 'sweep']) {
    const { sweep } = await runSweep(project.configWith(), {}, kind);
    expect([sweep.counts.passed, project.has('.runner/snapshots')]).toEqual([1, kind === 'sweep']);
  }
});

test('a run that loses its lock halts, and writes no more results or reports', async () => {
  await using project = projectOf();
  const state = stateFolder(project.path('.runner'));
  await using lock = await acquireLock(state.dir);
  const lost = new AbortController();
  const progress = { kind: 'sweep', appName: 'Shop', state: 'running', startedAt: '' };
  const run = new Run(project.configWith(), { lock: { ...lock, lost: lost.signal }, progress, state, options: {} });
  using _control = run.control;
  const openDriver = fakeDriver(({ job }) => {
    if (job.subject.name === '/p2') lost.abort();
    return { outcome: checked() };
  });
  const { sweep } = await sweepInRun(run, { openDriver });
  expect([sweep.phase, sweep.detail]).toEqual(['halted', expect.stringContaining('taken over the lock')]);
  expect(project.events('job-finished').map(({ route }) => route)).toEqual(['/p1']);
  expect([project.events('run-ended'), project.has('.runner/report.html')]).toEqual([[], false]);
});
