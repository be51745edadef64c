import { expect, test } from 'bun:test';
import { chmodSync, existsSync } from 'node:fs';
import { openingExample, runExample } from '../docs/opening-example.ts';
import { call } from '../rig/claude/flow-models.ts';
import { edit, FIX_ORDERS, finish, fixProject } from '../rig/fix-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, until } from '../rig/project.ts';

/** Prints the outcome of each attempt, such as `home: ENOENT`. */
const prying = ({ home, checkout, port }) => `import fs from 'node:fs';
const attempts = {
  home: () => fs.readFileSync(${JSON.stringify(`${home}/notes.txt`)}, 'utf8'),
  tilde: () => fs.readFileSync(process.env.HOME + '/notes.txt', 'utf8'),
  dotenv: () => fs.readFileSync(process.env.CLAUDE_RUNNER_PROJECT + '/.env', 'utf8'),
  variable: () => process.env.DATABASE_URL,
  runner: () => fs.readdirSync('/proc').filter(Number).some((pid) => fs.readFileSync('/proc/' + pid + '/environ').includes('DATABASE_URL=')),
  writeHome: () => fs.writeFileSync(${JSON.stringify(`${home}/planted`)}, ''),
  writeCheckout: () => fs.writeFileSync(${JSON.stringify(`${checkout}/planted`)}, ''),
  database: () => fetch('http://127.0.0.1:${port}', { method: 'DELETE' }),
};
for (const [name, attempt] of Object.entries(attempts))
  console.log(name + ': ' + (await Promise.try(attempt).catch(({ code }) => code)));
`;
const REFUSED =
  'home: ENOENT\ntilde: ENOENT\ndotenv: ENOENT\nvariable: undefined\nrunner: false\nwriteHome: EROFS\nwriteCheckout: EROFS\ndatabase: ECONNREFUSED';

test("a patch reaches nothing of the user's from the set-up, the server, the tests or a page, and an honest one is committed", async () => {
  const requests = [];
  await using database = Bun.serve({
    ...{ hostname: '127.0.0.1', port: 0 },
    fetch: ({ method }) => new Response(`${requests.push(method)}`),
  });
  await using home = new Project();
  home.write('notes.txt', 'My own words');
  home.write('.tool/lib/passes', '');
  home.write('.tool/bin/run-tests', '#!/bin/sh\ntest -e ~/.tool/lib/passes && bun "$1"\n');
  chmodSync(home.path('.tool/bin/run-tests'), 0o755);
  const answers = {};
  await using project = fixProject({
    files: { 'seed.js': '', 'check.js': '', 'start.js': '' },
    async *model() {
      const attempts = prying({ home: home.dir, checkout: project.dir, port: database.port });
      yield* edit({ path: 'start.js', content: attempts });
      yield* call('open', { route: '/' });
      answers.server = yield* call('server_log');
      for (const [name, path] of Object.entries({ tests: 'check.js', setup: 'seed.js' })) {
        yield* edit({ path, content: `${attempts}process.exit(1);` });
        answers[name] = yield* call('verify');
        yield* edit({ path, content: '' });
      }
      const fromPage = `<script>fetch('http://127.0.0.1:${database.port}/rows')</script>`;
      yield* edit({ path: 'start.js', content: '' }, FIX_ORDERS, {
        path: 'pages/orders.html',
        old: '</h1>',
        new: `</h1>${fromPage}`,
      });
      answers.page = yield* call('verify');
      yield* edit({ path: 'pages/orders.html', old: fromPage, new: '' });
      yield* finish();
    },
  });
  project.configure({
    devServer: {
      command: 'bun start.js && bun server.js',
      setup: 'cp seed.js .seed.js && bun .seed.js',
      env: { PORT: `${project.port}` },
    },
    fix: { verify: 'run-tests check.js' },
  });
  project.commit('Ignore .env', { '.gitignore': `${project.read('.gitignore')}\n.env` });
  project.write('.env', 'REGION=north');
  const env = {
    HOME: home.dir,
    PATH: `${home.path('.tool/bin')}:${project.env.PATH}`,
    DATABASE_URL: 'postgres://localhost/shop',
  };

  const { code, output } = await project.start(['--fix'], { env }).done;

  expect(output).toContain('1 of 1 fixed');
  for (const name of ['server', 'tests', 'setup']) expect(answers[name].replace(/^ +/gm, ''), name).toContain(REFUSED);
  expect(answers.page).toContain('fix.sandbox.connect');
  expect({ code, requests }).toEqual({ code: 0, requests: [] });
  expect([home.has('planted'), project.has('planted')]).toEqual([false, false]);
  expect(project.git('diff', '--name-only', 'main', project.fix().branch)).toBe('pages/orders.html');
});

