// What a flow has made is removed, however the flow ends.
import { expect, test } from 'bun:test';
import { existsSync } from 'node:fs';
import { html, serveApp } from '../rig/app.ts';
import { click, flowProject, ORDER, sees } from '../rig/flow-project.ts';
import { until } from '../rig/project.ts';
import { REGULARS } from '../rig/shop.ts';

const causesIn = (project) => project.summary.incidents.map(({ cause }) => cause);
const hasEnded = (promise) => Bun.peek.status(promise) !== 'pending';

/** Has the shop do something while it stores its first order. */
function onFirstOrder(shop, happen) {
  shop.onOrder = () => {
    shop.onOrder = () => {};
    return happen();
  };
}

function expectAbandonedOrderRemovedFirst({ changes, customers }) {
  const [first, second] = new Set(changes.map((change) => change.split(' ')[1]));
  expect(changes).toEqual([`add ${first}`, `remove ${first}`, `add ${second}`, `remove ${second}`]);
  expect(customers()).toEqual(REGULARS);
}

test.concurrent('it runs after a failure, ends quietly if there is nothing to remove, and fails if it is broken', async () => {
  const { steps, afterwards } = ORDER.recording();
  const quickly = (step) => ({ ...step, timeout: 300 });
  const flows = {
    'fails-elsewhere': {
      steps: [...steps, { click: { text: 'Help' } }, quickly(sees('Prices'))],
      afterwards: afterwards.slice(1),
    },
    'fails-early': { steps: [steps[0], quickly(click('New')), ...steps.slice(1)], afterwards },
    'removes-it-itself': {
      steps: [...steps, afterwards[1], { expect: 'absent', target: ORDER.row }],
      afterwards: [...afterwards, click('Start over')],
    },
    broken: { steps, afterwards: ORDER.cleanUp('Remove').map(quickly) },
  };
  await using project = flowProject({ isSignedIn: true, flows });
  await project.sweep();

  const outcomeOf = (name) => {
    const { status, findings, steps } = project.summary.flows[name];
    return [status, findings.length, steps.filter(({ isCleanUp }) => isCleanUp).at(-1).status];
  };
  expect(outcomeOf('fails-elsewhere')).toEqual(['failed', 1, 'passed']);
  expect(outcomeOf('fails-early')).toEqual(['failed', 1, 'skipped']);
  expect(outcomeOf('removes-it-itself')).toEqual(['passed', 0, 'skipped']);
  expect(outcomeOf('broken')).toEqual(['failed', 1, 'failed']);
  expect(project.summary.flows.broken.errors[0]).toMatch(/^The clean-up failed.*"Remove"/);
  const ofOneReplay = expect.stringMatching(/^[a-z]{8}$/);
  expect(project.shop.customers()).toEqual([...REGULARS, ofOneReplay, ofOneReplay]);

  // What the broken one has left is remembered, even over a reset.
  project.writeFlow('broken', ORDER.recording());
  await project.run('reset');
  expect([(await project.sweep({ flow: ['broken'] })).code, project.shop.customers()]).toEqual([0, REGULARS]);
});

test.concurrent('what it leaves is a warning, and a function that never ends does not keep SIGTERM from working', async () => {
  const pages = { '/orders/delete': '<h1>Deleted</h1>' };
  await using project = flowProject({ isSignedIn: true, pages, flows: { order: ORDER.recording() } });
  const { code, stdout } = await project.run();
  expect([code, project.flowVerdicts()]).toEqual([0, { order: 'passed' }]);
  expect(stdout).toContain(`data ("${project.shop.customers().at(-1)}") is still in the app`);

  project.write('flows/steps.js', "export default async () => { await Bun.write('spinning', ''); for (;;); };");
  project.writeFlow('order', [{ goto: '/orders' }, { run: './steps.js', timeout: 600_000 }]);
  const running = project.start(['--fresh']);
  await until(() => existsSync(project.path('spinning')));
  running.kill('SIGTERM');
  expect(await running.done).toMatchObject({ code: 143 });
});

test.concurrent('after kill -9 in the middle of a flow, its order is removed before it runs again', async () => {
  await using project = flowProject({ isSignedIn: true, flows: { order: ORDER.recording() } });
  const running = project.start();
  onFirstOrder(project.shop, () => running.kill('SIGKILL'));
  await running.done;
  expect(project.shop.customers()).toHaveLength(3);

  expect(await project.sweep()).toMatchObject({ code: 0 });
  expectAbandonedOrderRemovedFirst(project.shop);
});

