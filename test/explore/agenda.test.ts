// Forms, lists and searches that give no hint in their markup or their address.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { serveAgenda } from '../rig/agenda-app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const app = serveAgenda();
// These look more like the form's list than the list itself does.
const decoys = [...'abcdefghijkl'].map((letter) => `/events/help-${letter}`);
const project = inProcess(
  new Project({
    appUrl: app.url,
    driver: 'direct',
    settle: 0,
    retries: 0,
    routes: { main: ['/events/new', '/links', ...decoys, '/overview'] },
    resetData: `curl -fsS --noproxy '*' -o /dev/null $APP_URL/reset`,
  }),
);
let explored: { output: string; findings: object[] };

beforeAll(async () => {
  const { output } = await project.run('explore', '--route', '/events/new', '--route', '/links');
  explored = { output, findings: project.summary.findings };
}, 300_000);
afterAll(async () => {
  await project[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

test('it learns the whole life of a record', () => {
  const flows = readdirSync(project.path('flows/explored')).flatMap(
    (file) => /(.*)-events\.flow\.md/.exec(file)?.[1] ?? [],
  );
  expect(flows.sort()).toEqual(['add', 'delete', 'edit', 'refuse', 'search']);
  expect(project.read('flows/explored/add-events.flow.yaml')).toMatch(/value: 0\d\.0\d\.2021/);
});

test('a quote that breaks a save and a delete of the wrong row are findings, and no route is called pending', () => {
  expect(explored.findings).toContainEqual(
    expect.objectContaining({ severity: 'error', routes: ['error-on-symbols-in-links'] }),
  );
  expect(explored.findings).toContainEqual(
    expect.objectContaining({ severity: 'warning', routes: ['lost-on-delete-of-links'] }),
  );
  expect(explored.output).not.toContain('pending');
});

test('its flows check a dependent field, a value behind a link, a search in capitals, and an error in place of the form', () => {
  const stepsOf = (flow) => Bun.YAML.parse(project.read(`flows/explored/${flow}-events.flow.yaml`)).steps;
  expect(stepsOf('add')).toContainEqual({ expect: 'value', target: { field: 'room' }, value: 'hall', for: 2 });
  expect(stepsOf('add').at(-1)).toMatchObject({ expect: 'text', value: expect.stringContaining('remark') });
  expect(stepsOf('search')).toContainEqual(expect.objectContaining({ fill: { field: 'words' }, value: 'AA{unique}' }));
  expect(project.read('flows/explored/refuse-events.flow.md')).toContain('Expect: the app shows an error.');
});

test('a search that only repeats the words fails, and so does a field that the server does not read by its new name', async () => {
  app.changes = ['minds case', 'renamed'];
  await project.run('--fresh', '--flow', 'search-events', '--flow', 'add-events');
  expect(project.summary.flows).toMatchObject({
    'search-events': { status: 'failed' },
    'add-events': { status: 'failed', errors: [expect.stringContaining('"starts" to have the value')] },
  });
});
