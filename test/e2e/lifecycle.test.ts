// Starting, stopping, resuming and the state folder, with a puppet in claude's place.
import { expect, test } from 'bun:test';
import { hostname } from 'node:os';
import * as fc from 'fast-check';
import { numbered } from '../rig/app.ts';
import { audits } from '../rig/claude/puppet.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, ROOT, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: ['/a', '/b', '/c'] };
const statusOf = async (project) => JSON.parse((await project.run('status', '--json')).stdout);
/** Holds the first try at /b until it is let go, or ended. */
function holdingB() {
  const { promise, resolve } = Promise.withResolvers();
  const play = async (spawn, route, before) => {
    if (route === '/b' && before === 0) await Promise.race([promise, spawn.hang()]);
    if (route !== '/b' || before > 0 || Bun.peek.status(promise) === 'fulfilled') await audits(spawn);
  };
  return { play, letGo: resolve };
}

test('a sweep leaves its results in the state folder, and the next start begins a new one', async () => {
  await using project = await puppetProject({ routes }, (spawn, route) =>
    route === '/c'
      ? spawn.exit(1)
      : audits(spawn, route === '/b' ? { passed: 5, errors: ['x', 'y', 'z'] } : { passed: 8 }),
  );
  const { code, stdout, stderr } = await project.run();

  expect(code).toBe(1);
  expect(project.summary).toMatchObject({
    ...{ version: 1, totalRoutes: 3, routesTested: 3, testsPassed: 13, testsFailed: 3, routesSkipped: 1 },
    results: {
      '/a': { status: 'passed', passCount: 8, failCount: 0 },
      '/b': { status: 'failed', passCount: 5, failCount: 3, errors: ['x', 'y', 'z'] },
      '/c': { status: 'skipped', passCount: 0, failCount: 0, reason: 'crashed' },
    },
  });
  expect(JSON.parse(project.read('.runner/last-result.json'))).toMatchObject({ route: '/c', status: 'skipped' });
  expect(stdout).toMatch(/✓ \/a .*\n✗ \/b .*Next: claude-runner report/s);
  expect(stderr).toMatch(/Config: +runner.config.ts\nState: +.runner\nDev command: none/);
  expect(stdout + stderr).not.toContain('\x1b');
  expect(await statusOf(project)).toMatchObject({ state: 'finished', passed: 1, failed: 1, skipped: 1, pending: 0 });
  expect(project.read('.runner/.gitignore')).toBe('*\n');

  await project.run();
  expect(project.tried).toEqual([...routes.main, ...routes.main]);
});

test('stop finishes the route in flight; the resume follows the changed config', async () => {
  const { play, letGo } = holdingB();
  await using project = inProcess(await puppetProject({ routes }, play));
  const running = project.start();
  await until(async () => (await statusOf(project)).currentRoutes?.[0] === '/b');
  expect(await project.run()).toMatchObject({ code: 2, stderr: expect.stringContaining('is already running') });
  expect((await project.run('reset')).code).toBe(2);
  await project.run('stop');
  letGo();
  expect((await running.done).code).toBe(0);
  expect([project.verdicts, (await statusOf(project)).state]).toEqual([{ '/a': 'passed', '/b': 'passed' }, 'stopped']);

  project.configure({ routes: { main: ['/b', '/c', '/d'] } });
  project.write('.runner/.stop', '');
  const { code, stderr } = await project.run();
  expect(stderr).toMatch(/\.stop file was left.*\nResuming the sweep that started .* ago/);
  expect([code, Object.keys(project.verdicts), project.tried]).toEqual([
    0,
    ['/b', '/c', '/d'],
    ['/a', '/b', '/c', '/d'],
  ]);
});

test('pause holds the sweep until resume', async () => {
  const { play, letGo } = holdingB();
  await using project = inProcess(await puppetProject({ routes }, play));
  const running = project.start();
  await until(() => project.tried.includes('/b'));
  await project.run('pause');
  letGo();
  await until(async () => (await statusOf(project)).state === 'paused');
  expect(project.tried).toEqual(['/a', '/b']);
  await project.run('resume');
  expect([(await running.done).code, project.tried]).toEqual([0, routes.main]);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGKILL', 137],
])('%s abandons the route in flight, and the next start repeats only that one', async (signal, code) => {
  const hanging = Promise.withResolvers();
  await using project = inProcess(
    await puppetProject({ routes }, async (spawn, route, before) => {
      if (route !== '/b' || before > 0) return audits(spawn);
      hanging.resolve(await spawn.grandchild({ detached: true }));
      await spawn.hang();
    }),
  );
  const running = project.start();
  await hanging.promise;
  expect((await running.kill(signal)).code).toBe(code);
  expect(await statusOf(project)).toMatchObject({ state: 'interrupted', passed: 1, pending: 2, currentRoutes: [] });
  // After kill -9 it is the orphan guard that ends what the runner had started.
  if (signal === 'SIGKILL') await until(() => project.processes().length === 0);
  else expect([project.processes(), project.has('.runner/report.html')]).toEqual([[], true]);

  expect((await project.run()).code).toBe(0);
  expect([project.tried, project.processes()]).toEqual([['/a', '/b', '/b', '/c'], []]);
});

test('a closed pipe loses nothing', async () => {
  await using project = await puppetProject({ routes });
  await project.start([], { command: ['sh', '-c', `"${process.execPath}" "${ROOT}/bin/cli.ts" 2>&1 | true`] }).done;
  expect(project.summary).toMatchObject({ state: 'finished', routesPassed: 3 });
});

