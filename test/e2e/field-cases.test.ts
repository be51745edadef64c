// Pages as they really come, each swept by the direct driver with the scaffold loaded.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { html, redirect, serveApp } from '../rig/app.ts';
import { OTHER_PANEL, otherExtension, readResult, scaffoldWith } from '../rig/extensions.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const sees = (text, timeout = 300) => ({ action: 'verifyText', text, timeout });
const clicks = (text) => ({ action: 'clickButton', text });
const SPA =
  '<main></main><script>document.querySelector("main").textContent = "view " + (location.hash || location.search)</script>';
const OVERLAY = `<h1>Shop</h1><vite-error-overlay></vite-error-overlay><script>document.querySelector('vite-error-overlay')
  .attachShadow({ mode: 'open' }).innerHTML = '<div class="window">[plugin:vite:react] Unexpected token in Cart.tsx</div>'</script>`;

/** Route -> its page, its steps, and what must come of it. */
const CASES = {
  '/#/orders': [undefined, [sees('view #/orders')], 'passed'],
  '/#/users': [undefined, [sees('view #/users')], 'passed'],
  '/?view=a': [undefined, [sees('view ?view=a')], 'passed'],
  '/?view=b': [undefined, [sees('view ?view=b')], 'passed'],
  '/docs': [() => redirect('/portal/docs/'), [sees('Docs')], 'passed'],
  '/moved': [() => redirect('/portal/docs/'), [sees('Docs')], 'redirected', '/docs/'],
  '/expected': [() => redirect('/portal/docs/'), [sees('Docs')], 'passed'],
  '/error': [() => html('<nav>Shop</nav>', { status: 500 }), [sees('Shop')], 'failed', 'HTTP 500'],
  '/forbidden': [() => html('<h1>No entry</h1>', { status: 403 }), [sees('No entry')], 'passed'],
  '/export': [
    () => new Response('a,b', { headers: { 'content-disposition': 'attachment' } }),
    [sees('Shop')],
    'not-a-page',
  ],
  '/unseen': [
    '<h1>Shop</h1><p hidden>Secret</p><script>"Secret"</script>',
    [sees('Secret')],
    'failed',
    'Text not found',
  ],
  '/panel-text': ['<h1>Shop</h1>', [sees('Abort')], 'failed', 'Text not found'],
  '/late': [
    '<h1>Shop</h1><script>setTimeout(() => document.body.append("Ready"), 1500)</script>',
    [sees('Ready', 10_000)],
    'passed',
  ],
  '/wizard': ['<button onclick="location = \'docs/\'">Next</button>', [clicks('Next'), sees('Docs', 10_000)], 'passed'],
  '/strict': [
    () => html('<h1>Shop</h1>', { headers: { 'content-security-policy': "script-src 'none'" } }),
    [sees('Shop')],
    'passed',
  ],
  '/dialogs': [
    `<button onclick="this.after(confirm('Sure?') ? 'Agreed' : 'Declined')">Pay</button>
     <script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault()</script>`,
    [clicks('Pay'), sees('Declined', 5000)],
    'passed',
  ],
  '/live': ['<h1>Shop</h1><script>new EventSource("stream")</script>', [sees('Shop')], 'passed'],
  '/clears': [
    '<h1>Shop</h1><button onclick="localStorage.clear()">Forget</button>',
    [clicks('Forget'), sees('Shop')],
    'passed',
  ],
  '/authors': ['<h1>Authors</h1>', [sees('Authors')], 'passed'],
  '/help?next=/auth': [undefined, [sees('Help')], 'passed'],
  '/private': [() => redirect('/portal/auth/in'), [sees('Sign in')], 'signed-out', '/auth/in'],
  '/drifts': [
    '<h1>Shop</h1><script>setTimeout(() => (location = "auth/in"), 600)</script>',
    [sees('Shop')],
    'signed-out',
  ],
  '/single-sign-on': [() => redirect(provider.url), [sees('Hello')], 'signed-out'],
  '/overlay': [OVERLAY, [sees('Shop')], 'failed', 'Unexpected token in Cart.tsx'],
  '/reloads': [
    '<h1>Shop</h1><script>setInterval(() => document.querySelector("#audit-btn-run:disabled") && location.reload(), 20)</script>',
    [sees('Never', 20_000)],
    'navigated',
    'move stateDir',
  ],
  '/unlisted': ['<h1>Shop</h1>', undefined, 'no-checks'],
  '/stepless': ['<h1>Shop</h1>', [], 'no-checks'],
  '/a`b\\c"</script>': [undefined, [sees('Odd')], 'passed'],
};

