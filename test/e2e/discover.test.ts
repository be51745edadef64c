import { expect, test } from 'bun:test';
import { account, devServerApp, html, numbered, redirect, serveApp, serveGuardedApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, until } from '../rig/project.ts';

// The crawl waits for a page with hardly any text to draw more, so these pages have enough.
const links = (...hrefs) =>
  `<h1>Welcome to the little shop</h1>${hrefs.map((href) => `<a href="${href}">open</a>`).join(' ')}`;
const surveyOf = async (project, ...args) => JSON.parse((await project.run('discover', ...args, '--json')).stdout);

test.concurrent('the crawl follows links as a browser does, samples look-alikes, and leaves hazards and other sites alone', async () => {
  await using elsewhere = serveApp();
  const hazards = ['/logout', '/?action=logout', '/bye', '/orders/1/delete', '/unlike'];
  await using app = serveApp({
    '/': `${links('/old', '/based', '/calendar?month=1', '/app#/inbox', '/logout', '/?action=logout', '/orders/1/delete', '/exit', '/away', '/gone', '/terms.pdf', '#top', elsewhere.url, ...numbered(400, '/users/').map((user) => `${user}/edit`))}
      <a href="/bye"><img alt="Sign out" src="data:,"></a><a href="/unlike" data-method="post">Unlike</a>`,
    '/old': () => redirect('/docs/v2/'),
    '/docs/v2/': links('intro'),
    '/based': `<base href="/manual/">${links('setup')}`,
    '/calendar': (_, url) => links(`?month=${Number(url.searchParams.get('month')) + 1}`),
    '/app': `<script>setTimeout(() => (document.body.innerHTML = '${links('#/sent')}'), 400)</script>`,
    '/exit': () => redirect('/logout'),
    '/away': () => redirect(elsewhere.url),
    '/gone': () => html(links(), { status: 404 }),
    '/sitemap.xml': () => new Response('<urlset><url><loc>https://shop.test/bye</loc></url></urlset>'),
    '*': links(),
  });
  await using project = new Project();
  const { routes, leftOut } = await surveyOf(project, app.url);

  expect(new Set(Object.values(routes).flat())).toEqual(
    new Set([
      ...['/', '/based', '/docs/v2/', '/docs/v2/intro', '/manual/setup', '/app#/inbox', '/app#/sent'],
      { path: '/old', expectRedirect: '/docs/v2/' },
      ...numbered(3, '/calendar?month='),
      ...numbered(3, '/users/').map((user) => `${user}/edit`),
    ]),
  );
  expect([app.hits.filter((hit) => hazards.includes(hit)), elsewhere.hits]).toEqual([[], []]);
  expect(leftOut.map(({ pattern }) => pattern)).toEqual(
    expect.arrayContaining([...hazards, '/exit', '/away', '/gone', '/terms.pdf']),
  );
  expect(leftOut).toContainEqual(expect.objectContaining({ pattern: '/users/:id/edit', count: 397 }));
});

test.concurrent('it crawls as each role, and says what the config lacks and what is gone', async () => {
  await using app = serveGuardedApp({
    '/': (user) => `${links('/orders', ...(user === 'ada' ? ['/users'] : []))}<a href="/leave">Log out</a>`,
    '/retired': () => html(links(), { status: 404 }),
    '*': (_, url) => `<h1>All about ${url.pathname.slice(1)}, and more</h1>`,
  });
  const auth = { logins: { admin: account('ada'), viewer: account('vic') } };
  await using project = new Project({ appUrl: app.url, settle: 50, auth, routes: { admin: ['/', '/retired'] } });

  expect(await surveyOf(project)).toMatchObject({
    routes: { admin: ['/', '/orders', '/users'], viewer: ['/', '/orders'], main: ['/login'] },
    missing: { admin: ['/orders', '/users'] },
    gone: ['/retired'],
  });
  expect([app.logins, app.hits.includes('/leave')]).toEqual([['ada', 'vic'], false]);
});

test.concurrent('init starts the dev script and writes a config that sweeps as it stands; it overwrites nothing unasked', async () => {
  const { appUrl, devServer } = await devServerApp();
  await using project = new Project();
  project.write(
    'package.json',
    JSON.stringify({
      scripts: { dev: `PORT=${devServer.env.PORT} ${devServer.command}` },
      dependencies: { next: '*' },
    }),
  );
  project.write('bun.lock', '');
  project.write("app/(shop)/what's-new/page.tsx", '');

  expect(await project.run('init', appUrl)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Wrote flows\/example.flow.md: a draft.*\nNext: claude-runner\n$/ms),
  });
  expect(project.read('runner.config.ts')).toContain("devServer: { command: 'bun run dev' }");
  expect([(await project.run()).code, project.verdicts]).toEqual([0, { '/': 'passed', "/what's-new": 'passed' }]);
  expect(project.summary.flows).toEqual({});

  project.write('runner.config.ts', 'mine');
  expect([(await project.run('init', appUrl, '--yes')).code, project.read('runner.config.ts')]).toEqual([2, 'mine']);
});