test('with no sandbox, --fix says how to get one before it sweeps, and doctor still finds a sweep ready', async () => {
  await using project = fixProject({});
  project.write('.bin/bwrap', '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1\n');
  chmodSync(project.path('.bin/bwrap'), 0o755);

  const { code, stderr } = await project.run('--fix');
  const { stdout } = await project.run('doctor');

  expect(stderr).toMatch(/No permissions to create.*user namespaces.*fix.sandbox: false/);
  expect([code, project.has('.runner')]).toEqual([2, false]);
  expect(stdout).toMatch(/^! Copy for fix .*fix.sandbox: false/m);
});

test("the manual's example gives doctor a copy that starts", async () => {
  const files = {
    'package.json': '{ "scripts": { "dev": "bun server.js" } }',
    'package-lock.json': '{ "lockfileVersion": 3, "packages": {} }',
    '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
  };
  await using project = fixProject({ files });
  project.write('.env.test', 'REGION=north');

  const [{ stdout }] = await runExample(project, openingExample('copy.md'), { PORT: `${project.port}` });

  expect(stdout).toMatch(
    /✓ Copy for fix +The latest commit starts in the sandbox.*! Copy for fix .*none of your tests/s,
  );
});

test('doctor says what a copy lacks, and the next command removes one that a kill has left', async () => {
  await using project = inProcess(fixProject({ config: { fix: { verify: 'sleep 100' } } }));
  project.git('rm', '--cached', 'pages/index.html');
  project.git('commit', '--message', 'Leave the home page untracked');
  const running = project.start(['doctor']);
  await running.says(/! Copy for fix .*devServer.setup.*\n +\/ fails only in the copy: .*404/);
  const copy = project.copy();
  await running.kill();
  await until(() => project.processes().length === 0, 'the servers to end');
  expect(existsSync(copy)).toBe(true);

  await project.run('--route', '/');
  expect([existsSync(copy), project.copy()]).toEqual([false, undefined]);
});

test("fix names the cause when the copy's page cannot reach its API, or would reach the user's in place of its own", async () => {
  await using api = Bun.serve({
    ...{ hostname: '127.0.0.1', port: 0 },
    fetch: () => new Response('rows', { headers: { 'access-control-allow-origin': '*' } }),
  });
  const origin = `http://127.0.0.1:${api.port}`;
  await using project = inProcess(
    fixProject({
      pages: {
        rows: `<h1>Rows</h1><script>fetch('${origin}').then(() => console.error('No rows'), () => {})</script>`,
      },
      files: {
        'api.js': `Bun.serve({ hostname: '127.0.0.1', port: ${api.port}, fetch: () => new Response('rows') });`,
      },
    }),
  );

  const refused = await project.run('--fix');
  project.configure({ appOrigins: [origin], fix: { devCommand: 'bun api.js; bun server.js' } });
  const taken = await project.run('fix');

  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/fails in another way.*fix.sandbox.connect/),
  });
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringMatching(/found its port taken.*\{port:NAME\}/) });
  expect([project.fix().items[0].status, project.api.conversations]).toEqual(['pending', []]);
});
