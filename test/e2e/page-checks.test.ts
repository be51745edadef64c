import { expect, test } from 'bun:test';
import { html, numbered, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const page = (script) => `<h1>Shop</h1><script>${script}</script>`;
const fails = () => new Response('no', { status: 500, headers: { 'access-control-allow-origin': '*' } });

test('with no extension, each fault fails its own route, once', async () => {
  await using other = serveApp({ '*': fails });
  const thirdParty = `http://ads.test:${other.port}`;
  await using app = serveApp({
    '/throws': page('throw new TypeError("cart is broken")'),
    '/rejects': page('Promise.reject(new Error("no stock"))'),
    '/logs': page('console.error("bad price"); console.error("bad price"); console.warn("only a warning")'),
    '/fetches': page('fetch("/api/slow")'),
    '/blank': '<div></div>',
    '/ignored': page('console.error("ResizeObserver loop"); fetch("/api/beacon")'),
    '/cancels': page('fetch("/api/slow", { signal: AbortSignal.timeout(10) }).catch(() => {})'),
    '/prefetches': '<h1>Shop</h1><link rel="prefetch" href="/api/next">',
    '/third-party': `<h1>Shop</h1><script src="${thirdParty}/ads.js"></script><img alt="" src="${thirdParty}/pixel">`,
    '/other-port': page(`fetch('http://localhost:${other.port}/api')`),
    '/hosted-api': page(`fetch('http://api.test:${other.port}/api')`),
    '/parting-shot': page(
      'onpagehide = () => console.error("bye"); setTimeout(() => { throw new Error("too late") }, 9000)',
    ),
    '/healthy': '<h1>Shop</h1>',
    '/api/slow': () => Bun.sleep(400).then(fails),
    '/api/beacon': fails,
  });
  const routes = [...Object.keys(app.pages).filter((path) => !path.startsWith('/api')), '/missing'];
  await using project = new Project({
    appUrl: app.url,
    driver: 'direct',
    workers: 1,
    chrome: { args: ['--host-resolver-rules=MAP *.test 127.0.0.1'] },
    appOrigins: [`http://api.test:${other.port}`],
    pageChecks: { ignore: ['ResizeObserver', /beacon$/] },
    routes: { main: routes },
  });

  expect((await project.run()).code).toBe(1);
  const { results } = project.summary;
  expect(Object.fromEntries(routes.map((route) => [route, results[route].errors ?? results[route].status]))).toEqual({
    '/throws': ['Uncaught TypeError: cart is broken'],
    '/rejects': ['Uncaught Error: no stock'],
    '/logs': ['Console error: bad price'],
    '/fetches': ['Request failed: GET /api/slow answered 500'],
    '/blank': [expect.stringContaining('Blank page')],
    '/ignored': 'passed',
    '/cancels': 'passed',
    '/prefetches': 'passed',
    '/third-party': 'passed',
    '/other-port': [`Request failed: GET http://localhost:${other.port}/api answered 500`],
    '/hosted-api': [`Request failed: GET http://api.test:${other.port}/api answered 500`],
    '/parting-shot': 'passed',
    '/healthy': 'passed',
    '/missing': ['HTTP 404'],
  });
  const { screenshot, evidence } = Object.fromEntries(
    results['/fetches'].attachments.map(({ name, path }) => [name, path]),
  );
  expect(await Bun.file(project.path('.runner', screenshot)).bytes()).toSatisfy(
    (bytes) => bytes[0] === 0xff && bytes.length > 1000,
  );
  expect(project.read(`.runner/${evidence}`)).toContain('/api/slow answered 500');
});

test("accessibility is checked on request, in the app's own frames too", async () => {
  const pixel = '<img src="data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22/>">';
  const framing = (source, more = '') => `<h1>Shop</h1><iframe title="Chart" src="${source}" ${more}></iframe>`;
  const fragment = (body) => () => new Response(body, { headers: { 'content-type': 'text/html' } });
  await using app = serveApp({
    '/form': '<h1>Shop</h1><input>',
    '/fine': framing('/parts/fine'),
    '/framed': framing('/parts/chart'),
    '/hidden-frame': framing('/parts/chart', 'hidden'),
    '/other-site': () => framing(`http://ads.test:${app.port}/parts/chart`),
    '/late': page('setTimeout(() => { throw new Error("late") }, 700)'),
    '/parts/fine': fragment('<p>Sales are up.</p>'),
    '/parts/chart': fragment(pixel),
  });
  await using project = inProcess(
    new Project({
      appUrl: app.url,
      driver: 'direct',
      chrome: { args: ['--host-resolver-rules=MAP *.test 127.0.0.1'] },
      pageChecks: { accessibility: true },
      routes: { main: Object.keys(app.pages).filter((path) => !path.startsWith('/parts')) },
    }),
  );

  await project.run();
  const results = Object.entries(project.summary.results).map(([route, { errors, status }]) => [
    route,
    errors ?? status,
  ]);
  expect(Object.fromEntries(results)).toEqual({
    '/form': [expect.stringMatching(/^Accessibility: .* \(label\)$/)],
    '/fine': 'passed',
    '/framed': [expect.stringMatching(/^Accessibility: .* \(image-alt\)$/)],
    '/hidden-frame': 'passed',
    '/other-site': 'passed',
    '/late': ['Uncaught Error: late'],
  });
});

test('a network failure is tried again and marked flaky; a script error is not tried again', async () => {
  let calls = 0;
  await using app = serveApp({
    '/wobbly': page('fetch("/api")'),
    '/broken': page('nope()'),
    '/api': () => (calls++ === 0 ? fails() : new Response('ok')),
  });
  await using project = inProcess(
    new Project({
      appUrl: app.url,
      driver: 'direct',
      retries: 2,
      routes: { main: ['/wobbly', '/broken'] },
    }),
  );

  await project.run();
  expect(project.summary.results).toMatchObject({
    '/wobbly': { status: 'passed', flaky: true, attempts: 2, firstError: 'Request failed: GET /api answered 500' },
    '/broken': { status: 'failed', attempts: 1 },
  });
});

test('the matrix shows where a verdict differs, and the parallel strategy sweeps each route once', async () => {
  await using app = serveApp({
    '/menu': page('if (screen.width < 500) console.error("no menu")'),
    '*': '<h1>Shop</h1>',
  });
  const config = {
    appUrl: app.url,
    driver: 'direct',
    devices: ['desktop', 'iPhone 15', { width: 800, height: 600 }],
    routes: { main: ['/menu', '/a'] },
  };
  await using project = inProcess(new Project(config));

  const { stdout } = await project.run();
  expect(project.summary.results['/menu'].runs.map(({ device, status }) => `${device} ${status}`)).toEqual([
    'desktop passed',
    'iPhone 15 failed',
    '800x600 passed',
  ]);
  expect(stdout).toContain('Results differ between browsers or devices on /menu');
  expect(project.summary).toMatchObject({ totalRoutes: 2, testsPassed: 35, testsFailed: 1 });

  project.configure({ ...config, strategy: 'parallel', workers: 3, routes: { main: numbered(9) } });
  await project.run();
  const places = project.events('job-finished').map(({ result }) => result.device);
  expect([places.length, new Set(places).size]).toEqual([9, 3]);
});

test('headers reach the app alone, and a slow route holds up no other', async () => {
  const heard = [];
  await using other = serveApp({
    '*'({ headers }) {
      heard.push(headers.get('x-preview'));
      const image = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';
      return new Response(image, { headers: { 'content-type': 'image/svg+xml' } });
    },
  });
  const others = Promise.withResolvers();
  await using app = serveApp({
    '/slow': () => others.promise,
    '*'({ headers }, { pathname }) {
      if (pathname === '/p6') others.resolve('<h1>At last</h1>');
      return headers.get('x-preview') === 'preview-key'
        ? `<h1>Shop</h1><img alt="" src="http://localhost:${other.port}/">`
        : html('No', { status: 401 });
    },
  });
  await using project = inProcess(
    new Project({
      appUrl: app.url,
      driver: 'direct',
      workers: 2,
      headers: { 'X-Preview': 'preview-key' },
      routes: { main: ['/slow', ...numbered(6)] },
    }),
  );

  expect((await project.run()).code).toBe(0);
  expect(new Set(heard)).toEqual(new Set([null]));
});
