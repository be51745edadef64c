import { expect, test } from 'bun:test';
import { html, redirect, serveApp } from '../rig/app.ts';
import { HAS_FIREFOX, QUICKEST_CHROME, serveEndpoint } from '../rig/browsers.ts';
import { Project } from '../rig/project.ts';

const BROWSERS = [QUICKEST_CHROME, ...(HAS_FIREFOX ? ['firefox'] : [])];
const basic = { username: 'preview', password: 'pä:ss-w0rd-17' };
const TOKEN = Buffer.from(`${basic.username}:${basic.password}`).toString('base64');
const challenge = () =>
  html('<h1>Who?</h1>', { status: 401, headers: { 'www-authenticate': 'Basic realm="Preview"' } });
const needs =
  (authorization, answer) =>
  (request, ...rest) =>
    request.headers.get('authorization') === authorization ? answer(request, ...rest) : challenge();
const guarded = (answer) => needs(`Basic ${TOKEN}`, answer);
const OWN_BEARER = "<script>fetch('/api', { headers: { authorization: 'Bearer of-the-page' } })</script>";

/** Another origin, which asks everyone for a password and keeps what it is told. */
function serveStranger() {
  const heard = new Set();
  const app = serveApp({
    '*'({ headers }) {
      for (const name of ['authorization', 'x-preview']) heard.add(headers.get(name));
      return challenge();
    },
  });
  return { ...app, heard };
}

test('auth.basic answers for the app and its listed origins alone, and is masked', async () => {
  await using stranger = serveStranger();
  await using files = serveApp({ '*': guarded(() => '<h1>Files</h1>') });
  await using app = serveApp(
    {
      '/api': needs('Bearer of-the-page', () => Response.json([])),
      '/away': guarded(() => redirect(stranger.url)),
      '/worker.js': guarded(() => new Response('', { headers: { 'content-type': 'text/javascript' } })),
      '/socket': guarded((request, _, server) => server.upgrade(request) && new Response()),
      '/leak': guarded(() => `<h1>Shop</h1><script>console.error('Sent ${TOKEN} for ${basic.password}')</script>`),
      '*': guarded(
        () => `<h1>Shop</h1>${OWN_BEARER}<iframe src="${files.url}"></iframe>
          <script>navigator.serviceWorker.register('/worker.js'); new WebSocket('ws://' + location.host + '/socket'); fetch('/away', { mode: 'no-cors', credentials: 'include' })</script>`,
      ),
    },
    { websocket: { open: (socket) => socket.send('Hello'), message() {} } },
  );
  const config = {
    ...{ appUrl: app.url, driver: 'direct', browsers: BROWSERS, routes: { main: ['/', '/leak'] } },
    pageChecks: { ignore: [stranger.url] },
  };
  await using project = new Project({ ...config, auth: { basic: { ...basic, origins: [files.url] } } });

  const { output } = await project.run();
  expect(project.verdicts).toEqual({ '/': 'passed', '/leak': 'failed' });
  expect(project.summary.results['/leak'].errors).toEqual(['Console error: Sent [secret] for [secret]']);
  expect([...stranger.heard]).toEqual([null]);
  expect(output.includes('Firefox starts no service worker')).toBe(HAS_FIREFOX);
  expect(output + project.read('.runner/events.jsonl')).not.toContain(basic.password);

  project.configure({ ...config, auth: { basic: { ...basic, password: 'wrong-0ne' } } });
  const refused = await project.run();
  expect([refused.code, project.verdicts]).toEqual([3, {}]);
  expect(refused.output).toContain('rejects the user name or password in auth.basic');

  project.configure({ ...config, auth: { basic: { ...basic, password: undefined } } });
  expect(await project.run()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('auth.basic.password is empty'),
  });
});

test('headers leave what the page itself sends, and do not follow a redirect to another origin', async () => {
  await using stranger = serveStranger();
  await using server = await serveEndpoint('playwright');
  const seen = new Set();
  await using app = serveApp({
    '/api': needs('Bearer of-the-page', ({ headers }) => {
      seen.add(['x-preview', 'user-agent', 'cookie'].map((name) => headers.get(name)).join(' | '));
      return Response.json([]);
    }),
    '/moved': guarded(() => redirect('/')),
    '/away': guarded(() => redirect(stranger.url)),
    '*': guarded(() =>
      html(`<h1>Shop</h1>${OWN_BEARER}<script>fetch('/moved'); fetch('/away', { mode: 'no-cors' })</script>`, {
        headers: { 'set-cookie': 'cart=7' },
      }),
    ),
  });
  await using project = new Project({
    ...{
      appUrl: app.url,
      driver: 'direct',
      browsers: [...BROWSERS, { endpoint: server.address }],
      routes: { main: ['/'] },
    },
    headers: {
      Authorization: `Basic ${TOKEN}`,
      'X-Preview': 'preview-key',
      'User-Agent': 'Sweeper',
      Cookie: 'gate=open',
    },
    pageChecks: { ignore: [stranger.url] },
  });

  expect([(await project.run()).code, project.verdicts]).toEqual([0, { '/': 'passed' }]);
  expect([...seen]).toEqual(['preview-key | Sweeper | gate=open; cart=7']);
  expect([...stranger.heard]).toEqual([null]);
});