test.concurrent('an app that goes down in the middle of a flow is an incident', async () => {
  await using project = flowProject({ flows: { order: ORDER.recording('/orders', { timeout: 300 }) } });
  onFirstOrder(project.shop, () => void project.shop.stop());
  const sweeping = project.sweep();
  await until(() => project.events('incident-started').length > 0 || hasEnded(sweeping));
  project.shop.restart();

  expect(await sweeping).toMatchObject({ code: 0 });
  expect([causesIn(project), project.summary.changes.flaky]).toEqual([['app-down'], []]);
  expectAbandonedOrderRemovedFirst(project.shop);
});

test.concurrent('a session that ends in the middle of a flow is an incident', async () => {
  await using project = flowProject({ flows: { order: ORDER.recording('/orders', { timeout: 300 }) } });
  onFirstOrder(project.shop, () => project.shop.sessions.clear());

  expect(await project.sweep()).toMatchObject({ code: 0 });
  expect([causesIn(project), project.summary.changes.flaky]).toEqual([['signed-out'], []]);
  expectAbandonedOrderRemovedFirst(project.shop);
});

// Not concurrent, so that only half of this file's sweeps run at once.
test("a 401 to a step's own write, from a session that has ended, is no failure either", async () => {
  const pages = {
    '/note': `<button onclick="fetch('/api/wait').then(() => fetch('/api/note', { method: 'POST' })).then(({ ok }) => this.after(ok ? 'Noted' : 'No'))">Send</button>`,
    '/api/wait': () => {
      if (project.shop.logins.length === 1) project.shop.sessions.clear();
      return Response.json({});
    },
    '/api/note': () => Response.json({}),
  };
  const note = [{ goto: '/note' }, click('Send'), sees('Noted', { timeout: 1000 })];
  await using project = flowProject({ pages, flows: { note } });
  expect(await project.sweep()).toMatchObject({ code: 0 });
  expect([project.shop.logins, project.summary.changes.flaky]).toEqual([['carla', 'carla'], []]);
});

test.concurrent('a flow that has passed is not run again to find out whether a failure is an outage', async () => {
  const pages = {
    '/export': `<button onclick="fetch('/api/export').then(() => this.after('Done'))">Export</button>`,
    '/api/export': () => html('No', { status: 500 }),
  };
  const flows = {
    'a-order': ORDER.recording('/spa'),
    'b-export': [{ goto: '/export' }, click('Export'), sees('Done')],
  };
  await using project = flowProject({ isSignedIn: true, pages, flows, config: { workers: 1 } });
  await project.sweep();
  expect(project.flowVerdicts()).toEqual({ 'a-order': 'passed', 'b-export': 'failed' });
  expect(project.shop.changes).toHaveLength(2);
});

test.concurrent('a clean-up ends at a pick that finds nothing, even if that step is optional', async () => {
  const afterwards = [{ goto: '/orders' }, { click: ORDER.row, optional: true }, click('Start over')];
  await using project = flowProject({
    isSignedIn: true,
    flows: { look: { steps: [{ goto: '/orders' }, sees('Acme')], afterwards } },
  });
  await project.sweep();

  expect([project.flowVerdicts(), project.shop.customers()]).toEqual([{ look: 'passed' }, REGULARS]);
});

test.concurrent('an API that goes away after another flow has used it is an incident', async () => {
  let failuresLeft = 4;
  const reading = (path) =>
    `<script>fetch('${path}').then((answer) => answer.text()).then((text) => document.body.append(text))</script>`;
  const pages = {
    '/a': reading('/api/a'),
    '/b': reading('/api/b'),
    '/api/a': () => Response.json('Loaded'),
    '/api/b': () => (failuresLeft-- > 0 ? Response.json('Away', { status: 503 }) : Response.json('Loaded')),
  };
  const flow = (goto) => [{ goto }, sees('Loaded', { timeout: 300 })];
  await using project = flowProject({
    isSignedIn: true,
    config: { workers: 1 },
    pages,
    flows: { a: flow('/a'), b: flow('/b') },
  });
  await project.sweep();

  expect(project.flowVerdicts()).toEqual({ a: 'passed', b: 'passed' });
  expect(project.summary.incidents).toMatchObject([{ cause: 'backend-down', repaired: true }]);
});

test.concurrent('with only flows, an app that answers 500 on every page for a while is an incident', async () => {
  let isDown = true;
  await using app = serveApp({ '*': () => (isDown ? html('Error', { status: 500 }) : '<h1>Orders</h1>') });
  const flow = (goto) => ({ as: undefined, steps: [{ goto }, sees('Orders', { timeout: 100 })] });
  await using project = flowProject({
    config: { appUrl: app.url, auth: {} },
    flows: { a: flow('/orders'), b: flow('/') },
  });
  const sweeping = project.sweep();
  await until(() => project.events('waiting').length > 1 || hasEnded(sweeping));
  isDown = false;

  expect([(await sweeping).code, project.flowVerdicts()]).toEqual([0, { a: 'passed', b: 'passed' }]);
  expect(new Set(causesIn(project))).toEqual(new Set(['backend-down']));
});