test('after kill -9 at 12 seeded moments the results are those of an unbroken sweep, and no finished route ran twice', async () => {
  const many = numbered(28);
  const isBad = (route) => route.endsWith('3');
  await using project = inProcess(
    await puppetProject({ routes: { main: many } }, (spawn, route) =>
      audits(spawn, { errors: isBad(route) ? ['broken'] : [] }),
    ),
  );
  const moments = await fc.sample(fc.record({ afterSpawn: fc.boolean(), wait: fc.integer({ min: 0, max: 120 }) }), {
    seed: 7,
    numRuns: 12,
  });

  for (const { afterSpawn, wait } of moments) {
    const finished = project.events('job-finished').map(({ route }) => route);
    const triedBefore = project.tried.length;
    const running = project.start();
    await (afterSpawn ? until(() => project.tried.length > triedBefore) : running.says('Dev command'));
    // The last route is kept for the unbroken run, so that no start here finishes the sweep.
    await Promise.race([Bun.sleep(wait), until(() => project.tried.length > triedBefore + 1 || running.child.killed)]);
    await running.kill();
    expect(project.tried.slice(triedBefore).filter((route) => finished.includes(route))).toEqual([]);
  }
  await project.run();
  expect(project.verdicts).toEqual(
    Object.fromEntries(many.map((route) => [route, isBad(route) ? 'failed' : 'passed'])),
  );
  expect(project.events('job-finished').map(({ route }) => route)).toEqual(many);
});

test('a torn journal line and an empty progress.json cost nothing', async () => {
  const { play } = holdingB();
  await using project = inProcess(await puppetProject({ routes }, play));
  const running = project.start();
  await until(() => project.tried.includes('/b'));
  await running.kill();
  project.write('.runner/events.jsonl', `${project.read('.runner/events.jsonl')}{"type":"job-fini`);
  project.write('.runner/progress.json', '');

  expect(await statusOf(project)).toMatchObject({ state: 'interrupted', passed: 1 });
  expect((await project.run()).code).toBe(0);
  expect(project.events('job-finished')).toHaveLength(3);
});

test('when the journal cannot grow the sweep halts with the cause, and resumes once it can', async () => {
  await using project = await puppetProject({ routes: { main: numbered(30) } });
  // With the signal out of the way, a write past the limit fails as on a full disk.
  project.write('runner.config.ts', `process.on('SIGXFSZ', () => {});\n${project.read('runner.config.ts')}`);
  const limited = ['bash', '-c', `ulimit -f 8; exec "${process.execPath}" "${ROOT}/bin/cli.ts"`];
  const { code, stderr } = await project.start([], { command: limited }).done;
  expect([code, stderr]).toEqual([3, expect.stringContaining('The journal cannot be written')]);

  expect((await project.run()).code).toBe(0);
  expect(project.events('job-finished')).toHaveLength(30);
});

test('of several runners that find a stale lock, exactly one takes it; the program that now has its id is left alone', async () => {
  const { play, letGo } = holdingB();
  await using project = await puppetProject({ routes }, play);
  await using stranger = Bun.spawn(['sleep', '600']);
  const heir = { pid: stranger.pid, started: '1' };
  project.write('.runner/.lock/x', '');
  project.write(
    '.runner/.lock-owner',
    JSON.stringify({ ...heir, host: hostname(), mark: 'an-earlier-run', children: [heir] }),
  );

  const runners = Array.from({ length: 4 }, () => project.start());
  await until(() => runners.filter(({ child }) => child.exitCode === 2).length === 3);
  letGo();
  expect((await Promise.all(runners.map(({ done }) => done))).map(({ code }) => code).sort()).toEqual([0, 2, 2, 2]);
  expect([project.tried, stranger.killed]).toEqual([routes.main, false]);
});

test('--dry-run lists the URLs and touches nothing; reset keeps saved logins', async () => {
  await using project = inProcess(await puppetProject({ routes }));
  expect((await project.run('--dry-run', '--url', 'http://127.0.0.1:9/shop')).stdout).toContain(
    'http://127.0.0.1:9/shop/b',
  );
  expect(project.has('.runner')).toBe(false);

  await project.run();
  project.write('.runner/logins/admin.json', '{}');
  expect((await project.run('reset')).code).toBe(0);
  expect(['events.jsonl', 'history', 'logins/admin.json'].map((file) => project.has(`.runner/${file}`))).toEqual([
    false,
    false,
    true,
  ]);
});

test.each([
  [undefined, /There is no .*runner.config.ts. Run claude-runner init/],
  ['export default {\n  appUrl: ,\n}', /runner.config.ts:2: .*Fix the syntax/],
  ['export const config = {}', /has no default export/],
  [
    "export default { appUrl: 'localhost:9', routes: { a: ['/'] }, maxPolls: '40' }",
    /maxPolls is "40"; it must be a number. Remove the quotes/,
  ],
  ["export default { appUrl: 'localhost:9', routes: { a: [] } }", /routes is empty/],
  [
    "export default { appUrl: 'localhost:9', routes: { a: ['/'] }, claude: { command: 'no-claude' } }",
    /no-claude was not found. Install/,
  ],
])('a config that cannot be used gives exit 2, a remedy and no state: %#', async (source, message) => {
  await using project = new Project(source);
  const { code, stderr } = await project.run();
  expect(stderr).toMatch(message);
  expect([code, /\n\s+at /.test(stderr), project.has('.runner')]).toEqual([2, false, false]);
});

test('a mistyped command is an error, never a start', async () => {
  await using project = await puppetProject({ routes });
  expect(await project.run('stauts')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean status'),
  });
  expect(await project.run('--fresh', 'status')).toMatchObject({ code: 2 });
  expect(project.tried).toEqual([]);
});
