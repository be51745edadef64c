// Servers and browsers that are really killed.

import { expect, test } from 'bun:test';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { devServerApp, html, numbered, serveApp } from '../rig/app.ts';
import { audits, events } from '../rig/claude/puppet.ts';
import { inProcess, inProcessProject } from '../rig/in-process.ts';
import { certificate } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const direct = { driver: 'direct', workers: 4 };
const serverPids = (project) => project.read('server-pids').trim().split('\n').map(Number);
const causes = (project) => project.summary.incidents.map(({ cause }) => cause);

test('the dev server is started, killed under four workers, and started again: one incident, no failure', async () => {
  await using project = new Project({
    ...direct,
    ...(await devServerApp({ DELAY: '100', NOISE: '300000' })),
    routes: { main: numbered(20) },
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
    workers: 1,
    appUrl,
    devServer: { ...devServer, command: 'sh serve.sh' },
    routes: { main: numbered(12) },
  });
  project.write('serve.sh', `(${devServer.command}; true) &\nwait\n`);
  const running = project.start();
  await running.says('✓ /p2');
  // As when the machine's OOM killer takes both, the guard gets no chance to end the server.
  process.kill(project.processes().find(({ command }) => command.includes('orphan-guard')).pid, 'SIGKILL');
  await running.kill();

  expect([(await project.run()).code, serverPids(project).length]).toEqual([0, 2]);
});

test('a proxy that answers 503 for a while is an outage, and one route that always does is a failure', async () => {
  let refusals = 0;
  await using app = serveApp({
    '/always': () => html('Down', { status: 503 }),
    '*': () => (app.hits.includes('/p3') && refusals++ < 6 ? html('Down', { status: 503 }) : '<h1>Shop</h1>'),
  });
  await using project = inProcessProject({
    driver: 'direct',
    workers: 1,
    appUrl: app.url,
    routes: { main: [...numbered(4), '/always'] },
  });
  await project.sweep();
  expect([project.summary.routesPassed, project.verdicts['/always'], causes(project)]).toEqual([
    4,
    'failed',
    ['app-down'],
  ]);
});

test('a self-signed certificate is named, and one setting covers the sweep and discovery', async () => {
  await using project = inProcess(new Project());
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

// These two mostly wait for timeouts.
test.concurrent('slow is not dead', async () => {
  await using project = inProcessProject({
    ...direct,
    ...(await devServerApp({ DELAY: '4500' })),
    pollInterval: 100,
    maxPolls: 10,
    routes: { main: ['/a'] },
  });
  expect([(await project.sweep()).routesPassed, serverPids(project).length]).toEqual([1, 1]);
});

test.concurrent('a killed Chrome is launched again, and a tab that always hangs costs only its route', async () => {
  await using app = serveApp({
    '/hangs': '<h1>Shop</h1><script>onload = () => { while (true); }</script>',
    '*': () => Bun.sleep(100).then(() => '<h1>Shop</h1>'),
  });
  await using project = new Project({
    ...direct,
    appUrl: app.url,
    pollInterval: 100,
    maxPolls: 10,
    routes: { main: [...numbered(12), '/hangs'] },
  });
  const running = project.start();
  await running.says('✓ /p3');
  process.kill(project.chrome().pid, 'SIGKILL');
  await running.done;

  expect([project.summary.routesPassed, project.verdicts['/hangs']]).toEqual([12, 'crashed']);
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
