// What "settled" means, and what running a page's timers ahead shows and must not invent.
import { afterAll, describe, expect, test } from 'bun:test';
import { html, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { HAS_FIREFOX, QUICKEST_CHROME } from '../rig/browsers.ts';
import { browsersFor } from '../rig/visits.ts';

const writes: string[] = [];
const never = () => new Promise(() => {});
const write = ({ method }, { pathname }) => void writes.push(`${method} ${pathname}`) ?? 'Saved';
const app = serveApp(
  {
    '/page': (_, url) =>
      `<h1>Orders</h1><form method="post" action="/save"></form><script>${url.searchParams.get('js')}</script>`,
    '/data': () => Response.json([]),
    '/slow': () => Bun.sleep(400).then(() => Response.json([])),
    '/broken': () => html('', { status: 500 }),
    '/long-poll': never,
    '/stream': () =>
      new Response(new ReadableStream({ start: (stream) => stream.enqueue('data: hello\n\n') }), {
        headers: { 'content-type': 'text/event-stream' },
      }),
    '/socket': (request, _, server) => server.upgrade(request) && '',
    '/worker.js': () => new Response('onmessage = () => {}', { headers: { 'content-type': 'text/javascript' } }),
    '/elsewhere': `<h1>Next</h1><script>fetch('/save', { method: 'POST' }); throw new Error('Of the next page')</script>`,
    '/guarded': () => redirect('/entrance'),
    '/entrance': LOGIN_FORM,
    '/save': write,
    '/logout': write,
  },
  { websocket: { open: (socket) => socket.send('hello'), message: (_, text) => void writes.push(`socket ${text}`) } },
);
const browsers = browsersFor({ appUrl: app.url });
afterAll(async () => {
  await browsers[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

const open = (browser, js) => browsers.open(`/page?${new URLSearchParams({ js })}`, { browser });

/** The page's script starts when the test says so, so that no timer can fire by itself on a busy machine. */
async function lookAhead(browser, js) {
  await using visit = await open(
    browser,
    `const fail = (text) => { throw new Error(text) }; window.start = () => {${js}}`,
  );
  await visit.tab.evaluate('start()');
  await visit.settle();
  const ahead = await visit.lookAhead();
  const { uncaughtErrors, consoleErrors, requestErrors } = visit.log;
  return [
    ...[...uncaughtErrors, ...consoleErrors].map(({ text }) => text),
    ...requestErrors.map(({ url, how }) => `${new URL(url).pathname} ${how}`),
    ...(ahead?.signInUrl ? [`sign-in at ${new URL(ahead.signInUrl).pathname}`] : []),
  ];
}

const racing = (request) =>
  `const timeout = setTimeout(fail, 1500, 'Timed out'); ${request}.then(() => clearTimeout(timeout), () => fail('Lost'))`;
const LATE = `setTimeout(fail, 4500, 'Late');`;
const provider = `http://localhost:${app.port}/authorize?redirect_uri=${encodeURIComponent(app.url)}`;

// The last column marks the cases that also run in Firefox.
const CASES = [
  ['an exception', LATE, ['Error: Late']],
  ['a rejection', `setTimeout(async () => fail('Late'), 3000)`, ['Error: Late']],
  ['a failed request', `setTimeout(() => fetch('/broken'), 3000)`, ['/broken answered 500']],
  [
    'a timer, a request and a timer',
    `setTimeout(() => fetch('/data').then(() => setTimeout(fail, 500, 'Late')), 2500)`,
    ['Error: Late'],
    true,
  ],
  [
    'a debounce that reads the clock',
    `const at = Date.now(); const check = () => (new Date() - at < 4000 ? setTimeout(check, 500) : fail('Late')); check()`,
    ['Error: Late'],
  ],
  ['a countdown', `let left = 45; setInterval(() => --left || fail('Late'), 100)`, ['Error: Late']],
  ['an exception beside an animation', `setInterval(() => {}, 4); ${LATE}`, ['Error: Late']],
  ['an exception beside polling', `setInterval(() => fetch('/data'), 600); ${LATE}`, ['Error: Late']],
  [
    'an exception beside a stream and a long poll',
    `new EventSource('/stream'); fetch('/long-poll'); ${LATE}`,
    ['Error: Late'],
  ],
  [
    'an exception after an autosave',
    `setTimeout(() => { ${racing("fetch('/save', { method: 'POST' })")} }, 2500); ${LATE}`,
    ['Error: Late'],
    true,
  ],
  ['a move to the sign-in', `setTimeout(() => location.assign('/guarded'), 3000)`, ['sign-in at /entrance'], true],
  [
    'a move to an identity provider',
    `setTimeout(() => location.assign('${provider}'), 3000)`,
    ['sign-in at /authorize'],
  ],
  [
    'a sign-in form by the router',
    `setTimeout(() => { history.pushState(0, '', '/in'); document.body.innerHTML = '${LOGIN_FORM}' }, 3000)`,
    ['sign-in at /in'],
  ],
  ['nothing of a timeout that races a request', `setTimeout(() => { ${racing("fetch('/slow')")} }, 2500)`, [], true],
  ['nothing of a timeout for a worker', `new Worker('/worker.js').postMessage(1); ${LATE}`, []],
  [
    'nothing of the watchdog of a stream',
    `new EventSource('/stream').onmessage = () => { ${LATE} }; setTimeout(() => {}, 3000)`,
    [],
  ],
  ['nothing of a cancelled timer', `const id = ${LATE} setTimeout(clearTimeout, 3000, id)`, []],
  [
    'nothing of a sign-out after idling',
    `setTimeout(() => location.assign('/guarded'), 60000); setInterval(() => {}, 1000)`,
    [],
  ],
  ['nothing of a console error', `setTimeout(() => console.error('Late'), 3000)`, []],
  ['nothing of a timed redirect', `setTimeout(() => location.assign('/elsewhere'), 3000)`, []],
  [
    'nothing of a redirect to another site',
    `setTimeout(() => location.assign('http://localhost:${app.port}/save'), 3000)`,
    [],
  ],
  ['nothing of a form that sends itself', `setTimeout(() => document.forms[0].submit(), 3000)`, []],
  [
    'nothing of a popup',
    `const link = Object.assign(document.createElement('a'), { href: '/logout', target: '_blank' });
    document.forms[0].target = 'other';
    setTimeout(() => { open('/logout'); link.click(); document.forms[0].submit(); fetch('/slow') }, 3000)`,
    [],
  ],
  [
    'nothing of a synchronous write',
    `setTimeout(() => { const save = new XMLHttpRequest(); save.open('POST', '/save', false); save.send() }, 3000)`,
    [],
  ],
  ['nothing of the changed clock', `setTimeout(() => new Date().constructor === Date || fail('No date'), 3000)`, []],
  ['nothing of a sign-out by GET', `setTimeout(() => fetch('/logout'), 3000)`, []],
  [
    'nothing of a write that is retried',
    `const save = () => fetch('/save', { method: 'PUT' }).catch(save); setTimeout(save, 3000)`,
    [],
  ],
  [
    'nothing of a beacon or a socket',
    `const socket = new WebSocket('/socket'); setTimeout(() => { navigator.sendBeacon('/save'); socket.send('save') }, 3000)`,
    [],
  ],
];

for (const browser of [QUICKEST_CHROME, 'firefox']) {
  const isFirefox = browser === 'firefox';
  describe.skipIf(isFirefox && !HAS_FIREFOX)(`looking ahead in ${isFirefox ? 'Firefox' : 'Chrome'} shows`, () => {
    for (const [name, js, expected] of CASES.filter(([, , , inFirefox]) => inFirefox || !isFirefox))
      test(name, async () => expect([await lookAhead(browser, js), writes.splice(0)]).toEqual([expected, []]));
  });
}

test("the page's clock jumps, and the next page in the tab has the real time", async () => {
  const clockLead = async (visit) => (await visit.tab.evaluate('Date.now()')) - Date.now();
  const first = await open(QUICKEST_CHROME, 'setInterval(() => {}, 2400)');
  await first.lookAhead();
  expect(await clockLead(first)).toBeGreaterThan(0);
  await first[Symbol.asyncDispose]();

  await using second = await open(QUICKEST_CHROME, `fetch('/save', { method: 'POST' })`);
  expect([second.hasNewTab, writes.splice(0)]).toEqual([false, ['POST /save']]);
  expect(await clockLead(second)).toBeLessThanOrEqual(1);
  expect(await second.lookAhead()).toBeUndefined();
});

test('a move to the sign-in is seen even if its timer fired by itself during the checks', async () => {
  await using visit = await open(QUICKEST_CHROME, 'setTimeout(() => {}, 4500)');
  const checked = visit.tab.lastSettled;
  await visit.page.goto(`${app.url}/guarded`);
  await visit.settle();
  expect((await visit.lookAhead(visit.tab, checked)).signInUrl).toBe(`${app.url}/entrance`);
});

test('a page has settled once it has stopped changing, and the wait for one that never stops ends', async () => {
  const draws =
    'let rows = 0; const draw = () => { document.body.append("Row "); if (++rows < 8) setTimeout(draw, 80) }; draw()';
  await using steps = await open(QUICKEST_CHROME, `onload = () => { ${draws} }`);
  expect(await steps.tab.evaluate('document.body.innerText.match(/Row/g).length')).toBe(8);

  await using stopwatch = await open(QUICKEST_CHROME, 'setInterval(() => (document.title = Date.now()), 20)');
  expect(await stopwatch.settle()).toBe(true);
});

test('a tab with a held write is not used again, since lifting its gate could send the write', async () => {
  await using own = browsersFor({ appUrl: app.url });
  const first = await own.open('/page?js=');
  await first.tab.evaluate(`void setTimeout(() => fetch('/save', { method: 'POST' }), 4500)`);
  await first.settle();
  await first.lookAhead();
  await first[Symbol.asyncDispose]();
  await using next = await own.open('/page?js=');
  expect([next.hasNewTab, writes]).toEqual([true, []]);
});

test('what a page throws when its held write is aborted is not logged', async () => {
  const visit = await browsers.open('/page?js=', { policy: 'flow' });
  await visit.tab.evaluate(`void setTimeout(() => fetch('/save', { method: 'POST' }), 4500)`);
  await visit.settle();
  await visit.lookAhead();
  // The page gets the time to react that it has on a busy machine.
  const context = visit.page.context();
  const close = context.close.bind(context);
  context.close = () => visit.page.waitForEvent('pageerror', { timeout: 10_000 }).then(close, () => close());
  await visit[Symbol.asyncDispose]();
  expect([[...visit.log.lines].join(), visit.log.uncaughtErrors]).toEqual([
    expect.stringMatching(/uncaught.*fetch/),
    [],
  ]);
});
