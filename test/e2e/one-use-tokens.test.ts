// Sessions whose token changes on each page load.
import { expect, test } from 'bun:test';
import { account, html, LOGIN_FORM, numbered, redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

/**
 * Each user's pages are under `/<user>/`, and trade the token for a new one. A user whose name begins with "sliding" may
 * reuse old tokens. For any other, that ends every token of the sign-in.
 */
function serveTradingApp() {
  const tokens = new Map();
  const users = {};
  const userOf = (name) => (users[name] ??= { signIns: 0, reuses: 0, open: 0, mostOpen: 0 });
  const cookieName = (user) => (user.includes('refresh') ? 'refresh_token' : 'sid');
  const issue = (user, family = { isRevoked: false }) => {
    const token = `t0${crypto.randomUUID().repeat(user.includes('sealed') ? 4 : 1)}`;
    tokens.set(token, { user, family });
    return token;
  };
  const trade = async (token) => {
    const known = tokens.get(token);
    if (!known) return undefined;
    const user = userOf(known.user);
    if (known.isUsed && !known.user.startsWith('sliding')) known.family.isRevoked = ++user.reuses > 0;
    known.isUsed = true;
    user.mostOpen = Math.max(user.mostOpen, ++user.open);
    await Bun.sleep(known.user.startsWith('sliding') ? 400 : 50);
    user.open--;
    return known.family.isRevoked ? undefined : issue(known.user, known.family);
  };
  const cookie = (user, token) => ({ 'set-cookie': `${cookieName(user)}=${token}; Path=/; HttpOnly` });
  const app = serveApp({
    '/': 'Up',
    async '/login'(request) {
      if (request.method !== 'POST') return LOGIN_FORM;
      const user = (await request.formData()).get('user');
      userOf(user).signIns++;
      return redirect('/', cookie(user, issue(user)));
    },
    '/trade': async (_, { search }) => new Response((await trade(search.slice(1))) ?? ''),
    async '*'({ headers }, { pathname }) {
      const [, user] = pathname.split('/');
      if (user === 'storage') {
        return `<script>fetch('/trade?' + localStorage.token).then((answer) => answer.text()).then((token) => {
          if (token) { localStorage.token = token; document.body.append('Orders') } else location = '/login' })</script>`;
      }
      const token = await trade(headers.get('cookie')?.split('=')[1]);
      return token ? html('<h1>Orders</h1>', { headers: cookie(user, token) }) : redirect('/login');
    },
  });
  const sessionOf = (user) =>
    user === 'storage'
      ? { cookies: [], origins: [{ origin: app.url, localStorage: [{ name: 'token', value: issue(user) }] }] }
      : { cookies: [{ name: cookieName(user), value: issue(user), domain: '127.0.0.1', httpOnly: true }] };
  return { ...app, users, sessionOf };
}

function projectFor(app, routes, config) {
  const project = inProcess(
    new Project({
      ...{ appUrl: app.url, driver: 'direct', settle: 0, workers: 3, devServer: false, flows: { useClaude: false } },
      routes: Object.fromEntries(Object.entries(routes).map(([user, count]) => [user, numbered(count, `/${user}/p`)])),
      ...config,
    }),
  );
  return project;
}

test('a role with a password goes one at a time if its token works only once, and not if it slides', async () => {
  await using app = serveTradingApp();
  const routes = { refresh: 4, plain: 4, sliding: 7 };
  const logins = Object.fromEntries(Object.keys(routes).map((user) => [user, account(user)]));
  await using project = projectFor(app, routes, { auth: { logins } });

  const { code, output } = await project.run();
  expect([code, project.summary.incidents]).toEqual([0, []]);
  expect(output).toContain('replaces a session token of plain');
  expect(app.users).toMatchObject({
    refresh: { signIns: 1, reuses: 0, mostOpen: 1 },
    // Only a second use of one token tells this app from the next.
    plain: { signIns: 2, reuses: 1, mostOpen: 1 },
    sliding: { signIns: 1 },
  });
  expect(app.users.sliding.mostOpen).toBeGreaterThan(1);
});

test('no token of a saved session is used twice, by routes, flows, doctor or the next sweep', async () => {
  await using app = serveTradingApp();
  const routes = { plain: 4, storage: 4, 'sliding-sealed': 8 };
  await using project = projectFor(app, routes);
  for (const user of Object.keys(routes))
    project.write(`.runner/logins/${user}.json`, JSON.stringify(app.sessionOf(user)));
  for (const name of ['one', 'two']) {
    const steps = [{ goto: '/plain/orders' }, { expect: 'text', value: 'Orders' }];
    project.write(`flows/${name}.flow.yaml`, JSON.stringify({ version: 1, as: 'plain', steps }));
  }

  expect(await project.run()).toMatchObject({ code: 0 });
  expect(Object.keys(project.summary.flows)).toHaveLength(2);
  expect((await project.run('doctor')).stdout).toMatch(/As plain.*all passed/);
  expect(await project.run('--grep', '/(plain|storage)/p1')).toMatchObject({ code: 0 });
  expect(app.users).toMatchObject({ plain: { reuses: 0 }, storage: { reuses: 0 } });
  expect(app.users['sliding-sealed'].mostOpen).toBeGreaterThan(1);
});
