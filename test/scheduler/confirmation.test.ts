// A failed flow's second replay, with a driver that answers at once.

import { expect, test } from 'bun:test';
import { idsOf } from '../../src/results/finding-id.ts';
import { serveApp } from '../rig/app.ts';
import { checked, fakeDriver } from '../rig/fake-driver.ts';
import { inProcessProject } from '../rig/in-process.ts';

const [WRONG, MISSING] = ['Text not found: "30.00"', 'Element not found: Save'];
const CRASH = { kind: 'incident', cause: 'browser-down', detail: 'It died.' };
const STEPS = 'steps: [{ goto: / }, { expect: text, value: Paid }]';

/**
 * Sweeps the flows `pay` and `rename`. `script` has an error or an outcome for each replay of `pay`, which passes after
 * those. With two workers, the first replays of both flows overlap.
 */
async function sweep(script, { workers = 1, request = {}, dismissed = undefined, ...settings } = {}) {
  await using app = serveApp();
  const replays = [];
  const overlap = Promise.withResolvers();
  const openDriver = fakeDriver(async ({ job, isAlone, token }, { artifacts }) => {
    const { name } = job.subject;
    const count = replays.filter((one) => one.startsWith(name)).length;
    if (replays.push(isAlone ? `${name} alone` : name) === workers) overlap.resolve();
    await overlap.promise;
    const next = name === 'pay' ? script[count] : undefined;
    if (typeof next === 'object') return { outcome: next };
    const files = [...(next ? ['screenshot', 'evidence'] : []), ...(next && isAlone ? ['trace'] : [])];
    return {
      outcome: { ...checked(next), lacksTrace: !isAlone },
      attachments: files.flatMap((file) => artifacts.attach(token, file, 'txt', `${file} ${count + 1}`)),
    };
  });
  await using project = inProcessProject({ appUrl: app.url, workers, ...settings }, openDriver);
  for (const name of ['pay', 'rename']) project.write(`flows/${name}.flow.yaml`, STEPS);
  const findings = dismissed ? [{ id: idsOf(checked(dismissed).checks.failures[0])[0], reason: 'Known' }] : [];
  project.write('runner.known.json', JSON.stringify({ findings }));
  const { flows, state } = await project.sweep(request);
  const files = (flows.pay.attachments ?? []).map(({ name, path }) => [name, project.read(`.runner/${path}`)]);
  return { ...flows.pay, state, replays, files: Object.fromEntries(files) };
}

test('a flow that passes is replayed once', async () => {
  expect(await sweep([])).toMatchObject({ status: 'passed', flaky: undefined, replays: ['pay', 'rename'] });
});

test.each([1, 2])('a steady failure has the evidence of its second replay, with %d workers', async (workers) => {
  const { status, flaky, files } = await sweep([WRONG, WRONG], { workers });
  expect([status, flaky]).toEqual(['failed', undefined]);
  expect(files).toEqual({ screenshot: 'screenshot 2', evidence: 'evidence 2', trace: 'trace 2' });
});

test('a flow that fails alone stays failed, though its second replay passes', async () => {
  const result = await sweep([WRONG]);
  expect(result).toMatchObject({ status: 'failed', flaky: true, errors: [WRONG] });
  expect(result.note).toContain('A second replay passed');
  expect(result.files).toEqual({ screenshot: 'screenshot 1', evidence: 'evidence 1' });
});

test('a flow that fails only beside another passes as flaky, and is told of lock', async () => {
  const result = await sweep([WRONG], { workers: 2 });
  expect(result).toMatchObject({ status: 'passed', flaky: true });
  expect(result.replays.slice(2)).toEqual(['pay alone']);
  expect(result.firstError).toMatch(/30\.00.*beside rename, and passed alone.*`lock`/);
  expect(result.files).toEqual({ 'first-screenshot': 'screenshot 1', 'first-evidence': 'evidence 1' });
});

test('of two different failures, the first that happened alone counts, and the other is noted', async () => {
  expect(await sweep([WRONG, MISSING])).toMatchObject({ errors: [WRONG], note: expect.stringContaining(MISSING) });
  expect(await sweep([WRONG, MISSING], { workers: 2 })).toMatchObject({
    errors: [MISSING],
    note: expect.stringContaining(WRONG),
    files: { 'first-screenshot': 'screenshot 1', screenshot: 'screenshot 2' },
  });
});

test('the second replay is one of the retries, which forgive only what they did before', async () => {
  expect(await sweep([MISSING], { retries: 1 })).toMatchObject({
    status: 'passed',
    firstError: MISSING,
    files: { 'first-screenshot': 'screenshot 1' },
  });
  expect((await sweep([MISSING, MISSING], { retries: 1 })).status).toBe('failed');
  expect((await sweep([WRONG, MISSING], { retries: 1 })).errors).toEqual([WRONG]);
});

test('a failure just before an outage does not fail the flow', async () => {
  expect(await sweep([WRONG, CRASH])).toMatchObject({ status: 'passed', flaky: true });
});

test('--bail waits for the second replay, and starts no other flow meanwhile', async () => {
  const request = { bail: true };
  expect(await sweep([WRONG, WRONG], { request })).toMatchObject({ state: 'bailed', replays: ['pay', 'pay alone'] });
  expect((await sweep([WRONG], { request, workers: 2 })).state).toBe('finished');
});

test('a dismissed failure is not replayed again', async () => {
  expect((await sweep([WRONG], { dismissed: WRONG })).replays).toEqual(['pay', 'rename']);
});
