// When fetching a page from both servers may take the place of rendering it.
import { expect, test } from 'bun:test';
import { Fetcher } from '../../src/compare/looking/fetcher.ts';
import { outlineOf, PlainPages } from '../../src/compare/looking/plain-pages.ts';
import { Sources } from '../../src/compare/looking/sources.ts';
import { serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

/** The status with which /admin can be compared, if it can. */
async function statusOn(answer, role = {}) {
  await using server = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: answer });
  const appUrl = server.url.origin;
  const config = { appUrl, navigationTimeout: 30_000, headers: {}, chrome: {}, auth: { authPaths: [] } };
  const guardedUrl = role.guardedPath && appUrl + role.guardedPath;
  const asker = {
    role: { account: { role: '' }, sharing: { isShared: true }, guardedUrl, ...role },
    headers: {},
    signal: new AbortController().signal,
  };
  return (await new Fetcher(config).page(`${appUrl}/admin`, asker))?.status;
}

test('a redirect to the sign-in is compared as it is, and any other redirect has to be rendered', async () => {
  expect(await statusOn(() => Response.redirect('/login?next=/admin'))).toBe(302);
  expect(await statusOn(() => Response.redirect('/admin/'))).toBeUndefined();
});

test.each([
  ['live', '/home', 403],
  ['ended', '/home', undefined],
  ['live', undefined, 403],
  ['ended', undefined, undefined],
])('a refusal counts only while the session works: %s, tested at %s', async (value, guardedPath, status) => {
  const answer = ({ url, headers }) => {
    if (headers.get('cookie') !== 'sid=live') return new Response('Sign in', { status: 401 });
    return new Response('', { status: url.endsWith('/home') ? 200 : 403 });
  };
  const session = { cookies: [{ name: 'sid', value, domain: '127.0.0.1', path: '/' }] };
  expect(await statusOn(answer, { account: { role: 'guest' }, session, guardedPath })).toBe(status);
});

const LAYOUT = '<a href="/">Home</a><script src="/app.js"></script><div id="row-1" data-sort="a"></div>';

test.each([
  ['other text', `${LAYOUT.replace('row-1', 'row-7')}<p>More</p>`, true],
  ['another script', `${LAYOUT}<script src="/chart.js"></script>`, false],
  ['a call in a script', `${LAYOUT}<script>load('/data')</script>`, false],
  ['an import in a script', `${LAYOUT}<script type="module">import "/chart.js"</script>`, false],
  ['a custom attribute', `${LAYOUT}<p hx-get="/data"></p>`, false],
  ['a custom element', `${LAYOUT}<turbo-frame></turbo-frame>`, false],
  ['an element to fill', `${LAYOUT}<div id="chart"></div>`, false],
  ['no links', '<script src="/app.js"></script>', false],
])('a page with %s needs no data, as the first did not: %#', (_, html, isPlain) => {
  const pages = new PlainPages();
  pages.learn(outlineOf(LAYOUT, 'http://a/first'), { loadsMore: false });
  expect(pages.has(outlineOf(html, 'http://a/second'))).toBe(isPlain);
});

test('no page is plain if one with the same parts has loaded data', () => {
  const pages = new PlainPages();
  for (const loadsMore of [false, true]) pages.learn(outlineOf(LAYOUT, 'http://a/'), { loadsMore });
  expect(pages.has(outlineOf(LAYOUT, 'http://a/'))).toBe(false);
});

/** One version's `Sources`, over a server that answers with the texts of `files`. */
function versionWith(files) {
  const hits = [];
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch({ url, headers }) {
      const { pathname } = new URL(url);
      hits.push(pathname);
      return new Response(files[`${pathname} ${headers.get('cookie')}`] ?? files[pathname] ?? '');
    },
  });
  const appUrl = server.url.origin;
  const config = { appUrl, appOrigins: [], navigationTimeout: 30_000, headers: {}, chrome: {}, auth: {} };
  return { appUrl, hits, sources: new Sources(config), [Symbol.asyncDispose]: () => server.stop(true) };
}

function askerOf(role) {
  const session = { cookies: [{ name: 'sid', value: role, domain: '127.0.0.1', path: '/' }] };
  const { signal } = new AbortController();
  return { role: { account: { role }, sharing: { isShared: true }, session }, headers: {}, signal };
}

const ANSWER = { status: 200, headers: { 'content-type': 'text/html' }, body: LAYOUT };

/** A tab that has rendered `ANSWER`, and has made these further requests. */
function tabWith(appUrl, loads) {
  const requests = [['document', '/', LAYOUT], ...loads].map(([type, path, body = '', status = 200]) => {
    const response = { status: () => status, text: async () => body, request: () => request };
    const request = {
      url: () => appUrl + path,
      method: () => 'GET',
      postData: () => null,
      resourceType: () => type,
      isNavigationRequest: () => type === 'document',
      redirectedFrom: () => null,
      existingResponse: () => response,
    };
    return request;
  });
  return { requests, document: { response: requests[0].existingResponse() } };
}

const render = ({ sources, appUrl }, loads, role = 'admin') =>
  sources.ofPage(tabWith(appUrl, loads), `${appUrl}/`, ANSWER, askerOf(role));

test('a picture whose address looks like an action is not fetched again', async () => {
  await using base = versionWith({});
  await render(base, [
    ['image', '/orders/7/delete'],
    ['image', '/logout'],
    ['image', '/logo.png'],
  ]);
  expect(base.hits).toEqual(['/logo.png']);
});

