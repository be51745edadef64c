// The many shapes of a password sign-in.
import { expect, test } from 'bun:test';
import { account, html, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { click, flowProject, sees } from '../rig/flow-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';
import { browsersFor } from '../rig/visits.ts';

const enters = (to = '/') => redirect(to, { 'set-cookie': 'session=1; Path=/' });

/** `outside` and `inside` answer a visitor without and with a session. */
function serveLogin({
  outside = () => redirect('/login'),
  inside = () => '<h1>Orders</h1>',
  post = enters,
  pages,
  auth,
  login,
}) {
  const posts = [];
  const signedIn = new Set();
  const app = serveApp({
    '*'(request, { pathname }) {
      if (request.method === 'POST')
        return pathname === '/beacon' ? html('', { status: 500 }) : posts.push(pathname) && post();
      const page = { '/login': LOGIN_FORM, ...pages }[pathname];
      if (page || !request.headers.get('cookie')) return page ?? outside();
      signedIn.add(pathname);
      return inside(pathname);
    },
  });
  const config = { appUrl: app.url, settle: 0, auth: { ...auth, logins: { main: { ...account('ada'), ...login } } } };
  return { ...app, posts, signedIn, config };
}

/** Sweeps /a to /c as ada. */
async function sweep(shape) {
  await using app = serveLogin(shape);
  const routes = { main: ['/a', '/b', '/c'] };
  await using project = inProcess(
    new Project({ ...app.config, driver: 'direct', workers: 1, maxAuthRetries: 4, routes }),
  );
  const { code } = await project.run();
  return { code, posts: app.posts, sawAll: app.signedIn.isSupersetOf(new Set(routes.main)), summary: project.summary };
}

/** Signs in as ada for /a, `times` in a row, and then opens /b with the session. */
async function signIn(shape, times = 1) {
  await using app = serveLogin(shape);
  await using browsers = browsersFor(app.config);
  const results = [];
  while (results.length < times) results.push(await browsers.signIn('/a'));
  await using _visit = await browsers.open('/b');
  return { ...results.at(-1), posts: app.posts, hasSession: app.signedIn.has('/b') };
}

test("a form at the route's own URL is a sign-in, also when the session ends", async () => {
  const ends = { headers: { 'set-cookie': 'session=; Path=/; Max-Age=0' } };
  const { code, posts, sawAll } = await sweep({
    outside: () => `<h1>Welcome back</h1>${LOGIN_FORM.replace('Sign in', 'Continue')}`,
    inside: (path) => html('<h1>Orders</h1>', path === '/b' ? ends : {}),
  });
  expect([code, posts.length, sawAll]).toEqual([0, 2, true]);
});

test('a form in a dialog is opened by its button', async () => {
  const outside = () => `<button onclick="box.showModal()">Log in</button><dialog id="box">${LOGIN_FORM}</dialog>`;
  expect(await signIn({ outside })).toEqual({ kind: 'signed-in', posts: ['/login'], hasSession: true });
});

test('a role that never met a sign-in says so', async () => {
  const { summary } = await sweep({ outside: () => '<h1>Members only</h1>' });
  expect(summary.results['/c'].note).toContain('Checked while signed out');
});

test('the password does not go to the sign-up form', async () => {
  const register = LOGIN_FORM.replace('/login', '/register').replace('Sign in', 'Create account');
  const { posts } = await signIn({
    outside: () => '<h1>Public</h1>',
    pages: { '/register': register },
    auth: { authPaths: ['/register', '/login'] },
  });
  expect(posts).toEqual(['/login']);
});

test('a landing page with a password, a code and a failing beacon is no refusal', async () => {
  const home =
    '<input type="password"><input type="password"><input name="code"><script>fetch("/beacon", { method: "POST" })</script>';
  expect(await signIn({ pages: { '/': home } })).toEqual({ kind: 'signed-in', posts: ['/login'], hasSession: true });
});

test.each([
  ['a page with no form', () => html('<h1>Sorry</h1>', { status: 403 }), 'turned down'],
  ['no word at all', () => '<h1>Sorry</h1>', 'opened no page'],
])('a password that is refused with %s is sent once', async (_, post, words) => {
  expect(await signIn({ post }, 3)).toMatchObject({ posts: ['/login'], detail: expect.stringContaining(words) });
});

test.each([
  ['path', { login: { path: '/' } }],
  ['authPaths', { auth: { authPaths: ['/'] } }],
])('%s may be the home page, where a button opens the form, also when the session ends', async (_, settings) => {
  // No form is around the fields, and the button that opens them has the same name as the one that sends them.
  const home = `<a href="#" role="button" onclick="box.hidden = false">Sign in</a>
    <form><input type="email"><button>Subscribe</button></form>
    <div id="box" hidden><input id="user"><input type="password">
    <button onclick="fetch('/login/' + user.value, { method: 'POST' }).then(() => (box.hidden = true))">Sign in</button></div>`;
  let signIns = 0;
  const { code, posts, sawAll } = await sweep({
    ...settings,
    pages: { '/': home },
    outside: () => redirect('/'),
    post: () => ++signIns && enters(),
    inside: (path) => (path === '/b' && signIns === 1 ? redirect('/') : '<h1>Orders</h1>'),
  });
  expect([code, posts, sawAll]).toEqual([0, ['/login/ada', '/login/ada'], true]);
});

test("a page's own frames count for cards, for being signed out, and for the checks of its text", async () => {
  await using otherSite = serveApp({ '*': 'Oops' });
  const framed = (source) => `<iframe src="${source}"></iframe>`;
  await using app = serveApp({
    '/': 'Up',
    '/pick': framed('/cards'),
    '/cards': '<a href="/enter" target="_top">ADMIN</a>',
    '/enter': () => enters(),
    '/guarded': ({ headers }) => (headers.get('cookie') ? 'Orders' : redirect('/pick')),
    '/expired': framed('/notice'),
    '/notice': '<p id="expired">Your session has ended</p>',
    '/shows': framed('/text'),
    '/rejects': framed('/text'),
    '/text': '<p>Oops</p>',
    '/hides': `Shop <div hidden>${framed('/text')}</div>${framed(otherSite.url)}`,
    '/blank': framed('/nothing'),
    '/nothing': '',
  });
  await using project = inProcess(
    new Project({
      ...{ appUrl: app.url, driver: 'direct', settle: 0, workers: 3, retries: 0 },
      auth: { authPaths: ['/pick'], accountMap: { admin: 'ADMIN' }, signedOutSelector: '#expired' },
      routes: {
        admin: ['/guarded'],
        main: [
          { path: '/shows', expectText: 'Oops' },
          { path: '/rejects', rejectText: 'Oops' },
          { path: '/hides', rejectText: 'Oops' },
          '/blank',
          '/expired',
        ],
      },
    }),
  );
  await project.run();
  expect(project.verdicts).toEqual({
    ...{ '/guarded': 'passed', '/shows': 'passed', '/hides': 'passed' },
    ...{ '/rejects': 'failed', '/blank': 'failed', '/expired': 'signed-out' },
  });
});

test('a flow fills in fields so that a button that waits for keyup or blur is enabled', async () => {
  const page = ['keyup', 'blur'].map(
    (event) => `<input aria-label="${event}" on${event}="this.nextSibling.disabled = false"><button disabled
      onclick="document.body.append('Sent by ${event}')">Send ${event}</button>`,
  );
  const steps = ['keyup', 'blur'].flatMap((event) => [
    { fill: { label: event }, value: 'Ada' },
    click(`Send ${event}`),
    sees(`Sent by ${event}`),
  ]);
  await using project = inProcess(
    flowProject({
      pages: { '/form': page.join('') },
      flows: { send: [{ goto: '/form' }, ...steps] },
    }),
  );
  await project.run();
  expect(project.flowVerdicts()).toEqual({ send: 'passed' });
});
