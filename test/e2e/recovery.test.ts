// Servers and browsers that are really killed.
import { expect, test } from 'bun:test';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { devServerApp, freePort, html, numbered, redirect, serveApp } from '../rig/app.ts';
import { audits, events } from '../rig/claude/puppet.ts';
import { certificate } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const direct = { driver: 'direct', workers: 4 };
const serverPids = (project) => project.read('server-pids').trim().split('\n').map(Number);
const causes = (project) => project.summary.incidents.map(({ cause }) => cause);

test('the dev server is started, killed under four workers, and started again: one incident, no failure', async () => {
  await using project = new Project({
    ...direct,
    ...(await devServerApp({ DELAY: '100', NOISE: '200000' })),
    routes: { main: numbered(40) },
  });
  const running = project.start();
  await running.says('✓ /p5');
  process.kill(serverPids(project)[0], 'SIGKILL');

  expect((await running.done).code).toBe(0);
  expect([causes(project), serverPids(project).length]).toEqual([['app-down', 'app-down'], 2]);
  expect(Bun.file(project.path('.runner/dev-server.log')).size).toBeLessThan(2_500_000);
});

test("after kill -9 the next start ends the old server's whole tree, and gets the port", async () => {
  const { appUrl, devServer } = await devServerApp({ DELAY: '100' });
  await using project = new Project({
    ...direct,
    appUrl,
    devServer: { ...devServer, command: 'sh serve.sh' },
    routes: { main: numbered(30) },
  });
  project.write('serve.sh', `(${devServer.command}; true) &\nwait\n`);
  const running = project.start();
  await running.says('✓ /p2');
  await running.kill();

  expect([(await project.run()).code, serverPids(project).length]).toEqual([0, 2]);
});

test('a route that brings the server down each time is skipped, and the others pass', async () => {
  await using project = new Project({
    ...direct,
    ...(await devServerApp()),
    routes: { main: ['/a', '/b', '/deadly', '/c', '/d'] },
  });
  await project.run();
  expect(project.verdicts).toEqual({
    '/a': 'passed',
    '/b': 'passed',
    '/deadly': 'crashed',
    '/c': 'passed',
    '/d': 'passed',
  });
});

test('slow is not dead', async () => {
  await using project = new Project({
    ...direct,
    ...(await devServerApp({ DELAY: '4500' })),
    pollInterval: 100,
    maxPolls: 10,
    routes: { main: ['/a'] },
  });
  expect([(await project.run()).code, serverPids(project).length]).toEqual([0, 1]);
});

test('a taken port is reported, and its holder lives on', async () => {
  await using holder = serveApp({ '*': () => html('Bad gateway', { status: 502 }) });
  const { devServer } = await devServerApp({ PORT: `${holder.port}` });
  await using project = new Project({ ...direct, appUrl: holder.url, devServer, routes: { main: ['/a'] } });

  expect(await project.run()).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`cannot use port ${holder.port}, which is taken`),
  });
  expect([(await fetch(holder.url)).status, project.verdicts]).toEqual([502, {}]);
});

test.each([
  ['twice, is started again', 2, 'kill -9 $$', 0],
  ['behind a shell, is started again', 2, "sh -c 'kill -9 $$'; exit $?", 0],
  ['each time, halts the sweep', 9, 'kill -9 $$', 3],
])('a dev server that is killed while it starts, %s', async (_, kills, kill, code) => {
  const { appUrl, devServer } = await devServerApp();
  const command = `echo >> starts; if [ $(wc -l < starts) -le ${kills} ]; then ${kill}; fi; ${devServer.command}`;
  await using project = new Project({
    ...direct,
    appUrl,
    devServer: { ...devServer, command },
    routes: { main: ['/a'] },
  });
  expect([(await project.run()).code, project.read('starts').length]).toEqual([code, 3]);
});

test("a dev server that fails shows its output's tail; with none, the app is waited for and the sweep halts", async () => {
  const config = {
    ...direct,
    appUrl: `http://127.0.0.1:${await freePort()}`,
    appTimeout: 300,
    routes: { main: ['/a'] },
  };
  await using project = new Project({
    ...config,
    devServer: { command: 'echo >> starts; echo cannot find module left-pad; exit 7' },
  });
  expect(await project.run()).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/exit code 7.*cannot find module left-pad/s),
  });
  expect(project.read('starts')).toHaveLength(1);
  project.configure(config);
  expect(await project.run()).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Start the app, or set devServer'),
  });
});

