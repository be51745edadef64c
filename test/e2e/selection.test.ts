// Narrowed runs, shards, and one sweep against the next.
import { expect, test } from 'bun:test';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { numbered } from '../rig/app.ts';
import { audits } from '../rig/claude/puppet.ts';
import { inProcess } from '../rig/in-process.ts';
import { puppetProject } from '../rig/puppet-project.ts';

/** A project in which the routes named in `errors` fail; `crash` makes claude die. */
async function shop(config = { routes: { sales: ['/a', '/b'], admin: ['/c', '/d'] } }) {
  const errors = {};
  const project = await puppetProject(config, (spawn, route) =>
    errors[route] === 'crash' ? spawn.exit(1) : audits(spawn, { errors: errors[route] ? [errors[route]] : [] }),
  );
  const swept = async (...args) => {
    project.tried.length = 0;
    return [(await project.run(...args)).code, ...project.tried];
  };
  return Object.assign(inProcess(project), { errors, swept });
}

test('a narrowed run updates only its own routes, and its exit code covers only those', async () => {
  await using project = await shop();
  Object.assign(project.errors, { '/b': 'broken', '/c': 'crash' });
  await project.run();

  expect(await project.swept('--grep', '^/[ad]$')).toEqual([0, '/a', '/d']);
  expect(await project.swept('--section', 'admin')).toEqual([1, '/c', '/d']);
  expect(await project.swept('--finding', project.summary.findings[0].id)).toEqual([1, '/b']);
  expect(await project.swept('--grep', 'nothing')).toEqual([2]);
  expect(await project.swept('--failed', '--driver', 'direct')).toEqual([2]);
  Object.assign(project.errors, { '/b': undefined, '/c': undefined });
  expect(await project.swept('--failed')).toEqual([0, '/b', '/c']);
  expect(project.summary).toMatchObject({ routesPassed: 4, changes: { fixed: ['/b'] } });
});

test('a partial run says so, and the history keeps the failures that it mended', async () => {
  await using project = await shop();
  Object.assign(project.errors, { '/a': 'one', '/b': 'two' });
  await project.run();
  Object.assign(project.errors, { '/a': undefined, '/b': undefined });
  expect((await project.run('--failed')).stdout).toContain('This was a partial run (--failed), of 2 out of 4 routes');
  await project.run();
  expect(project.summary.trend).toMatchObject([{ failed: 2 }, { failed: 0, partial: '--failed' }]);
  expect(project.summary.changes.fixed).toEqual([]);
});

test('--fail-on new sees a new fault on a route whose old one is dismissed', async () => {
  const errors = ['old fault'];
  await using project = inProcess(
    await puppetProject({ routes: { main: ['/a'] } }, (spawn) => audits(spawn, { errors })),
  );
  await project.run();
  await project.run('dismiss', project.summary.findings[0].id, '--reason', 'Later');
  errors.push('new fault');
  expect(await project.run('--fail-on', 'new')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 failed (1 new)'),
  });
  expect(project.read('.runner/junit.xml')).toMatch(/known: old fault\n.*new: new fault/);
  expect((await project.run('--fail-on', 'new')).code).toBe(0);
});

test('--bail ends at the first failure, and the resume begins with it', async () => {
  await using project = await shop();
  project.errors['/b'] = 'broken';
  expect(await project.swept('--bail')).toEqual([1, '/a', '/b']);
  project.errors['/b'] = undefined;
  expect(await project.swept('--bail')).toEqual([0, '/b', '/c', '/d']);
});

test('under CI, another commit starts anew', async () => {
  await using project = await shop();
  project.errors['/b'] = 'broken';
  for (const GITHUB_SHA of ['one', 'two']) await project.start(['--bail'], { env: { CI: 'true', GITHUB_SHA } }).done;
  expect(project.tried).toEqual(['/a', '/b', '/a', '/b']);
});

test('each sweep is compared with the last result of each route; a damaged history file costs only itself', async () => {
  await using project = await shop();
  Object.assign(project.errors, { '/a': 'old fault', '/b': 'mended fault', '/c': 'hidden fault' });
  await project.run();
  const { startedAt } = project.summary;
  Object.assign(project.errors, { '/b': undefined, '/c': 'crash', '/d': 'new fault' });
  const { stdout } = await project.run();

  expect(project.summary.changes).toMatchObject({
    newlyFailing: ['/d'],
    stillFailing: ['/a'],
    fixed: ['/b'],
    notChecked: ['/c'],
  });
  expect(project.summary.results['/a'].failingSince).toBe(startedAt);
  expect(stdout).toMatch(/New failures\n.*new fault.*\n\nStill failing\n.*old fault.*since/);

  project.write(`.runner/history/${readdirSync(project.path('.runner/history')).sort()[0]}`, '{"version": 1, "resu');
  expect((await project.run()).stderr).toContain('is damaged');
  expect(project.summary.changes.stillFailing).toEqual(['/a', '/d']);
});

test('--fail-on new with a baseline, and a dismissed finding, keep the exit code at 0 and the route failed', async () => {
  await using project = await shop();
  project.errors['/a'] = 'Order 17 is missing';
  await project.run();
  project.write('main.json', project.read('.runner/summary.json'));
  const pullRequest = ['--baseline', 'main.json', '--fail-on', 'new'];
  expect((await project.run(...pullRequest)).code).toBe(0);
  project.errors['/b'] = 'Order 204 is missing';
  expect((await project.run(...pullRequest)).code).toBe(1);

  const [{ id, routes }] = project.summary.findings;
  expect(routes).toEqual(['/a', '/b']);
  expect((await project.run('dismiss', 'f00', '--reason', 'x')).code).toBe(2);
  await project.run('dismiss', id, '--reason', 'Waits for the import', '--until', '2999-01-01');
  expect(await project.run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Known\n.*Waits for the import/),
  });
  expect(project.verdicts['/a']).toBe('failed');

  project.write('runner.known.json', project.read('runner.known.json').replace('2999', '2020'));
  expect((await project.run()).code).toBe(1);
});

test('shards split the routes, and merge names one that is missing or doubled', async () => {
  await using project = await shop({ routes: { main: numbered(8) } });
  project.errors['/p5'] = 'broken';
  for (const index of [1, 2, 3]) {
    await project.run('--shard', `${index}/3`);
    // Only what the CI recipe uploads.
    for (const name of ['events.jsonl', 'artifacts'])
      cpSync(project.path(`.runner/${name}`), project.path(`shard-${index}/${name}`), { recursive: true });
    rmSync(project.path('.runner'), { recursive: true });
  }
  expect(project.tried.toSorted()).toEqual(numbered(8));

  expect(await project.run('merge', 'shard-1', 'shard-3')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Shard 2/3 is missing'),
  });
  expect(await project.run('merge', 'shard-1', 'shard-1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Shard 1/3 was given twice'),
  });
  const env = { GITHUB_STEP_SUMMARY: project.path('job.md') };
  expect((await project.start(['merge', 'shard-3', 'shard-1', 'shard-2'], { env }).done).code).toBe(1);
  expect(project.summary).toMatchObject({
    state: 'finished',
    totalRoutes: 8,
    routesPassed: 7,
    comparedWith: 'nothing',
    usage: { turns: 32 },
  });
  expect(project.read('job.md')).toContain('1 failed, 7 of 8 passed');
  expect(JSON.parse((await project.run('report', '--format', 'json')).stdout).results).toEqual(project.summary.results);
  expect(
    project.has(`.runner/${project.summary.results['/p5'].attachments.find(({ name }) => name === 'transcript').path}`),
  ).toBe(true);
});
