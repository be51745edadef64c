// Ways in which a pass could be invented, or the surroundings' fault be taken for a route's.
import { expect, test } from 'bun:test';
import { account, html, LOGIN_FORM, numbered, redirect, serveApp, serveGuardedApp } from '../rig/app.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const direct = (app, config) =>
  inProcess(new Project({ appUrl: app.url, driver: 'direct', workers: 1, settle: 50, ...config }));
const asks = (url) =>
  `<h1>Orders</h1><script>fetch('${url}').then((answer) => answer.json()).then((text) => document.body.append(text))</script>`;

test('an API that is away while the pages are up is an incident, even with the page checks off', async () => {
  let calls = 0;
  await using app = serveApp({
    '/api': () => (++calls > 2 && calls < 8 ? html('', { status: 503 }) : Response.json('Loaded')),
    '*': asks('/api'),
  });
  await using project = inProcess(new Project());
  const tests = { page: [{ action: 'verifyText', text: 'Loaded', timeout: 300 }] };
  const extensionDir = scaffoldWith(project.path('extension'), { routes: { page: '/:page' }, tests });
  project.configure({
    appUrl: app.url,
    driver: 'direct',
    workers: 1,
    extensionDir,
    pageChecks: false,
    routes: { main: numbered(5) },
  });
  expect((await project.run()).code).toBe(0);
  expect(project.summary.incidents).toMatchObject([{ cause: 'backend-down', repaired: true }]);
});

test('a session that ends between a page and its data is no failure', async () => {
  await using app = serveGuardedApp({
    '/api': () => Response.json('Loaded'),
    '/p2'() {
      if (app.logins.length === 1) app.sessions.clear();
      return asks('/api');
    },
  });
  await using project = direct(app, { auth: { logins: { main: account('ada') } }, routes: { main: numbered(3) } });
  expect([(await project.run()).code, app.logins.length]).toEqual([0, 2]);
});

test('public routes do not vouch for a saved session; a guarded one does', async () => {
  await using app = serveGuardedApp({ '/billing': () => redirect('/login') });
  Object.assign(app.pages, { '/about': '<h1>About</h1>', '/help': '<h1>Help</h1>' });
  await using project = direct(app, {
    maxAuthRetries: 2,
    auth: { storageState: { main: 'ada.json' } },
    routes: { main: ['/about', '/orders', '/help', '/billing'] },
  });
  project.write('ada.json', JSON.stringify({ cookies: [{ name: 'session', value: 'kept', domain: '127.0.0.1' }] }));
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('claude-runner login main') });
  expect(project.verdicts).toEqual({ '/about': 'passed' });

  app.sessions.set('kept', 'ada');
  await project.run();
  expect(project.verdicts).toMatchObject({ '/orders': 'passed', '/billing': 'signed-out' });
});

test("another site's form gets no password, unless it is the app's identity provider", async () => {
  const posts = [];
  await using other = serveApp({
    '*': (request) => (request.method === 'POST' ? posts.push(request.url) && '<h1>Thanks</h1>' : LOGIN_FORM),
  });
  await using app = serveGuardedApp();
  app.pages['/support'] = () => redirect(`${other.url}/desk`);
  await using project = direct(app, {
    auth: { logins: { main: account('ada') } },
    routes: { main: ['/support', '/orders'] },
  });
  await project.run();
  expect([posts, project.verdicts]).toEqual([[], { '/support': 'signed-out', '/orders': 'passed' }]);

  other.pages['*'] = (request) => (request.method === 'POST' ? redirect(`${app.url}/pick?as=ada`) : LOGIN_FORM);
  app.pages['/login'] = () => redirect(`${other.url}/authorize?redirect_uri=${encodeURIComponent(app.url)}`);
  expect((await project.run('--fresh', '--route', '/orders')).code).toBe(0);
});

test.concurrent('a local app is asked past HTTP_PROXY, and is up though its root hangs', async () => {
  await using proxy = serveApp({ '*': () => html('', { status: 502 }) });
  await using app = serveApp({ '/': () => new Promise(() => {}), '*': '<h1>Hello</h1>' });
  await using project = direct(app, {
    navigationTimeout: 5000,
    chrome: { args: ['--no-proxy-server'] },
    routes: { main: ['/a'] },
  });
  expect([(await project.start([], { env: { HTTP_PROXY: proxy.url } }).done).code, proxy.hits]).toEqual([0, []]);
});

test("a state folder that holds someone's files is refused", async () => {
  await using app = serveApp();
  await using project = direct(app, { stateDir: 'qa', routes: { main: ['/'] } });
  project.write('qa/artifacts/mine.pdf', 'Mine');
  expect(await project.run()).toMatchObject({ code: 2, stderr: expect.stringContaining('it holds other files') });
  expect([project.has('qa/artifacts/mine.pdf'), project.has('qa/.gitignore')]).toEqual([true, false]);
});
