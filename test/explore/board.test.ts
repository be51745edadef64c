// Forms that need a record first or that only a flow reaches, toggles, a double submit, and what `compare` makes of them.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { serveBoard } from '../rig/board-app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const resetData = `curl -fsS --noproxy '*' -o /dev/null $APP_URL/reset`;
const projectOn = (app, routes) =>
  inProcess(new Project({ appUrl: app.url, driver: 'direct', settle: 0, routes: { main: routes }, resetData }));
const app = serveBoard();
const project = projectOn(app, ['/tasks', '/projects', '/lamps', '/tips']);

beforeAll(async () => {
  project.write(
    'flows/take.flow.yaml',
    'steps:\n  - goto: /shop\n  - click: { text: Take one }\n  - { expect: url, value: /wrapping }\n',
  );
  await project.run('explore');
}, 300_000);
afterAll(async () => {
  await project[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

async function statusesWith(changes, ...flows) {
  app.changes = changes;
  await project.run('--fresh', ...flows.flatMap((flow) => ['--flow', flow]));
  app.changes = [];
  return flows.map((flow) => project.summary.flows[flow].status);
}

test('it gets through each form, leaves no draft, and warns of the double submit', () => {
  const flows = readdirSync(project.path('flows/explored')).flatMap((file) => /(.*)\.flow\.md/.exec(file)?.[1] ?? []);
  expect(flows.sort()).toEqual([
    'add-projects',
    'add-tasks',
    'add-tips',
    'add-wrapping',
    'doubled-tips',
    'press-lamps-toggle',
    'refuse-tasks',
  ]);
  expect(project.summary.findings).toMatchObject([{ check: 'explore', severity: 'warning', routes: ['doubled-tips'] }]);
});

test('a value in a fold and the wrong row are noticed, and a reworded state is no failure', async () => {
  expect(await statusesWith(['no owner', 'first lamp'], 'add-tasks', 'press-lamps-toggle')).toEqual([
    'failed',
    'failed',
  ]);
  expect(await statusesWith(['wording'], 'add-tasks', 'press-lamps-toggle')).toEqual(['passed', 'passed']);
});

test('compare finds what the flow does not check, and skips a flow that is out of date', async () => {
  await using base = serveBoard();
  const compareWith = async (change) => {
    app.changes = [change];
    await project.run('compare', '--base-url', base.url, '--flow', 'press-lamps-toggle');
    app.changes = [];
    return JSON.parse(project.read('.runner/compare/summary.json'));
  };
  expect((await compareWith('also the last')).findings).toContainEqual(
    expect.objectContaining({ severity: 'error', message: expect.stringContaining('Lamp C') }),
  );
  const { flows, findings } = await compareWith('moved');
  expect([flows['press-lamps-toggle'].reason, findings]).toEqual(['out-of-date', []]);
});

test('a resetData that does not reset ends it at the first record, with no flow', async () => {
  await using other = serveBoard();
  other.changes = ['no reset'];
  await using unreset = projectOn(other, ['/projects', '/tips']);
  const { code, output } = await unreset.run('explore');
  expect([code, unreset.has('flows/explored'), other.data.tips]).toEqual([3, false, []]);
  expect(output).toContain('resetData does not reset');
});