const provider = serveApp();
const stream = () =>
  new Response(new ReadableStream({ start: (out) => out.enqueue('data: 1\n\n') }), {
    headers: { 'content-type': 'text/event-stream' },
  });
const app = serveApp({
  ...Object.fromEntries(Object.entries(CASES).flatMap(([route, [page]]) => (page ? [[`/portal${route}`, page]] : []))),
  '/portal/': SPA,
  '/portal/docs/': '<h1>Docs</h1>',
  '/portal/help': '<h1>Help</h1>',
  '/portal/auth/in': '<h1>Sign in</h1>',
  '/portal/stream': stream,
  '*': '<h1>Odd</h1>',
});
const project = new Project();
afterAll(() => Promise.all([project, app, provider].map((one) => one[Symbol.asyncDispose]())));

beforeAll(async () => {
  const listed = Object.entries(CASES).filter(([, [, steps]]) => steps);
  const routes = Object.fromEntries(listed.map(([route], index) => [`page${index}`, route]));
  const tests = Object.fromEntries(listed.map(([, [, steps]], index) => [`page${index}`, steps]));
  const expectations = { '/expected': { expectRedirect: '/docs/' }, '/forbidden': { expectStatus: 403 } };
  project.configure({
    appUrl: `${app.url}/portal/`,
    driver: 'direct',
    extensionDir: scaffoldWith(project.path('extension'), { routes, tests }),
    pageChecks: false,
    auth: { authPaths: ['/auth'] },
    routes: { all: Object.keys(CASES).map((path) => ({ path, ...expectations[path] })) },
  });
  expect((await project.run()).code).toBe(1);
});

test.each(Object.entries(CASES).map(([route, [, , verdict, words = '']]) => [route, verdict, words]))(
  '%s is %s',
  (route, verdict, words) => {
    const { status, reason, errors = [] } = project.summary.results[route];
    expect([reason ?? status, errors.join()]).toEqual([verdict, expect.stringContaining(words)]);
  },
);

test('dialogs are recorded with their answers', () => {
  expect(project.summary.results['/dialogs'].note).toBe(
    'Dialogs: alert "Welcome" was accepted; confirm "Sure?" was declined.',
  );
});

test.each([
  ['the usual record', undefined],
  ['a record of its own shape', 'own'],
])('an extension of another make works, with %s and four workers', async (_, shape) => {
  await using shop = serveApp({ '*': (_, url) => `<h1>${url.pathname.endsWith('3') ? 'Oops' : 'Shop'}</h1>` });
  await using own = inProcess(new Project());
  const paths = Array.from({ length: 12 }, (_, index) => `/p${index}`);
  const pages = Object.fromEntries(paths.map((path) => [path, [{ action: 'verifyText', text: 'Shop' }]]));
  own.configure({
    appUrl: shop.url,
    driver: 'direct',
    workers: 4,
    extensionDir: otherExtension(own.path('extension'), { pages, shape }),
    auditPanel: { ...OTHER_PANEL, readResult: shape && readResult },
    // The panel has a button with this text, which the page checks must not see.
    routes: { main: paths.map((path) => ({ path, rejectText: 'Cancel' })) },
  });

  await own.run();
  expect(own.verdicts).toEqual(
    Object.fromEntries(paths.map((path) => [path, path.endsWith('3') ? 'failed' : 'passed'])),
  );
  expect(own.summary.results['/p3'].errors).toEqual(['missing text Shop']);
});

test('checks that never end are aborted at the deadline, and a full localStorage is a named error', async () => {
  const fill =
    'for (let size = 1 << 22, n = 0; size >= 1; ) try { localStorage[n++] = "x".repeat(size) } catch { size >>= 1 }';
  await using shop = serveApp({ '/full': `<h1>Hello</h1><script>${fill}</script>`, '*': '<h1>Hello</h1>' });
  await using own = inProcess(new Project());
  const tests = {
    slow: [sees('Hello'), sees('Never', 60_000)],
    worse: [sees('Gone'), sees('Never', 60_000)],
    full: [sees('Hello')],
  };
  const routes = { slow: '/slow', worse: '/worse', full: '/full' };
  own.configure({
    ...{ appUrl: shop.url, driver: 'direct', pollInterval: 1000, maxPolls: 2, retries: 0 },
    extensionDir: scaffoldWith(own.path('extension'), { routes, tests }),
    routes: { main: Object.values(routes) },
  });

  await own.run();
  expect(own.verdicts).toMatchObject({ '/slow': 'timeout', '/worse': 'failed' });
  expect(own.summary.results['/full']).toMatchObject({
    status: 'skipped',
    errors: [expect.stringMatching(/quota|full/)],
  });
});