test("init --extension writes checks that fail when a page's own content is missing, and warns where it saw none", async () => {
  const names = ['Orders', 'Notes', 'Billing', 'Account'];
  const menu = `<h1>The shop</h1><div>${names.map((name) => `<a href="/shop/${name.toLowerCase()}">${name}</a>`)}</div>`;
  const heading = '<h2>Today\'s "$&" orders \\ `all`</h2>';
  await using app = serveApp({
    '/shop/': `${menu}<h2>Welcome</h2>`,
    '/shop/orders': `${menu}${heading}<table><tr><th>No.<tr><td>1</table><form><button>Go</button></form>`,
    '/shop/notes': `${menu}<h2>Saved on 3 May</h2><p>Water the ferns</p>`,
    '/shop/billing': () => html(`${menu}<h2>Server error</h2>`, { status: 500 }),
    '/shop/account': () => redirect('/shop/login'),
    '/shop/login': '<h2>Please tell us who you are</h2><input type=email>',
  });
  await using project = inProcess(new Project());
  const { stderr } = await project.run('init', `${app.url}/shop`, '--yes', '--extension', '--driver', 'direct');
  for (const warning of [
    'answers 500: /billing',
    'asks for a sign-in: /account',
    'no fixed heading of its own: /notes',
  ]) {
    expect(stderr).toContain(warning);
  }
  const { content_scripts: scripts } = JSON.parse(project.read('audit-extension/manifest.json'));
  expect(scripts.map(({ matches }) => matches)).toEqual([['http://127.0.0.1/*'], ['http://127.0.0.1/*']]);
  expect(project.read('runner.config.ts')).toContain("extensionDir: 'audit-extension',");

  const routes = { main: ['/', '/orders', '/notes', '/billing'] };
  const config = { appUrl: `${app.url}/shop`, driver: 'direct', extensionDir: 'audit-extension', routes };
  project.configure({ ...config, pageChecks: false, workers: 4 });
  await project.run();
  expect(project.verdicts).toEqual({ '/': 'passed', '/orders': 'passed', '/notes': 'passed', '/billing': 'failed' });
  // The heading, the table, the form, and no errors.
  expect(project.summary.results['/orders'].passCount).toBe(4);

  const emptyTable = `${menu}${heading}<table><tr><th>No.</table>`;
  Object.assign(app.pages, { '/shop/': menu, '/shop/orders': emptyTable, '/shop/notes': menu });
  await project.run();
  expect(project.verdicts).toMatchObject({ '/': 'failed', '/orders': 'failed', '/notes': 'failed' });
  expect(project.summary.results['/orders'].errors).toEqual([
    expect.stringMatching(/^Expected at least 1 of table.* tbody tr:has\(> td:not\(\[colspan\]\)\), found 0$/),
    expect.stringMatching(/^Element not found: form/),
  ]);
});

test('a sign-in that no page links to is looked for in the usual places, and one that is not there is named', async () => {
  await using app = serveGuardedApp(
    { '/admin/': '<a href="/admin/users">Users</a>', '/admin/users': '<h1>All the users of the shop</h1>' },
    { entrance: '/login?next' },
  );
  const { '*': guarded, '/login': login } = app.pages;
  Object.assign(app.pages, {
    '/': '<h1>Welcome to a page with no links</h1>',
    '/login': (request, url) => (request.method === 'POST' || url.search ? login(request) : undefined),
    '*': (request, url) => (url.pathname.startsWith('/admin/') ? guarded(request, url) : undefined),
  });
  await using project = inProcess(
    new Project({
      appUrl: app.url,
      settle: 0,
      routes: {},
      auth: { logins: { staff: account('ada') } },
    }),
  );
  expect(JSON.parse((await project.run('discover', '--json')).stdout).routes.staff).toEqual([
    '/',
    '/admin/',
    '/admin/users',
  ]);

  app.pages['*'] = undefined;
  expect((await project.run('discover')).output).toContain('Nothing was crawled as ada: no page leads to a sign-in.');
});

test('init on an app behind single sign-on writes a config, and names login', async () => {
  await using provider = serveApp();
  await using app = serveApp({ '*': () => redirect(provider.url) });
  await using project = inProcess(new Project());
  const { code, stdout } = await project.run('init', '--driver', 'direct', '--extension', app.url);
  expect([code, project.has('audit-extension/tests.js'), provider.hits]).toEqual([0, true, []]);
  expect(stdout).toContain('Next: claude-runner login main');
});