test.each([
  ['one', true],
  ['two', false],
])('a page that is only fetched is compared by what its scripts import too: %s', async (code, isSame) => {
  await using base = versionWith({ '/imported.js': 'one' });
  await using head = versionWith({ '/imported.js': code });
  await render(base, [
    ['script', '/app.js'],
    ['script', '/imported.js'],
  ]);
  const wanted = await base.sources.ofAnswer(`${base.appUrl}/?page=2`, ANSWER, askerOf('admin'));
  expect(await head.sources.match(wanted, `${head.appUrl}/?page=2`, ANSWER, askerOf('admin'))).toBe(isSame);
});

test('a script that differs for one role only is compared for each role', async () => {
  await using base = versionWith({ '/app.js': 'mayEdit = true', '/app.js sid=guest': 'mayEdit = false' });
  await using head = versionWith({ '/app.js': 'mayEdit = true' });
  const isSameFor = async (role) => {
    const { sources } = await render(base, [['script', '/app.js']], role);
    return head.sources.match(sources, `${head.appUrl}/`, ANSWER, askerOf(role));
  };
  expect([await isSameFor('admin'), await isSameFor('guest')]).toEqual([true, false]);
});

test.each([
  [
    'in another order',
    [
      ['fetch', '/closed', '5'],
      ['fetch', '/open', '3'],
    ],
    true,
  ],
  [
    'with swapped answers',
    [
      ['fetch', '/open', '5'],
      ['fetch', '/closed', '3'],
    ],
    false,
  ],
  [
    'with another status',
    [
      ['fetch', '/open', '3', 500],
      ['fetch', '/closed', '5'],
    ],
    false,
  ],
])('data %s is the same: %#', async (_, loads, isSame) => {
  await using version = versionWith({});
  const dataOf = (all) => version.sources.dataOf(tabWith(version.appUrl, all));
  expect(
    (await dataOf(loads)) ===
      (await dataOf([
        ['fetch', '/open', '3'],
        ['fetch', '/closed', '5'],
      ])),
  ).toBe(isSame);
});

test('the same HTML is rendered on the head if a file, a header or its data differs, and visits stay equal', async () => {
  const pageWith = (more) => `<main><h1>Orders</h1><p id="total">Total: 5</p><a href="/plain">All</a></main>${more}`;
  const typed = (type, body, headers) => () => new Response(body, { headers: { 'content-type': type, ...headers } });
  const serveVersion = (isHead) =>
    serveApp({
      '/plain': pageWith(''),
      '/script': pageWith('<script type="module" src="/entry.js"></script>'),
      '/entry.js': typed('text/javascript', 'import "/imported.js"'),
      '/imported.js': typed('text/javascript', `total.textContent = 'Total: ${isHead ? 61 : 60}'`),
      '/data': pageWith('<script>fetch("/sum").then((r) => r.text()).then((sum) => total.append(sum))</script>'),
      '/sum': typed('text/plain', isHead ? '71' : '70'),
      '/picture': pageWith('<img alt="Logo" src="/logo.svg">'),
      '/logo.svg': isHead
        ? () => new Response('', { status: 500 })
        : typed('image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"/>'),
      '/header': typed(
        'text/html',
        pageWith('<script>total.textContent = "Total: 80"</script>'),
        isHead ? { 'content-security-policy': "script-src 'self'" } : {},
      ),
    });
  await using base = serveVersion(false);
  await using head = serveVersion(true);
  const routes = { main: ['/plain', '/script', '/data', '/picture', '/header'] };
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes }));
  await project.run('compare', '--base-url', base.url);
  const { results } = JSON.parse(project.read('.runner/compare/summary.json'));
  expect(
    Object.entries(results)
      .map(([route, { status }]) => `${route} ${status}`)
      .sort(),
  ).toEqual(['/data failed', '/header failed', '/picture failed', '/plain passed', '/script failed']);
  expect(project.read('.runner/compare/runner.log')).toContain('head: Open /plain -> as on the base');
  const visitsOf = ({ hits }) => hits.filter((path) => path === '/plain').length;
  expect(visitsOf(head)).toBe(visitsOf(base));
});

test("where only the copies' own hashes differ, the head is not asked for the base's", async () => {
  const serveCopy = (hash) =>
    serveApp({
      '/': `<main><h1>Commits</h1><a href="/commits/${hash}">Add the cart</a> <a href="/help">Help</a></main>`,
      '/help': '<main><h1>Help</h1></main>',
      [`/commits/${hash}`]: '<main><h1>Add the cart</h1></main>',
    });
  await using base = serveCopy('a5a18a0bc3');
  await using head = serveCopy('19b8417b85');
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes: { main: ['/'] } }));
  expect((await project.run('compare', '--base-url', base.url)).code).toBe(0);
  expect(head.hits).toContain('/help');
  expect(head.hits).not.toContain('/commits/a5a18a0bc3');
});

test("a fetched page's files include its pictures, but no address that may be an action", () => {
  const html = '<img src="scan.png?v=1&amp;s=2"><img src="/orders/7/delete"><img src="data:image/png;base64,a.png">';
  expect(outlineOf(html, 'http://a/orders/7').files).toEqual(['http://a/orders/scan.png?v=1&s=2']);
});
