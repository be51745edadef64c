// When the results of an unfinished sweep are out of date.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { rmSync, utimesSync } from 'node:fs';
import { resolveConfig } from '../../src/config/resolve.ts';
import { planRun } from '../../src/planning/run-plan.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

const ROUTES = ['/a', '/b', '/c'];

// These rules are for a developer's machine. Under CI, any other commit starts a new sweep.
const { CI } = process.env;
beforeAll(() => void delete process.env.CI);
afterAll(() => void (CI && Object.assign(process.env, { CI })));

function shop({ appUrl = 'http://localhost:3000', hasGit = true, keepsHashes = true } = {}) {
  const project = new Project();
  project.write('app.js', 'one');
  if (hasGit) withGit(project);
  const config = resolveConfig({ appUrl, routes: { main: ROUTES } }, { configFile: project.path('runner.config.ts') });
  const journal = [];

  /** Starts a run, which is stopped after its first job. Gives the routes that were due, and what the runner said. */
  async function start(request = {}) {
    const { opening, due, filter } = await planRun(config, request, foldEvents(journal));
    const finished = { type: 'job-finished', job: due[0].id, result: { status: 'passed' } };
    for (const event of [...opening, { type: 'run-started', filter }, finished])
      journal.push({ ...event, at: event === finished ? 60_000 : 0, ...(!keepsHashes && { codeHash: undefined }) });
    return { due: due.map(({ subject }) => subject.name), notes: opening.flatMap(({ text }) => text ?? []) };
  }
  return Object.assign(project, { start });
}

const edit = (project) => project.write('app.js', 'two');

test.each([
  ['an edit', edit],
  ['a staged edit', (project) => [edit(project), project.git('add', '.')]],
  ['a commit', (project) => project.commit('Change', { 'app.js': 'two' })],
  ['a new file in a new folder', (project) => project.write('lib/new file.js', '')],
  ['a deleted file', (project) => rmSync(project.path('app.js'))],
  ['a second edit of an uncommitted file', (project) => project.write('draft.js', 'two')],
])('after %s, a stopped sweep checks everything again, and says so', async (_, change) => {
  await using project = shop();
  project.write('draft.js', 'one');
  await project.start();
  change(project);
  expect(await project.start()).toEqual({ due: ROUTES, notes: [expect.stringContaining('The code has changed')] });
  expect(await project.start()).toEqual({ due: ['/b', '/c'], notes: [] });
});

const DRAFT = '{ draft: true, steps: [{ expect: text, value: Hi }] }';
const APP_FILES = ['db.sqlite3', 'data/dev.db', 'data/dev.db-wal', 'logs/app.log', 'logs/app.log.1', 'nohup.out'];
const OWN_FILES = ['runner.config.ts', 'runner.known.json', 'runner.knowledge.md', '.runner/log', 'flows/a.flow.yaml'];

test.each([
  ['committing the code that it saw', {}, (project) => project.commit('Keep the draft')],
  ['a change to an ignored file', {}, (project) => project.write('.tmp/cache', '')],
  ["changes to the runner's own files", {}, (project) => OWN_FILES.map((file) => project.write(file, DRAFT))],
  ['the app has written its data and logs', {}, (project) => APP_FILES.map((file) => project.write(file, 'two'))],
  ['an edit, with no git', { hasGit: false }, edit],
  ['an edit, for an app on another machine', { appUrl: 'http://shop.test' }, edit],
  ['an edit, with a journal of an earlier release', { keepsHashes: false }, edit],
])('a stopped sweep resumes after %s', async (_, setup, change) => {
  await using project = shop(setup);
  project.write('draft.js', 'one');
  await project.start();
  change(project);
  const { due, notes } = await project.start();
  expect([due, notes]).toEqual([['/b', '/c'], []]);
});

test('a committed database is no code, and any other file that was written during the sweep is named', async () => {
  await using project = shop();
  project.commit('Add data', { 'dev.db': 'one' });
  await project.start();
  project.write('dev.db', 'two');
  expect((await project.start()).due).toEqual(['/b', '/c']);

  edit(project);
  project.write('orders.json', '[]');
  utimesSync(project.path('orders.json'), 30, 30);
  expect((await project.start()).notes).toEqual([
    expect.stringContaining('written during that sweep: orders.json. If'),
  ]);
});

test('a pass from --route does not stand for other code, even after the edit is undone', async () => {
  await using project = shop();
  await project.start({ route: ['/a'] });
  edit(project);
  expect(await project.start({ route: ['/b'] })).toEqual({
    due: ['/b'],
    notes: [expect.stringContaining('no filter')],
  });
  project.write('app.js', 'one');
  expect((await project.start()).due).toEqual(ROUTES);
});

test('a stopped --route run resumes on the same code, and starts over on new code', async () => {
  await using project = shop();
  const request = { route: ROUTES };
  await project.start(request);
  expect((await project.start(request)).due).toEqual(['/b', '/c']);
  edit(project);
  expect((await project.start(request)).due).toEqual(ROUTES);
  expect((await project.start(request)).due).toEqual(['/b', '/c']);
});
