// The product as a user gets it: unpacked outside the checkout, with nothing but its own dependencies.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { $ } from 'bun';
import { dependencies } from '../../package.json';
import { resolveConfig } from '../../src/config/resolve.ts';
import { loadFlows } from '../../src/flows/files/load.ts';
import { serveApp } from '../rig/app.ts';
import { Project, ROOT } from '../rig/project.ts';

const project = new Project();
const app = serveApp({ '/broken': '<script>nope()</script>', '*': '<h1>Shop</h1>' });
const installed = project.path('node_modules/claude-runner');
const run = (...args) => project.start(args, { command: [join(installed, 'bin/cli.ts')] }).done;
afterAll(() => Promise.all([project, app].map((one) => one[Symbol.asyncDispose]())));

beforeAll(async () => {
  mkdirSync(installed, { recursive: true });
  await $`${process.execPath} pm pack --quiet --filename ${project.path('.tmp/pack.tgz')}`.cwd(ROOT).quiet();
  await $`tar -xzf ${project.path('.tmp/pack.tgz')} --strip-components=1 -C ${installed}`;
  // Linked in place of an install, which would need the network.
  for (const name of Object.keys(dependencies)) {
    const link = project.path('node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
});

test('the demo finds just the planted bugs, and leaves only its results', async () => {
  const result = await run('demo');
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('4 failed, 9 of 12 routes and 2 of 3 flows passed'),
  });
  expect(
    readdirSync(project.dir)
      .filter((name) => !name.startsWith('.'))
      .sort(),
  ).toEqual(['claude-runner-demo', 'node_modules']);
  expect(project.has(`${/as recorded: (.*)/.exec(result.stdout)[1]}/add-discount.flow.md`)).toBe(true);
  expect(project.read('claude-runner-demo/report.html')).toContain('data:image/jpeg');
});

test('the library sweeps, and a reporter that throws or meddles harms nothing', async () => {
  project.write(
    'sweep.ts',
    `import { classifyFailure, defineConfig, runSweep } from 'claude-runner';
    const config = defineConfig({ appUrl: '${app.url}', driver: 'direct', workers: 1, routes: { main: ['/', '/broken'] } });
    const heard = [];
    const stop = new AbortController();
    const reporters = [() => { throw new Error('oops') }, async (event) => { event.result.status = 'passed' }, ({ type }) => heard.push(type)];
    const first = await runSweep(config, { signal: stop.signal, reporters: [({ type }) => type === 'job-finished' && stop.abort()] });
    const { results } = await runSweep(config, { reporters });
    console.log(JSON.stringify([first.state, results['/broken'].status, classifyFailure(results['/broken'].errors[0]), heard.filter((type) => type !== 'note')]));`,
  );
  const { stdout } = await project.start([], { command: [process.execPath, 'sweep.ts'] }).done;
  const events = [
    'run-started',
    'worker-started',
    'attempt-started',
    'attempt-ended',
    'job-finished',
    'worker-stopped',
    'run-ended',
  ];
  expect(JSON.parse(stdout)).toEqual(['interrupted', 'failed', 'script', events]);
});

test("the example config, and every sample in the docs, type-check in a user's project", async () => {
  const pages = ['README.md', ...new Bun.Glob('docs/*.md').scanSync({ cwd: ROOT })];
  const texts = await Promise.all(pages.map((page) => Bun.file(join(ROOT, page)).text()));
  const samples = texts.flatMap((text) => [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(([, sample]) => sample));
  // A sample with no import is a few keys of a config.
  const whole = (sample) =>
    /^import /m.test(sample)
      ? sample
      : `import type { SweepConfig } from 'claude-runner/src/types';\nexport default {\n${sample}} satisfies Partial<SweepConfig>;`;
  for (const [index, sample] of samples.entries()) project.write(`samples/${index}.ts`, whole(sample));
  project.write('samples/example.ts', await Bun.file(join(installed, 'runner.config.example.ts')).text());
  project.write('samples/wrong.ts', whole("// @ts-expect-error\nmaxPolls: '40',\n"));
  project.write(
    'samples/process.d.ts',
    'declare const process: { cwd(): string; env: Record<string, string | undefined> };',
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    target: 'es2022',
    types: [],
  };
  project.write(
    'samples/with-and-without-routes.ts',
    `import { defineConfig, runSweep, type SweepConfig } from 'claude-runner';
    export const sections = (config: SweepConfig) => Object.keys(config.routes);
    sections(defineConfig({ appUrl: '', routes: {} }));
    runSweep(defineConfig({ appUrl: '', flows: { dir: 'e2e' } }), { flow: ['order'] });`,
  );
  project.write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['samples'] }));

  const { stdout, code } = await project.start([], { command: [process.execPath, join(ROOT, 'node_modules/.bin/tsc')] })
    .done;
  expect([stdout, code]).toEqual(['', 0]);
  expect(samples.length).toBeGreaterThan(8);
});

test("the manual's flows load, and its recording is that of its text", async () => {
  await using reader = new Project();
  const [manual, readme] = await Promise.all(
    ['docs/flows.md', 'README.md'].map((page) => Bun.file(join(ROOT, page)).text()),
  );
  const files = [...manual.matchAll(/^`(flows\/[\w.-]+)`\n\n```\w+\n(.*?)^```/gms)];
  expect(files).toHaveLength(manual.match(/^```(text|yaml|js)$/gm).length);
  for (const [, file, text] of files) reader.write(file, text);
  reader.write('flows/readme.flow.md', /^```md\n(.*?)^```/ms.exec(readme)[1]);

  const flows = loadFlows(resolveConfig({ appUrl: app.url, projectDir: reader.dir }));
  expect(flows.map(({ name, recording }) => [name, recording !== undefined])).toEqual([
    ['create-order', true],
    ['import-prices', true],
    ['readme', false],
  ]);
});