test.each([
  ['302', () => redirect('/a')],
  ['401', () => html('Who?', { status: 401 })],
  [
    'only to requests for HTML',
    ({ headers }) => (headers.get('accept').includes('text/html') ? 'Hello' : html('', { status: 503 })),
  ],
])('an app whose root answers %s is up', async (_, root) => {
  await using app = serveApp({ '/': root, '*': () => html('', { status: 503 }) });
  await using project = await puppetProject({ appUrl: app.url, routes: { main: ['/a'] } });
  expect([(await project.run()).code, causes(project)]).toEqual([0, []]);
});

test('a proxy that answers 503 for a while is an outage, and one route that always does is a failure', async () => {
  let refusals = 0;
  await using app = serveApp({
    '/always': () => html('Down', { status: 503 }),
    '*': () => (app.hits.includes('/p3') && refusals++ < 6 ? html('Down', { status: 503 }) : '<h1>Shop</h1>'),
  });
  await using project = new Project({
    driver: 'direct',
    workers: 1,
    appUrl: app.url,
    routes: { main: [...numbered(4), '/always'] },
  });
  await project.run();
  expect([project.summary.routesPassed, project.verdicts['/always'], causes(project)]).toEqual([
    4,
    'failed',
    ['app-down'],
  ]);
});

test('a self-signed certificate is named, and one setting covers the sweep and discovery', async () => {
  await using project = new Project();
  await using app = serveApp(
    { '/sitemap.xml': () => new Response('https://shop.test/listed'), '*': '<h1>A shop with a certificate</h1>' },
    { tls: certificate(project.dir) },
  );
  const config = { ...direct, appUrl: app.url, routes: { main: ['/a'] } };
  project.configure(config);
  expect(await project.run()).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/certificate .* chrome.ignoreCertErrors/),
  });

  project.configure({ ...config, chrome: { ignoreCertErrors: true } });
  expect((await project.run()).code).toBe(0);
  expect((await project.run('discover')).stdout).toContain('/listed');
});

test('a killed Chrome is launched again, and a tab that always hangs costs only its route', async () => {
  await using app = serveApp({
    '/hangs': '<h1>Shop</h1><script>onload = () => { while (true); }</script>',
    '*': () => Bun.sleep(100).then(() => '<h1>Shop</h1>'),
  });
  await using project = new Project({
    ...direct,
    appUrl: app.url,
    pollInterval: 100,
    maxPolls: 10,
    routes: { main: [...numbered(24), '/hangs'] },
  });
  const running = project.start();
  await running.says('✓ /p3');
  process.kill(project.chrome().pid, 'SIGKILL');
  await running.done;

  expect([project.summary.routesPassed, project.verdicts['/hangs']]).toEqual([24, 'crashed']);
  expect(new Set(causes(project))).toEqual(new Set(['browser-down']));
});

test("the user's Chrome is started, and asked to quit and started again when the extension stays unreachable", async () => {
  await using project = await puppetProject({ routes: {} }, (spawn, _, before) =>
    before < 2
      ? spawn.print(
          events.init(),
          ...events.browserCall('tabs_context_mcp', {}, 'Browser extension is not connected.'),
          events.result(),
        )
      : audits(spawn),
  );
  const chrome = {
    restart: true,
    executable: await findBrowser(),
    userDataDir: project.path('.tmp/profile'),
    args: ['--ozone-platform=headless', '--no-first-run', '--proxy-server=127.0.0.1:9'],
  };
  project.configure({ routes: { main: ['/a'] }, chrome });
  const { code, stderr } = await project.run();

  const usersChrome = project
    .processes()
    .find(({ command }) => command.includes('--restore-last-session') && !command.includes('--type='));
  expect([code, stderr]).toEqual([0, expect.stringContaining('Chrome was restarted')]);
  // While it restores its tabs, Chrome can swallow a SIGTERM.
  process.kill(usersChrome.pid, 'SIGKILL');
  await until(() => project.processes().length === 0);
});

test('a dev server that ends when its stdin closes stays up', async () => {
  const { appUrl, devServer } = await devServerApp();
  const command = `${devServer.command} & cat; kill $!`;
  await using project = new Project({
    appUrl,
    driver: 'direct',
    devServer: { ...devServer, command },
    routes: { main: ['/'] },
  });
  expect((await project.run()).code).toBe(0);
});
