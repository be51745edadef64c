// A route's verdict does not depend on the routes before it, or beside it.
import { expect, test } from 'bun:test';
import { account, html, LOGIN_FORM, numbered, redirect, serveApp, serveGuardedApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { messyApp, resultsOf } from '../rig/messy-app.ts';
import { Project } from '../rig/project.ts';

const direct = (app, config) =>
  inProcess(new Project({ appUrl: app.url, driver: 'direct', workers: 1, settle: 50, ...config }));
const page = (script) => `<h1>Shop</h1><script>${script}</script>`;
const script = (source) => () => new Response(source, { headers: { 'content-type': 'text/javascript' } });

test('routes that leave things behind give the same results in any order, with any number of workers', async () => {
  await using app = messyApp(18);
  expect(await resultsOf(app, { workers: 1 })).toEqual(app.expected);
  expect(await resultsOf(app, { workers: 3, seed: 1 })).toEqual(app.expected);
});

test('an app that mocks its API with a service worker works on every route', async () => {
  await using app = serveApp({
    '/mock.js': script(`onactivate = () => clients.claim();
      onfetch = (event) => { if (event.request.url.endsWith('/api')) event.respondWith(new Response('Mocked')) }`),
    '/api': () => html('', { status: 500 }),
    '*': `<script>navigator.serviceWorker.register('/mock.js');
      navigator.serviceWorker.oncontrollerchange = () => fetch('/api').then((answer) => answer.text()).then((text) => document.body.append(text))</script>`,
  });
  await using project = direct(app, { routes: { main: numbered(3) } });
  expect((await project.run()).code).toBe(0);
});

test.each([
  ['/logout', 3],
  ['/leave', 1],
  ['/leave', 3],
])('public pages are swept signed in after %s, with %i workers', async (exit, workers) => {
  await using app = serveGuardedApp();
  const sessionOf = ({ headers }) => /session=([\w-]+)/.exec(headers.get('cookie') ?? '')?.[1];
  for (const route of numbered(8)) {
    app.pages[route] = (request) => page(app.sessions.has(sessionOf(request)) ? '' : 'throw new Error("Signed out")');
  }
  app.pages[exit] = (request) => {
    app.sessions.delete(sessionOf(request));
    return html('<h1>Bye</h1>', { headers: exit === '/logout' ? {} : { 'set-cookie': 'session=; Max-Age=0; Path=/' } });
  };
  const routes = { main: ['/orders', exit, ...numbered(8)] };
  await using project = direct(app, { workers, routes, auth: { logins: { main: account('ada') } } });
  expect(await project.run()).toMatchObject({ code: 0 });
});

test('a session keeps its latest values, and nothing that a route adds to it', async () => {
  let turn = 0;
  await using app = serveApp({
    '/login': ({ method }) =>
      method === 'POST' ? html(page('localStorage.turn = 0'), { headers: { 'set-cookie': 'turn=0' } }) : LOGIN_FORM,
    '*'({ headers }, { pathname }) {
      if (pathname === '/') return 'Up';
      if (headers.get('cookie') !== `turn=${turn}`) return redirect('/login');
      const check = `if (localStorage.turn != ${turn} || localStorage.extra) throw new Error(JSON.stringify(localStorage))`;
      const rotate = `localStorage.turn = ${++turn}; localStorage.extra = 1; document.cookie = 'extra=1'`;
      return html(page(`${check}; ${rotate}`), { headers: { 'set-cookie': `turn=${turn}` } });
    },
  });
  await using project = direct(app, { routes: { main: numbered(4) }, auth: { logins: { main: account('ada') } } });
  expect([(await project.run()).code, project.summary.incidents]).toEqual([0, []]);
});

test('thrown objects are told apart, a flood of ignored noise hides no fault, and an empty error page says what it is', async () => {
  await using app = serveApp({
    '/a': page('Promise.reject({ code: "E1", message: "No stock" })'),
    '/b': page('throw { code: "E2", message: "No price" }'),
    '/flood': page('for (let n = 0; n < 300; n++) console.error("Noise " + n); throw new Error("Real")'),
    '/empty': (_, url) => new Response(null, { status: Number(url.search.slice(1)) }),
    '/': 'Up',
  });
  await using project = direct(app, {
    pageChecks: { ignore: ['Noise'] },
    routes: { main: ['/a', '/b', '/flood', '/empty?500', { path: '/empty?404', pageChecks: { status: false } }] },
  });
  await project.run();
  const { findings, results } = project.summary;
  expect(findings.map(({ message }) => message)).toEqual([
    'Uncaught E1: No stock',
    'Uncaught E2: No price',
    'Uncaught Error: Real',
    'HTTP 500',
  ]);
  const evidence = results['/empty?500'].attachments.find(({ name }) => name === 'evidence');
  expect(project.read(`.runner/${evidence.path}`)).toContain('/empty?500 answered 500');
  expect(project.summary.results['/empty?404']).toMatchObject({
    reason: 'not-a-page',
    errors: [expect.stringContaining('404')],
  });
});
