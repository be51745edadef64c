// What a visit waits for, and that nothing of one visit reaches the next in a reused tab.
import { afterAll, expect, test } from 'bun:test';
import { executableFor } from '../../src/browser/engines/find-browser.ts';
import { html, serveApp } from '../rig/app.ts';
import { browsersFor } from '../rig/visits.ts';

const page = (script) => `<h1>Shop</h1><script>${script}</script>`;
const never = () => new Promise(() => {});
const STARTS_ON_MESSAGE = `new WebSocket('/hot').onmessage = () => {
  for (const end = Date.now() + 200; Date.now() < end; ); setTimeout(() => fetch('/gone')) }`;
let orders = 0;
const app = serveApp(
  {
    '/asks': (_, { search }) => page(`fetch('${search.slice(1)}').then((answer) => answer.text())`),
    '/api': (_, { search }) => (search === '?q=slow' ? never() : Bun.sleep(300).then(() => html('', { status: 500 }))),
    '/poll': never,
    '/updates': (_, { search }) => (search ? html('', { status: 500 }) : never()),
    '/orders': () => html('', ++orders === 1 ? { headers: { 'cache-control': 'max-age=600' } } : { status: 500 }),
    '/hot': (request, _, server) => server.upgrade(request) && '',
    '/starts-late': page(STARTS_ON_MESSAGE),
    '/shared': page('new SharedWorker("/worker.js")'),
    '/worker.js': () => new Response('onconnect = () => {}', { headers: { 'content-type': 'text/javascript' } }),
    '/lacks-script': '<h1>Loading</h1><script async src="/never.js"></script>',
    '/never.js': never,
    '/throws': page('throw new Error("Not on the next page")'),
    '/plain': '<h1>Shop</h1>',
    '/slow': () => Bun.sleep(600).then(() => '<h1>Next</h1>'),
  },
  { websocket: { open: (socket) => void setTimeout(() => socket.send('ready'), 700), message() {} } },
);
const browsers = browsersFor({ appUrl: app.url, navigationTimeout: 6000, longPolls: ['/updates'] });
afterAll(async () => {
  await browsers[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

async function logOf(path) {
  await using visit = await browsers.open(path);
  const { requestErrors, hangingRequests, unanswered } = visit.log;
  return {
    failed: requestErrors.map(({ url, how }) => `${new URL(url).pathname} ${how}`),
    hanging: hangingRequests.map((request) => new URL(request.url()).pathname),
    unanswered: [...unanswered],
  };
}
const NOTHING = { failed: [], hanging: [], unanswered: [] };

test.concurrent.each([
  ['a script that never comes is a failed request', '/lacks-script', { failed: ['/never.js net::ERR_TIMED_OUT'] }],
  [
    "a page that starts on its socket's first message is waited for",
    '/starts-late',
    { failed: ['/gone answered 404'] },
  ],
  ['a shared worker is not waited for', '/shared', {}],
  ['a long poll is known by its address', '/asks?/poll', { unanswered: ['/poll'] }],
  ['a long poll is known by longPolls', '/asks?/updates', { unanswered: ['/updates'] }],
  ['longPolls hides no failure', '/asks?/updates?since=1', { failed: ['/updates answered 500'] }],
])('%s', async (_, path, expected) => {
  expect(await logOf(path)).toEqual({ ...NOTHING, ...expected });
});

test.concurrent('a request that hung once is waited for again', async () => {
  expect(await logOf('/asks?/api?q=slow')).toEqual({ failed: [], hanging: ['/api'], unanswered: ['/api'] });
  expect(await logOf('/asks?/api?q=bad')).toEqual({ ...NOTHING, failed: ['/api answered 500'] });
});

test('data that an earlier visit put in the cache is asked for again', async () => {
  await using own = browsersFor({ appUrl: app.url });
  await (await own.open('/asks?/orders'))[Symbol.asyncDispose]();
  await using second = await own.open('/asks?/orders');
  expect([second.hasNewTab, second.log.requestErrors.length]).toEqual([false, 1]);
});

test.each(['/throws', '/poll'])('a page that would leave late for %s costs the next visit nothing', async (target) => {
  await using own = browsersFor({ appUrl: app.url });
  const first = await own.open('/plain');
  await first.tab.evaluate(`void setTimeout(() => location.assign('${target}'), 500)`);
  await first[Symbol.asyncDispose]();
  await using next = await own.open('/slow');
  expect([next.page.url(), next.log.uncaughtErrors]).toEqual([`${app.url}/slow`, []]);
});

test.skipIf(!Bun.which('chromium-headless-shell') || process.env.CHROME_PATH)(
  'the headless shell is used, unless a browser is named or a window is needed',
  async () => {
    const shell = Bun.which('chromium-headless-shell');
    expect(await executableFor({ chrome: { headless: true } })).toBe(shell);
    expect(await executableFor({ chrome: { headless: false } })).not.toBe(shell);
    process.env.CHROME_PATH = process.execPath;
    const named = await executableFor({ chrome: { headless: true } }).finally(() => delete process.env.CHROME_PATH);
    expect(named).toBe(process.execPath);
  },
);