test('discover --write adds each screen once, reads frames, and requests nothing that is excluded', async () => {
  const sorts = ['name', 'date', 'size', 'owner', 'price'].map((by) => `/p?sort=${by}`);
  await using app = serveApp({
    '/': `${links('/p', ...sorts, '/p?do=admin&page=acl', '/p?do=edit', '/pricing?utm_source=a', '/old')}
      <iframe src="/menu"></iframe><iframe src="/private/frame"></iframe><img src="/private/image">
      <script>fetch('/private/data'); open('/private/popup')</script>`,
    '/menu': links('/framed'),
    '/p': (_, url) => `<h1>${url.searchParams.get('page') ?? 'Wiki'}</h1><p>Some text of the page</p>`,
    '/old': () => redirect('/private'),
    '/robots.txt': () => new Response('Sitemap: /private/sitemap.xml'),
    '/sitemap.xml': () => new Response('<urlset><url><loc>https://shop.test/private/listed</loc></url></urlset>'),
    '*': '<h1>A page like any other one</h1>',
  });
  const configWith = (routes) => `export default {
\tappUrl: "${app.url}", // mine
\tdiscover: { exclude: ["do=edit", /^\\/private/] },
\troutes: { main: [${routes}], p: ["/p"] },
};`;
  await using project = inProcess(new Project(configWith('"/"')));

  const { code, stdout } = await project.run('discover', '--write');
  const written = configWith('"/", "/framed", "/p?do=admin&page=acl", "/pricing"');
  expect([code, project.read('runner.config.ts')]).toEqual([0, written]);
  expect(stdout).toMatch(/same screen as a route that is kept: \/p\?sort \(\d, see \/p\)/);
  expect((await project.run('discover', '--write')).stdout).toContain('The config lacks none of them.');
  expect(project.read('runner.config.ts')).toBe(written);
  expect(app.hits.filter((hit) => /private|do=edit|utm/.test(hit))).toEqual([]);
});

test.concurrent('init signs in as one role, keeps what it has found after Ctrl+C, and --force keeps the settings', async () => {
  await using app = serveGuardedApp({
    '/': links('/orders', '/wiki?do=edit'),
    '/orders': links('/slow'),
    '/slow': () => new Promise(() => {}),
  });
  await using project = new Project();
  project.env.APP_PASSWORD = 'ada-s3cret';
  const running = project.start(['init', app.url, '--login', 'ada', '--exclude', 'do=edit', '--max-pages', '20']);
  await until(() => app.hits.includes('/slow'));
  const { code, stdout } = await running.kill('SIGINT');

  expect([code, stdout]).toEqual([130, expect.stringMatching(/only a part.*: claude-runner discover --write/)]);
  const settings = `
  auth: { logins: { member: { username: 'ada', password: process.env.APP_PASSWORD } } },
  discover: { exclude: ['do=edit'], maxPages: 20 },
  routes: {
    member: [
      '/',
      '/orders',
`;
  expect(project.read('runner.config.ts')).toContain(`${settings}    ],`);

  app.pages['/slow'] = (request) =>
    request.headers.has('cookie') ? '<h1>Here it is, at long last</h1>' : redirect('/login');
  expect((await project.run('init', app.url, '--force')).code).toBe(0);
  expect(project.read('runner.config.ts')).toContain(`${settings}      '/slow',`);
  expect(app.hits).not.toContain('/wiki?do=edit');
});

test('init on an app behind basic auth names auth.basic, and its next steps lead to a sweep that passes', async () => {
  const refusalOf = ({ headers }) =>
    headers.has('authorization')
      ? undefined
      : html('No', { status: 401, headers: { 'www-authenticate': 'Basic realm="x"' } });
  await using app = serveApp({
    '/': (request) => refusalOf(request) ?? redirect('/graph'),
    '/graph': (request) => refusalOf(request) ?? '<h1>The graph of all that is measured</h1>',
    '*': refusalOf,
  });
  await using project = inProcess(new Project());
  const { code, stdout } = await project.run('init', app.url);
  expect([code, stdout]).toEqual([0, expect.stringContaining('auth.basic: { username, password }')]);
  expect(project.read('runner.config.ts')).toContain('auth: { basic: { username: process.env.BASIC_USER');

  Object.assign(project.env, { BASIC_USER: 'ada', BASIC_PASSWORD: 'ada-s3cret' });
  expect((await project.run('discover', '--write')).code).toBe(0);
  expect([(await project.run()).code, project.verdicts]).toEqual([0, { '/': 'passed', '/graph': 'passed' }]);
});

