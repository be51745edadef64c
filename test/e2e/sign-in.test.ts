import { expect, test } from 'bun:test';
import { statSync } from 'node:fs';
import { account, html, numbered, redirect, serveApp, serveGuardedApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project } from '../rig/project.ts';

const direct = { driver: 'direct', settle: 50, workers: 4 };

test('each role signs in once, shares no cookie, and signs in again when its session ends', async () => {
  await using app = serveGuardedApp({ '*': () => void (app.seen.length === 6 && app.sessions.clear()) });
  const logins = { admin: account('ada'), more: account('ada'), viewer: account('vic') };
  await using project = inProcess(
    new Project({
      ...direct,
      appUrl: app.url,
      auth: { logins },
      routes: { admin: numbered(10, '/a'), more: ['/a-more'], viewer: numbered(4, '/v') },
    }),
  );

  expect((await project.run()).code).toBe(0);
  expect(app.logins).toEqual(['ada', 'ada', 'vic']);
  expect(app.seen.filter((visit) => /^(ada \/v|vic \/a)/.test(visit))).toEqual([]);
  expect(project.summary.incidents).toMatchObject([{ cause: 'signed-out', repaired: true }]);
});

test('the card ADMIN is not the card SUPER ADMIN', async () => {
  await using app = serveGuardedApp({}, { entrance: '/pick' });
  const auth = { authPaths: ['/pick'], accountMap: { admin: 'ADMIN', root: 'SUPER ADMIN' } };
  await using project = inProcess(
    new Project({ ...direct, appUrl: app.url, auth, routes: { admin: ['/a'], root: ['/r'] } }),
  );
  expect((await project.run()).code).toBe(0);
  expect(new Set(app.seen.filter((visit) => !/ \/(no-such-page.*)?$/.test(visit)))).toEqual(
    new Set(['ADMIN /a', 'SUPER ADMIN /r']),
  );
});

test('a wrong password is tried once; its routes stay pending, mail goes out, and the other roles are swept', async () => {
  await using app = serveGuardedApp();
  await using mailbox = await startMailbox();
  const logins = { admin: { username: 'ada', password: 'outdated' }, viewer: account('vic') };
  await using project = inProcess(
    new Project({
      ...direct,
      appUrl: app.url,
      notifications: mailbox.notifications,
      auth: { logins },
      routes: { admin: numbered(6, '/a'), viewer: ['/v'] },
    }),
  );

  const { code, stderr } = await project.run();
  expect([code, project.verdicts, app.logins.toSorted()]).toEqual([3, { '/v': 'passed' }, ['ada', 'vic']]);
  expect(stderr).toContain('turned down the user name or password of ada');
  expect(mailbox.mails.map(({ text }) => text).join()).toContain('Auth expired for ada');
});

test('a sign-in in two steps on a single page, with the session in localStorage', async () => {
  await using app = serveApp({
    '*': `<main></main><script>
      const main = document.querySelector('main');
      const ask = (field, next) => { main.innerHTML = '<h1>Sign in</h1><form>' + field + '<button>Continue</button></form>';
        main.lastChild.onsubmit = (event) => { event.preventDefault(); setTimeout(next, 200, event.target[0].value) } };
      if (localStorage.user) main.innerHTML = '<h1>Orders</h1>';
      else { history.replaceState(0, '', '/login');
        ask('<input type="email">', (user) => ask('<input type="password">', (pass) => { if (pass === user + '-s3cret') { localStorage.user = user; location = '/' } })) }
    </script>`,
  });
  await using project = inProcess(
    new Project({
      ...direct,
      appUrl: app.url,
      auth: { authPaths: ['/login'], logins: { main: account('ada@shop.test') } },
      routes: { main: numbered(5) },
    }),
  );
  expect((await project.run()).code).toBe(0);
});

test("Playwright's storage state signs a role in; once it has run out, the remedy is login", async () => {
  await using app = serveGuardedApp();
  app.sessions.set('kept', 'ada');
  await using project = inProcess(
    new Project({
      ...direct,
      appUrl: app.url,
      maxAuthRetries: 2,
      auth: { storageState: { admin: 'ada.json' } },
      routes: { admin: numbered(3) },
    }),
  );
  project.write(
    'ada.json',
    JSON.stringify({
      cookies: [
        {
          name: 'session',
          value: 'kept',
          domain: '127.0.0.1',
          path: '/',
          expires: -1,
          httpOnly: true,
          secure: false,
          sameSite: 'Lax',
        },
      ],
      origins: [],
    }),
  );
  expect((await project.run()).code).toBe(0);

  app.sessions.clear();
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('claude-runner login admin') });
  expect(project.verdicts).toEqual({});
});

test.concurrent('login saves what a person signed in to, for its owner alone', async () => {
  const arrived = Promise.withResolvers();
  await using app = serveApp({
    '/sso': () => html('<h1>Touch your key</h1><script>setTimeout(() => (location = "/done"), 200)</script>'),
    '/done': () => redirect('/orders', { 'set-cookie': 'session=by-hand; HttpOnly' }),
    '/orders': ({ headers }) =>
      headers.get('cookie') ? '<h1>Orders</h1><script>fetch("/seen")</script>' : redirect('/sso'),
    '/seen': () => arrived.resolve() ?? 'ok',
  });
  // A window with no display to show it on.
  const config = { ...direct, appUrl: app.url, auth: { authPaths: ['/sso'] }, routes: { admin: ['/orders'] } };
  await using project = new Project({ ...config, chrome: { args: ['--ozone-platform=headless'] } });
  const login = project.start(['login', 'admin']);
  await Promise.all([arrived.promise, login.says('press Enter')]);
  login.child.stdin.write('\n');

  expect((await login.done).code).toBe(0);
  expect(statSync(project.path('.runner/logins/admin.json')).mode & 0o777).toBe(0o600);
  app.pages['/sso'] = '<h1>Touch your key</h1>';
  project.configure(config);
  expect((await project.run()).code).toBe(0);
});

test.concurrent('no secret reaches the terminal, a state file or a mail, even when the page prints it', async () => {
  await using hook = serveApp();
  await using mailbox = await startMailbox();
  const webhookUrl = `${hook.url}/T0/hook-token`;
  const secrets = ['ada-s3cret', mailbox.notifications.smtp.pass, 'hook-token'];
  await using app = serveGuardedApp({
    '/leaks': `<h1>Shop</h1><script>console.error("ada-s3cret ${secrets[1]} ${webhookUrl}")</script>`,
  });
  await using project = new Project({
    ...direct,
    appUrl: app.url,
    notifications: { ...mailbox.notifications, webhookUrl },
    auth: { logins: { main: account('ada') } },
    routes: { main: ['/leaks'] },
  });

  const { output } = await project.run();
  const files = [...new Bun.Glob('.runner/**').scanSync({ cwd: project.dir, dot: true })].map((file) =>
    project.read(file),
  );
  const everything = [output, ...files, ...mailbox.mails.flatMap(({ text, html }) => [text, html])].join();
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  expect(project.summary.results['/leaks'].errors).toEqual(['Console error: [secret] [secret] [secret]']);
});
