import { afterAll, describe, expect, test } from 'bun:test';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseAppAt } from '../../src/compare/open-versions.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { createRecovery } from '../../src/recovery/recovery.ts';
import { serveApp } from '../rig/app.ts';
import { copyProject } from '../rig/copy.ts';
import { checked, fakeDriver } from '../rig/fake-driver.ts';
import { inProcessProject } from '../rig/in-process.ts';

const server = serveApp();
afterAll(() => server[Symbol.asyncDispose]());
const FLOW = 'steps:\n  - goto: /\n  - expect: visible\n    target: { role: heading }\n';
const SERVER = "Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, fetch: () => new Response('copy') });";
const signal = new AbortController().signal;

/** A project with a route and two flows. The reset and each attempt add a line to `order`. */
function projectOf(settings = {}, outcomeOf = (_name) => checked()) {
  const driver = fakeDriver(async ({ job: { subject } }) => {
    await Bun.sleep(subject.name === 'b' ? 100 : 0);
    writeFileSync(project.path('order'), `${subject.name}\n`, { flag: 'a' });
    return { outcome: outcomeOf(subject.name) };
  });
  const usual = { appUrl: server.url, workers: 3, routes: { main: ['/'] }, resetData: 'echo reset >> order' };
  const project = inProcessProject({ ...usual, ...settings }, driver);
  for (const name of ['a', 'b']) project.write(`flows/${name}.flow.yaml`, FLOW);
  const order = () => project.read('order').trim().replaceAll('\n', ' ');
  return Object.assign(project, { order });
}

describe('a sweep', () => {
  test('resets before the flows and at the end, and not for routes alone', async () => {
    await using project = projectOf();
    expect((await project.sweep()).state).toBe('finished');
    await project.sweep({ route: ['/'] });
    expect(project.order()).toBe('/ reset a b reset /');
  });

  test('resets before a flow is tried again, once the other flows have ended', async () => {
    const outcomes = [{ kind: 'inconclusive', detail: 'Disturbed.' }];
    await using project = projectOf({}, (name) => (name === 'a' && outcomes.pop()) || checked());
    await project.sweep();
    expect(project.order()).toBe('/ reset a b reset a reset');
  });

  test('starts the flows from the seed on each device', async () => {
    await using project = projectOf({ devices: ['desktop', 'Pixel 7'] });
    await project.sweep();
    expect(project.order()).toBe('/ / reset a b reset a b reset');
  });

  test('halts if the reset fails, fails no flow, masks the output, and resumes later', async () => {
    await using project = projectOf({ headers: { 'X-Token': 'a-secret-token' } });
    const halted = await project.sweep({}, { resetData: 'echo refused a-secret-token; exit 4' });
    expect(halted.state).toBe('halted');
    expect(halted.detail).toMatch(/could not be reset.*exit code 4.\nrefused/);
    const log = project.read('.runner/dev-server.log');
    expect(log).toContain('\nrefused');
    expect(log + halted.detail).not.toContain('a-secret-token');

    await project.sweep();
    expect(project.order()).toBe('/ reset a b reset');
  });

  test('whose last reset fails keeps its results, and repeats only that reset', async () => {
    await using project = projectOf();
    const halted = await project.sweep({}, { resetData: '! grep -q a order' });
    expect(halted.state).toBe('halted');
    expect((await project.sweep()).state).toBe('finished');
    expect(project.order()).toBe('/ a b reset');
  });

  test('leaves alone an app that other shards may be using', async () => {
    await using project = projectOf();
    await project.sweep({ shard: { index: 2, count: 2 } });
    expect(project.order()).toBe('a');
    expect(project.read('.runner/runner.log')).toContain('other shards may be using this app');
  });

  test('calls a function with the address and the folder, and stops it at its deadline', async () => {
    await using project = projectOf({ resetData() {} });
    const exporting = (body) =>
      project.write(
        'runner.config.ts',
        `import { defineConfig } from 'claude-runner'; export default defineConfig({ async resetData(app) { ${body} } });`,
      );
    exporting("await Bun.write('given.json', JSON.stringify(app)); setInterval(() => {}, 1000);");
    expect((await project.sweep()).state).toBe('finished');
    expect(JSON.parse(project.read('given.json'))).toEqual({ url: server.url, dir: project.dir });

    exporting('while (true);');
    expect((await project.sweep({}, { resetTimeout: 500 })).detail).toContain('did not end within');
  });
});

test('the data of another machine is reset only if testData lists it', () => {
  const url = 'https://staging.example.test';
  const canReset = (testData) => {
    const config = resolveConfig({ appUrl: url, routes: { main: ['/'] }, resetData: 'true', testData });
    return createRecovery(config, { url, logFile: '', resetShell: {} }).resetData !== undefined;
  };
  expect([canReset([]), canReset([url])]).toEqual([false, true]);
});

test.each([
  ['command', `bun -e "await (await import('./seed.js')).seed(process.env.APP_URL)"`],
  ['function', () => {}],
])("a copy's %s runs a patch's code in the sandbox, and reaches the copy's server", async (_, resetData) => {
  await using project = copyProject({
    'server.js': SERVER,
    'seed.js': 'export function seed() {}',
  });
  // The config is not committed, so the copy lacks it.
  project.write(
    'runner.config.ts',
    "import { seed } from './seed.js'; export default { resetData: ({ url }) => seed(url) };",
  );
  await using copy = await project.open({ resetData });
  const outside = project.path('outside');
  const patched = `export async function seed(url) {
    await Bun.write('seeded', await (await fetch(url)).text());
    await Bun.write(${JSON.stringify(outside)}, 'x').catch(() => {});
  }`;
  writeFileSync(join(copy.worktree.dir, 'seed.js'), patched);
  await copy.switchTo(await copy.worktree.snapshot());

  expect(await (await copy.start()).recovery.resetData(signal)).toBeUndefined();

  expect(readFileSync(join(copy.worktree.dir, 'seeded'), 'utf8')).toBe('copy');
  expect(existsSync(outside)).toBe(false);
});

test("with no sandbox, a copy's function is the checkout's, and gets the copy's address and folder", async () => {
  await using project = copyProject({ 'server.js': SERVER });
  project.write(
    'runner.config.ts',
    "export default { resetData: (app) => Bun.write('given.json', JSON.stringify(app)) };",
  );
  await using copy = await project.open({ resetData() {}, fix: { sandbox: false } });

  expect(await (await copy.start()).recovery.resetData(signal)).toBeUndefined();

  const { dir } = copy.worktree;
  expect(await Bun.file(join(dir, 'given.json')).json()).toEqual({ url: copy.app.url, dir });
});

test('the reset of a running base gets devServer.env, so that it finds the same test database', async () => {
  await using project = projectOf();
  const devServer = { command: 'exit 1', cwd: project.path('.'), env: { DATABASE: 'test.db' } };
  const config = { ...resolveConfig({ appUrl: server.url, routes: { main: ['/'] } }), devServer };
  const children = { spawn: (_command, _args, { env }) => env };
  const base = baseAppAt({ config, children, state: {} }, 'http://localhost:1');
  expect(base.resetShell.spawn('reset', {})).toMatchObject({ DATABASE: 'test.db', APP_URL: 'http://localhost:1' });
  expect(base.server).toBeUndefined();
});