test.concurrent('a signed-in init changes nothing, keeps its session, and writes down no key', async () => {
  const actions = [
    '/tasks/1/toggle',
    '/posts/1/publish',
    '/aufgaben/1/loeschen',
    '/todos/1/rm',
    '/notes/4/star?token=b56db8cb',
  ];
  const row = (id) => `<li><a href="/zorb/${id}">${['Milk', 'Tea'][id - 1]}</a> <a href="/blarg/${id}">Blarg</a>`;
  const form = (method) =>
    `<h1>Please wait for a moment</h1><form method=${method} action=/sent><input name=a></form><script>document.forms[0].submit()</script>`;
  const screens = ['/orders', '/users', '/reports', '/settings', '/help', '/teams'];
  await using app = serveGuardedApp({
    '/': `${links(...actions, '/feed?api_key=4f9a1c77e0b2', '/posting', '/getting', '/framing', '/hop', '/wug', ...screens)}
      <a href=/ping/1>Ada</a> <a href=/ping/2>Bob</a>
      <a href="/?add-to-cart=11" rel=nofollow>Kaufen</a><ul>${row(1)}${row(2)}</ul><link rel=prefetch href=/blarg/1>`,
    '/orders': `<h1>Orders</h1><link rel=prefetch href=/blarg/3><img src=/tasks/2/toggle>
      <script type=speculationrules>{"prefetch":[{"urls":["/blarg/4"]}],"prerender":[{"urls":["/blarg/5"]}]}</script>
      <script>fetch('/blarg/6', { headers: { 'Next-Router-Prefetch': '1' } }); open('/blarg/7'); open('/blarg/10', '_blank', 'noopener');
      fetch('/api', { method: 'POST' }).then(() => document.body.insertAdjacentHTML('beforeend', '<a href=/loaded>Loaded</a>'))</script>`,
    '/users': () => html('<h1>All the users of the shop</h1>', { headers: { 'speculation-rules': '"/rules"' } }),
    '/rules': () =>
      new Response('{"prefetch":[{"urls":["/blarg/9"]}]}', {
        headers: { 'content-type': 'application/speculationrules+json' },
      }),
    '/posting': form('post'),
    '/getting': form('get'),
    '/framing': `<iframe name=out></iframe>${form('post target=out')}`,
    '/hop': () => redirect('/zorb/1/blarg'),
    '/ping/1': () => new Response(null, { status: 204 }),
    '/wug'() {
      app.sessions.clear();
      return '<h1>Goodbye, and come back soon</h1>';
    },
    '*': (_, url) => `<h1>All about ${url.pathname.replace(/\W|\d/g, '')}, and more</h1>`,
  });
  app.pages['/sitemap.xml'] = () => new Response('<urlset><url><loc>https://shop.test/blarg/8</loc></url></urlset>');
  await using project = new Project();
  project.env.APP_PASSWORD = 'ada-s3cret';
  const { code, stdout, output } = await project.run('init', app.url, '--login', 'ada');

  const harmful = app.hits.filter((hit) => /toggle|publish|loeschen|\/rm|star|cart|blarg|sent|api_key|ping/.test(hit));
  expect([code, harmful]).toEqual([0, ['/ping/1']]);
  const config = project.read('runner.config.ts');
  const routes = [...config.matchAll(/'(\/.*?)'/g)].map(([, route]) => route).filter((route) => route !== '/zorb/2');
  expect(routes.sort()).toEqual(['/', '/loaded', '/login', '/zorb/1', ...screens].sort());
  expect(stdout).toContain('Left out, as it ended the session: /wug\n');
  expect(stdout).toMatch(/Left out, as it sends a form as it loads: (\/(post|gett|fram)ing(, |\n)){3}/);
  expect(stdout).toContain('Left out, as it holds a key or a token: /feed?api_key=***');
  expect(output + config).not.toMatch(/4f9a1c77e0b2|b56db8cb/);
});

// Elsewhere, Chrome does not take its proxy from the environment.
test.concurrent.if(process.platform === 'linux')(
  'a signed-in crawl of another machine needs testData, which init writes and keeps',
  async () => {
    await using app = serveGuardedApp({ '*': links() });
    const appUrl = 'http://shop.test';
    await using project = new Project();
    // The app is its own proxy, so all that is meant for that machine goes to loopback.
    Object.assign(project.env, { http_proxy: app.url, HTTP_PROXY: app.url });
    project.env.APP_PASSWORD = 'ada-s3cret';
    const refused = await project.run('init', appUrl, '--login', 'ada');
    expect([refused.code, refused.stderr, app.hits]).toEqual([2, expect.stringContaining('--test-data'), []]);

    expect((await project.run('init', appUrl, '--login', 'ada', '--test-data')).code).toBe(0);
    expect((await project.run('init', appUrl, '--force')).code).toBe(0);
    expect([project.read('runner.config.ts'), app.logins]).toEqual([
      expect.stringContaining(`testData: ['${appUrl}'],`),
      ['ada', 'ada'],
    ]);
  },
);
