import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { findComparedCode } from '../../src/compare/compared-code.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { planRun } from '../../src/planning/run-plan.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { freePort } from '../rig/app.ts';
import { comparisonOf, invoices, projectWithPages } from '../rig/compare-project.ts';
import { inProcess } from '../rig/in-process.ts';

const configOf = (project, appUrl = 'http://127.0.0.1:3000') =>
  resolveConfig(
    { appUrl, routes: { main: ['/'] }, devServer: { command: 'true' } },
    { configFile: project.path('runner.config.ts') },
  );
const edit = (project) => project.write('pages/invoices.html', invoices(20));

test.each([
  ['an unknown ref', ['--base', 'mian'], edit, '--base mian is not a branch, tag or commit'],
  [
    'no git',
    [],
    (project) => rmSync(project.path('.git'), { recursive: true }),
    'Without --base-url, compare needs git',
  ],
  ['no main', [], (project) => project.git('branch', '--move', 'trunk'), 'Give --base, or --base-url'],
  ['no change', [], () => {}, "The app's code is the same as in main"],
  ['a change only to a log', [], (project) => project.write('app.log', 'GET /'), 'nothing to compare'],
  [
    'no start command',
    [],
    (project) => project.configure({ appUrl: 'http://127.0.0.1:3000', routes: { main: ['/'] } }),
    'Set devServer.command',
  ],
  ['the same address twice', ['--base-url', 'localhost:3000/'], edit, 'both at http://127.0.0.1:3000'],
  ['an address that is none', ['--base-url', 'ftp://127.0.0.1'], edit, '--base-url is "ftp://127.0.0.1"'],
  ['two bases', ['--base', 'main', '--base-url', 'localhost:3001'], edit, 'cannot be used with'],
  ['--url with a ref', ['--url', 'localhost:3001'], edit, 'Add --base-url'],
])('%s is refused before anything is written', async (_, flags, prepare, message) => {
  await using project = inProcess(projectWithPages());
  prepare(project);
  expect(await project.run('compare', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(project.has('.runner')).toBe(false);
});

test('the head has edits, new files and deletions, but no secrets or data, and the index is left alone', async () => {
  await using project = projectWithPages();
  project.commit('Add the data', { 'shop.sqlite3': 'seed' });
  edit(project);
  project.write('pages/staged.html', 'Staged');
  project.git('add', 'pages/staged.html');
  rmSync(project.path('pages/about.html'));
  for (const file of ['pages/néw page.html', '.env', 'shop.sqlite3', 'node_modules/a/index.js'])
    project.write(file, 'new');
  const status = project.git('status', '--porcelain');

  const { commits } = (await findComparedCode(configOf(project), {})).versions;
  expect(
    project.git('-c', 'core.quotePath=false', 'diff', '--name-status', commits.base, commits.head).split('\n'),
  ).toEqual(['D\tpages/about.html', 'M\tpages/invoices.html', 'A\tpages/néw page.html', 'A\tpages/staged.html']);
  expect(project.git('status', '--porcelain')).toBe(status);
});

test('the base is the commit at which the branch left main, whatever main has gained since', async () => {
  await using project = projectWithPages();
  project.commit('Go on with main', { 'pages/about.html': 'Later' });
  project.git('switch', '--create', 'feature', project.base);
  const head = project.commit('Lower the totals', { 'pages/invoices.html': invoices(20) });
  expect((await findComparedCode(configOf(project), {})).versions.commits).toEqual({ base: project.base, head });
});

test('a comparison resumes only with the same base and the same code, even if appUrl is another machine', async () => {
  await using project = projectWithPages();
  const config = configOf(project, 'https://shop.test');
  const base = { name: 'main', commit: project.base };
  const { opening } = await planRun(config, { base }, undefined);
  const unfinished = foldEvents(opening.map((event) => ({ ...event, sweep: 'a', at: 1 })));
  const resumes = async (now) => (await planRun(config, { base: now }, unfinished)).continues !== undefined;

  expect(await resumes({ ...base, name: 'origin/main' })).toBe(true);
  expect(await resumes({ ...base, commit: 'f'.repeat(40) })).toBe(false);
  expect(await resumes({ name: 'https://old.shop.test' })).toBe(false);
  edit(project);
  expect(await resumes(base)).toBe(false);
});

test('a head that does not start gives exit 2 with its output, and no difference', async () => {
  await using project = inProcess(projectWithPages());
  project.write('server.js', "throw new Error('No such module');");
  const { code, stderr } = await project.run('compare');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/The head did not start.*No such module/s)]);
  expect(comparisonOf(project)).toMatchObject({ state: 'halted', findings: [], routesPending: 2 });
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
}, 60_000);

test("copies that want the same fixed port are refused, since one would show the other's API", async () => {
  await using project = inProcess(projectWithPages());
  const api = `try { Bun.serve({ hostname: '127.0.0.1', port: ${await freePort()}, fetch() {} }) } catch (error) { console.error(error.code) }`;
  project.commit('Add an API', { 'server.js': `${api}\n${project.read('server.js')}` });
  edit(project);
  expect(await project.run('compare')).toMatchObject({ code: 2, stderr: expect.stringContaining('{port:NAME}') });
}, 60_000);
