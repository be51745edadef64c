// Flows as jobs of the ordinary sweep.
import { describe, expect, test } from 'bun:test';
import { renameSync, rmSync } from 'node:fs';
import { flowProject, flowText, ORDER, sees } from '../rig/flow-project.ts';
import { REGULARS } from '../rig/shop.ts';

const greets = (user) => [{ goto: '/' }, sees(`You are ${user}.`, { timeout: 300 })];

test.concurrent('a wrong total fails in the words of its author, under one id, until the shop is fixed', async () => {
  await using project = flowProject({ isSignedIn: true, flows: { order: flowText('/orders', ...ORDER.items) } });
  project.writeFlow('order', ORDER.recording('/orders', { for: 2, timeout: 300 }));
  project.shop.price = 9;

  const { code, stdout } = await project.run();
  const { summary } = project;
  const { errors, steps, findings } = summary.flows.order;
  expect(code).toBe(1);
  expect(summary).toMatchObject({ totalRoutes: 0, routesFailed: 0, results: {}, flowsFailed: 1 });
  expect(errors).toHaveLength(1);
  for (const words of [ORDER.items[1], 'to contain "30.00"', 'it reads "{unique} 27.00']) {
    expect(errors[0]).toContain(words);
    expect(stdout).toContain(words);
  }
  expect(project.read('.runner/junit.xml')).toMatch(/<testcase [^>]*name="[^"]*order"[^>]*>\s*<failure[^>]*27\.00/);
  expect(steps[3]).toMatchObject({ text: 'click the button "Save"', item: `1. ${ORDER.items[0]}`, status: 'passed' });
  for (const { screenshot } of steps) expect(project.attachment('order', screenshot).toHex()).toStartWith('ffd8');
  expect(project.attachment('order', 'trace')).toBeDefined();

  await project.sweep();
  expect(project.summary.flows.order.findings).toMatchObject([{ id: findings[0].id, change: 'still' }]);

  project.shop.price = 8;
  await project.sweep();
  expect(project.summary.flows.order.findings).toMatchObject([{ id: findings[0].id, change: 'new' }]);

  project.shop.price = 10;
  expect((await project.sweep({ failed: true })).code).toBe(0);
  expect(project.summary.flows.order).toMatchObject({ status: 'passed', findings: [{ change: 'fixed' }] });
  expect(project.attachment('order', 'trace')).toBeUndefined();
  expect(project.summary.flows.order.attachments.map(({ name }) => name)).toEqual(['step-1', 'thumbnail']);
  const added = project.shop.changes.filter((change) => change.startsWith('add'));
  // Each of the three failures was confirmed by a second replay.
  expect([new Set(added).size, project.shop.customers()]).toEqual([7, REGULARS]);
});

test.concurrent('flows run after the routes, as their roles, on each device, and one at a time under a lock', async () => {
  const pages = {
    '/width': '<meta name="viewport" content="width=device-width"><script>document.write(innerWidth)</script>',
  };
  const flows = {
    boss: { as: 'boss', steps: greets('boris') },
    clerk: greets('carla'),
    visitor: { as: undefined, steps: [{ goto: '/login' }, sees('Sign in')] },
    wide: [{ goto: '/width' }, sees('900', { timeout: 300 })],
    'stock-1': { lock: 'stock', steps: greets('carla') },
    'stock-2': { lock: 'stock', steps: greets('carla') },
    draft: { draft: true, steps: greets('nobody') },
  };
  const devices = [900, 400].map((width) => ({ width, height: 500 }));
  await using project = flowProject({ pages, flows, config: { devices, routes: { clerk: ['/help'] } } });

  expect((await project.sweep()).code).toBe(1);
  expect(project.verdicts).toEqual({ '/help': 'passed' });
  expect(project.flowVerdicts()).toEqual({
    ...{ boss: 'passed', clerk: 'passed', visitor: 'passed', wide: 'failed' },
    ...{ 'stock-1': 'passed', 'stock-2': 'passed' },
  });
  expect(project.summary.flows.wide.runs).toMatchObject([
    { device: '900x500', status: 'passed' },
    { device: '400x500', status: 'failed' },
  ]);

  const attempts = project.events().filter(({ type }) => /^attempt-(started|ended)$/.test(type));
  const isOfRoute = attempts.map(({ job }) => job.includes('/help'));
  expect(isOfRoute.lastIndexOf(true)).toBeLessThan(isOfRoute.indexOf(false));
  expect(attempts.filter(({ job }) => job.includes('stock')).map(({ type }) => type)).toEqual(
    Array(4).fill(['attempt-started', 'attempt-ended']).flat(),
  );
});

