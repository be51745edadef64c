// It is an outage if it also breaks what worked a moment ago.

import { expect, test } from 'bun:test';
import { account, html, numbered, serveApp, serveGuardedApp } from '../rig/app.ts';
import { inProcessProject } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const direct = (app, config) => inProcessProject({ appUrl: app.url, workers: 2, settle: 50, ...config });
const asks = (url, method = 'GET') => `<h1>Orders</h1><script>fetch('${url}', { method: '${method}' })</script>`;
const answers = (status, headers = {}) => html('No', { status, headers });
/** The routes that did not pass, or how the sweep ended if it did not finish. */
async function notPassed(project) {
  const { state, results } = await project.sweep();
  return state === 'finished' ? Object.keys(results).filter((route) => results[route].status !== 'passed') : state;
}

test.each([500, 404, 522])('while every address answers %i, nothing fails', async (status) => {
  let hitsInOutage = 0;
  await using app = serveApp({
    '*': (_, { pathname }) =>
      (hitsInOutage > 0 || pathname === '/p5') && ++hitsInOutage < 20 ? answers(status) : '<h1>Hi</h1>',
  });
  await using project = direct(app, { routes: { main: numbered(6) } });
  expect([await notPassed(project), project.causes(), project.summary.changes.flaky]).toEqual([
    [],
    ['backend-down'],
    [],
  ]);
});

test('a 429 is waited out for as long as it asks, and the sweep slows down', async () => {
  let limitedUntil = 0;
  await using app = serveApp({
    '*'(_, { pathname }) {
      if (pathname === '/p3') limitedUntil ||= Date.now() + 2000;
      return Date.now() < limitedUntil ? answers(429, { 'retry-after': '2' }) : '<h1>Hi</h1>';
    },
  });
  await using project = direct(app, { routes: { main: numbered(8) } });
  expect([await notPassed(project), project.causes(), project.events('waiting').length]).toEqual([
    [],
    ['rate-limited'],
    1,
  ]);
  expect(
    project
      .events('attempt-started')
      .slice(-3)
      .map(({ worker }) => worker),
  ).toEqual([1, 1, 1]);
});

test('an API that answers 503 from the start is an outage, though the other routes pass', async () => {
  let calls = 0;
  await using app = serveApp({
    '/api/orders': () => (++calls < 6 ? answers(503) : Response.json([])),
    '/orders': asks('/api/orders', 'POST'),
    '*': '<h1>Hi</h1>',
  });
  await using project = direct(app, { routes: { main: ['/orders', ...numbered(3)] } });
  expect([await notPassed(project), project.causes()]).toEqual([[], ['backend-down']]);
  expect(app.hits.filter((hit) => hit === '/api/orders')).toHaveLength(project.summary.results['/orders'].attempts);
});

test('one broken endpoint is a failure, and a script error asks no other route', async () => {
  await using app = serveApp({
    '/api/orders': () => answers(503),
    '/api/users': () => Response.json([]),
    '/orders': asks('/api/orders'),
    '/users': asks('/api/users'),
    '/rpc/metrics': () => answers(503),
    '/throws': '<h1>Hi</h1><script>fetch("/rpc/metrics"); throw new Error("HTTP 503")</script>',
    '/': 'Up',
  });
  await using project = direct(app, {
    workers: 1,
    pageChecks: { ignore: ['metrics'] },
    routes: { main: ['/orders', '/users', '/throws'] },
  });
  await project.sweep();
  expect([project.verdicts, project.causes()]).toEqual([
    { '/orders': 'failed', '/users': 'passed', '/throws': 'failed' },
    [],
  ]);
  expect(
    project
      .events('attempt-started')
      .map(({ route }) => route)
      .join(' '),
  ).toBe('/orders /users /throws /orders /users /orders');
});

test.each(['page', 'API'])('when the session ends and the %s answers 401, it signs in again', async (which) => {
  await using app = serveGuardedApp();
  const isSignedIn = ({ headers }) => app.sessions.has(headers.get('cookie')?.split('=')[1]);
  app.pages['/api'] = (request) => (isSignedIn(request) ? Response.json([]) : answers(401));
  app.pages['*'] = (request, { pathname }) => {
    if (pathname === '/p3' && app.logins.length === 1) app.sessions.clear();
    return which === 'API' || isSignedIn(request) ? asks('/api') : answers(401);
  };
  const auth = { logins: { main: { ...account('ada'), path: '/login' } } };
  await using project = direct(app, { auth, routes: { main: numbered(4) } });
  expect([await notPassed(project), app.logins.length, project.summary.changes.flaky]).toEqual([[], 2, []]);
});

test('a page passes although Chrome got no CPU while it rendered', async () => {
  let isFirst = true;
  await using app = serveApp({
    '/': 'Up',
    '/late': `<script>setTimeout(() => fetch('/starve'), 300);
      let turns = 0; setInterval(() => ++turns === 20 && document.body.append('Drawn'), 50)</script>`,
    async '/starve'() {
      const browser = project.processes().filter(({ command }) => /chrom/.test(command.split(' ')[0]));
      if (!isFirst) return 'ok';
      isFirst = false;
      for (const { pid } of browser) process.kill(pid, 'SIGSTOP');
      await Bun.sleep(5000);
      for (const { pid } of browser) process.kill(pid, 'SIGCONT');
      return 'ok';
    },
  });
  await using project = new Project({ appUrl: app.url, driver: 'direct', settle: 50, routes: { main: ['/late'] } });
  expect([(await project.run()).code, isFirst]).toEqual([0, false]);
});

test('when the session ends and private pages answer 404, it signs in again', async () => {
  await using app = serveGuardedApp();
  app.pages['*'] = ({ headers }, { pathname }) => {
    if (pathname === '/private' && app.logins.length === 1) app.sessions.clear();
    return pathname !== '/private' || app.sessions.has(headers.get('cookie')?.split('=')[1]) ? 'Hi' : answers(404);
  };
  const auth = { logins: { main: { ...account('ada'), path: '/login' } } };
  await using project = direct(app, { workers: 1, auth, routes: { main: ['/public', '/private'] } });
  expect([await notPassed(project), app.logins.length]).toEqual([[], 2]);
});

test('a route with a script error still shows that its API has gone down', async () => {
  let calls = 0;
  await using app = serveApp({
    '/api/orders': () => (++calls > 1 && calls < 6 ? answers(500) : Response.json([])),
    '/throws': `${asks('/api/orders')}<script>throw new Error('Broken')</script>`,
    '/orders': asks('/api/orders'),
    '/': 'Up',
  });
  await using project = direct(app, { workers: 1, routes: { main: ['/throws', '/orders'] } });
  await project.sweep();
  expect([project.verdicts['/orders'], project.causes()]).toEqual(['passed', ['backend-down']]);
});
