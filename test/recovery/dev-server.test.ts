// Dev servers that are really started and killed, under a sweep that opens no browser.
import { expect, test } from 'bun:test';
import { devServerApp, freePort, html, redirect, serveApp } from '../rig/app.ts';
import { checked, fakeDriver, fetchDriver } from '../rig/fake-driver.ts';
import { inProcessProject } from '../rig/in-process.ts';

const projectOf = (settings, openDriver = fetchDriver) =>
  inProcessProject({ workers: 4, routes: { main: ['/a'] }, ...settings }, openDriver);
const serverStarts = (project) => project.read('server-pids').trim().split('\n').length;

test('a route that brings the server down each time is skipped, and the others pass', async () => {
  await using project = projectOf({ ...(await devServerApp()), routes: { main: ['/a', '/b', '/deadly', '/c', '/d'] } });
  await project.sweep();
  expect(project.verdicts).toEqual({
    '/a': 'passed',
    '/b': 'passed',
    '/deadly': 'crashed',
    '/c': 'passed',
    '/d': 'passed',
  });
});

test('a taken port is reported, and its holder lives on', async () => {
  await using holder = serveApp({ '*': () => html('Bad gateway', { status: 502 }) });
  const { devServer } = await devServerApp({ PORT: `${holder.port}` });
  await using project = projectOf({ appUrl: holder.url, devServer });

  expect(await project.sweep()).toMatchObject({
    state: 'halted',
    detail: expect.stringContaining(`cannot use port ${holder.port}, which is taken`),
  });
  expect([(await fetch(holder.url)).status, project.verdicts]).toEqual([502, {}]);
});

test.each([
  ['twice, is started again', 2, 'kill -9 $$', 'finished'],
  ['behind a shell, is started again', 2, "sh -c 'kill -9 $$'; exit $?", 'finished'],
  ['each time, halts the sweep', 9, 'kill -9 $$', 'halted'],
])('a dev server that is killed while it starts, %s', async (_, kills, kill, state) => {
  const { appUrl, devServer } = await devServerApp();
  const command = `echo >> starts; if [ $(wc -l < starts) -le ${kills} ]; then ${kill}; fi; ${devServer.command}`;
  await using project = projectOf({ appUrl, devServer: { ...devServer, command } });
  expect(await project.sweep()).toMatchObject({ state, routesPassed: state === 'finished' ? 1 : 0 });
  expect(project.read('starts')).toHaveLength(3);
});

test("a dev server that fails shows its output's tail; with none, the app is waited for and the sweep halts", async () => {
  await using project = projectOf({ appUrl: `http://127.0.0.1:${await freePort()}`, appTimeout: 300 });
  const devServer = { command: 'echo >> starts; echo cannot find module left-pad; exit 7' };
  expect(await project.sweep({}, { devServer })).toMatchObject({
    state: 'halted',
    detail: expect.stringMatching(/exit code 7.*cannot find module left-pad/s),
  });
  expect(project.read('starts')).toHaveLength(1);
  expect(await project.sweep()).toMatchObject({
    state: 'halted',
    detail: expect.stringContaining('Start the app, or set devServer'),
  });
});

test('a dev server that ends when its stdin closes stays up', async () => {
  const { appUrl, devServer } = await devServerApp();
  await using project = projectOf({
    appUrl,
    devServer: { ...devServer, command: `${devServer.command} & cat; kill $!` },
  });
  expect([(await project.sweep()).routesPassed, serverStarts(project)]).toEqual([1, 1]);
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
  await using project = projectOf(
    { appUrl: app.url },
    fakeDriver(() => ({ outcome: checked() })),
  );
  expect(await project.sweep()).toMatchObject({ routesPassed: 1, incidents: [] });
});