test.concurrent('under the claude driver, --flow runs a draft with no claude, and leaves the rest pending', async () => {
  const flows = { draft: { draft: true, steps: greets('carla') }, other: greets('nobody') };
  await using project = flowProject({
    isSignedIn: true,
    flows,
    config: { driver: 'claude', routes: { main: ['/help'] } },
  });
  expect(await project.run('--flow', 'draft')).toMatchObject({ code: 0 });
  expect([project.flowVerdicts(), project.verdicts]).toEqual([{ draft: 'passed' }, {}]);
});

test.concurrent('under CI, shards split the flows, and one that has no recording of its text is skipped', async () => {
  const text = flowText('/', 'Expect: a greeting.');
  const flows = { a: greets('carla'), b: greets('nobody'), new: text, outdated: text };
  await using project = flowProject({ isSignedIn: true, flows, config: { flows: {} } });
  project.writeFlow('outdated', { source: 'abc', steps: greets('carla') });
  for (const index of [1, 2]) {
    expect((await project.start(['--shard', `${index}/2`], { env: { CI: 'true' } }).done).code).toBe(1);
    expect(Object.keys(project.summary.flows)).toHaveLength(2);
    renameSync(project.path('.runner'), project.path(`shard-${index}`));
  }

  expect((await project.run('merge', 'shard-1', 'shard-2')).code).toBe(1);
  expect(project.flowVerdicts()).toEqual({ a: 'passed', b: 'failed', new: 'not-recorded', outdated: 'not-recorded' });
  expect(project.summary.flows.new.errors[0]).toMatch(/no recording.*CI.*claude-runner record new/);
  expect(project.summary.flows.outdated.errors[0]).toContain('text has changed');
  expect(project.attachment('b', 'trace')).toBeDefined();
  expect(project.read('.runner/junit.xml').match(/<skipped/g)).toHaveLength(2);
});

describe('nothing starts', () => {
  async function refusal(setup, prepare = (_project) => {}) {
    await using project = flowProject({ flows: { greeting: greets('carla') }, ...setup });
    prepare(project);
    const { code, stderr } = await project.run();
    expect([code, project.has('.runner/events.jsonl'), project.shop.logins]).toEqual([2, false, []]);
    return stderr;
  }

  test.concurrent('with a mistake in a file', async () => {
    const misspell = (project) => project.write('flows/a.flow.yaml', 'steps:\n  - goto: /\n  - clik: { text: Go }\n');
    expect(await refusal({ config: { routes: { clerk: ['/'] } } }, misspell)).toContain('flows/a.flow.yaml:3: clik');
  });

  test.concurrent('on another machine that testData does not list', async () => {
    const move = (project) => project.configure({ appUrl: 'http://shop.test' });
    expect(await refusal({}, move)).toContain("add testData: ['http://shop.test']");
  });

  test.concurrent('with a secret that is not set', async () => {
    expect(await refusal({ flows: { a: greets('{env.WHO}') } })).toContain('WHO is not set');
  });

  test.concurrent('with only drafts, or with no flow and no route', async () => {
    expect(await refusal({ flows: { a: { draft: true, steps: greets('carla') } } })).toContain('--flow');
    expect(await refusal({}, (project) => rmSync(project.path('flows'), { recursive: true }))).toContain('routes');
  });
});
