// The pages of a sandboxed copy of the app, and another server on this machine that they call by its full address.
import { expect, jest, test } from 'bun:test';
import { SessionStore } from '../../src/browser/auth/session-store.ts';
import { Browsers } from '../../src/browser/browsers.ts';
import { sandboxRule } from '../../src/browser/gate/sandbox.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { account, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { HAS_FIREFOX, QUICKEST_CHROME, serveEndpoint } from '../rig/browsers.ts';

const REMEDY = /refused by the sandbox.*fix\.sandbox\.connect.*appOrigins/;
const script = (source) => new Response(source, { headers: { 'content-type': 'text/javascript' } });

function serveApi() {
  const answer = (request, _, server) =>
    request.headers.has('upgrade')
      ? void server.upgrade(request)
      : new Response('{}', { headers: { 'access-control-allow-origin': '*' } });
  return serveApp({ '*': answer }, { websocket: { message() {} } });
}

/** Runs in a page or a worker. */
function callApi(port, from, withSocket = true) {
  const socket = () =>
    new Promise((done) =>
      Object.assign(new WebSocket(`ws://127.0.0.1:${port}/${from}-socket`), { onopen: done, onclose: done }),
    );
  return Promise.allSettled([fetch(`http://127.0.0.1:${port}/${from}`, { method: 'POST' }), withSocket && socket()]);
}

function sandboxed(settings, reachablePorts) {
  const config = resolveConfig({ routes: { main: ['/'] }, ...settings });
  const sessions = new SessionStore(config);
  const visitor = { role: sessions.roleOf('main'), target: { browser: config.browsers[0] } };
  return { visitor, browser: new Browsers({ config, sessions, sandbox: { reachablePorts } }) };
}

for (const kind of ['Chrome', 'Firefox', 'an endpoint']) {
  test.skipIf(kind === 'Firefox' && !HAS_FIREFOX)(`in ${kind}, only the listed ports are reached`, async () => {
    await using own = serveApi();
    await using users = serveApi();
    // A browser that the runner did not start cannot keep a worker from opening a socket.
    const workerHasSocket = kind !== 'an endpoint';
    const call = (from, withSocket) =>
      `Promise.all([${own.port}, ${users.port}].map((port) => (${callApi})(port, '${from}', ${withSocket})))`;
    await using app = serveApp({
      '/': (_, { port }) => `<iframe src="http://localhost:${port}/frame"></iframe><script>done = Promise.all([
        ${call('page')},
        new Promise((done) => { onmessage = done }),
        new Promise((done) => { new Worker('/worker.js').onmessage = done }),
        fetch('/moved').catch(() => {}),
        fetch('http://localhost:${users.port}/by-name').catch(() => {}),
      ]).then(() => true)</script>`,
      '/frame': `<script>${call('frame')}.then(() => parent.postMessage('', '*'))</script>`,
      '/worker.js': () => script(`${call('worker', workerHasSocket)}.then(() => postMessage(''))`),
      '/moved': () => redirect(`${users.url}/redirected`),
    });
    await using endpoint = kind === 'an endpoint' ? await serveEndpoint('cdp') : undefined;
    const browsers = [endpoint ? { endpoint: endpoint.address } : kind === 'Firefox' ? 'firefox' : QUICKEST_CHROME];
    const opened = sandboxed({ appUrl: app.url, driver: 'direct', browsers }, [app.port, own.port]);
    await using browser = opened.browser;
    await using visit = await browser.visit({
      ...opened.visitor,
      policy: 'flow',
      signal: AbortSignal.timeout(100_000),
    });
    await visit.goto(app.url);
    const { tab, log } = visit;
    await tab.page.evaluate('done');
    await tab.page.goto(`${users.url}/opened`).catch(() => {});

    expect(users.hits).toEqual([]);
    const sockets = ['/frame-socket', '/page-socket', ...(workerHasSocket ? ['/worker-socket'] : [])];
    expect(own.hits.sort()).toEqual(['/frame', '/page', '/worker', ...sockets].sort());
    expect(log.requestErrors).toContainEqual({
      method: 'POST',
      url: `${users.url}/page`,
      how: expect.stringMatching(REMEDY),
    });
    expect(log.traffic.failed).toEqual([]);
    if (kind === 'Chrome')
      expect(log.consoleErrors.find(({ text }) => text.includes('page-socket')).text).toMatch(REMEDY);
  });
}

test('a sign-in that the sandbox stops says so', async () => {
  await using users = serveApi();
  await using app = serveApp({
    '/': () => redirect('/login'),
    '/login': LOGIN_FORM.replace('action="/login"', `action="${users.url}/login"`),
  });
  const auth = { logins: { main: account('ann') } };
  const { visitor, ...opened } = sandboxed({ appUrl: app.url, driver: 'direct', browsers: [QUICKEST_CHROME], auth }, [
    app.port,
  ]);
  await using browser = opened.browser;
  const result = await browser.signIn(visitor, `${app.url}/`, AbortSignal.timeout(60_000));
  expect(result).toMatchObject({ detail: expect.stringMatching(REMEDY) });
  expect(users.hits).toEqual([]);
});

test('a name that cannot be looked up in time is not reached, and one that leads elsewhere is', async () => {
  const verdictOf = (url, lookUp) => sandboxRule({ reachablePorts: [4444] }, lookUp)({ url });
  expect(await verdictOf('http://far.test/', async () => ['192.0.2.1'])).toBeUndefined();
  expect(await verdictOf('http://near.test/', async () => ['127.0.0.1'])).toEqual({ kind: 'abort' });
  jest.useFakeTimers();
  const verdict = verdictOf('http://slow.test/', () => new Promise(() => {}));
  jest.advanceTimersByTime(5000);
  jest.useRealTimers();
  expect(await verdict).toEqual({ kind: 'abort' });
});
