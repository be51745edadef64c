// A replay may get the cleaned tab of an earlier one. It must find there only what it would find in a new context.
import { afterAll, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SESSION_MARK, storedSession } from '../../src/browser/auth/stored-session.ts';
import { replay } from '../../src/flows/replay/replay.ts';
import { html, serveApp } from '../rig/app.ts';
import { flowBrowser } from '../rig/flow-context.ts';

const script = (source) => () => new Response(source, { headers: { 'content-type': 'text/javascript' } });
let price = 0;
const writes = [];
const other = serveApp({
  '/leave': '<script>localStorage.left = 1; document.cookie = "framed=1"</script>',
  '/cookie': () => html('', { headers: { 'set-cookie': 'other=1; HttpOnly' } }),
});
const app = serveApp({
  '/': (_, { searchParams }) =>
    `<button>Go</button><output></output><script>
      document.querySelector('button').onclick = async () => {
        ${searchParams.get('do') ?? ''};
        document.querySelector('output').textContent = 'Done';
      };</script>`,
  '/price': () => new Response(`${price}`, { headers: { 'cache-control': 'max-age=600' } }),
  '/cookie': () => html('', { headers: { 'set-cookie': 'own=1; HttpOnly; Path=/deep' } }),
  '/never': () => new Promise(() => {}),
  '/worker.js': script(''),
  '/save'(request) {
    writes.push(request.method);
    return Response.json({});
  },
});
const browser = flowBrowser(app.url);
afterAll(() => Promise.all([browser, app, other].map((one) => one[Symbol.asyncDispose]())));

const DONE = { expect: 'visible', target: { text: 'Done' } };
const doing = (source, click = {}) => [
  { goto: `/?do=${encodeURIComponent(source)}` },
  { click: { role: 'button', name: 'Go' }, ...click },
  DONE,
];

async function play(steps, { flow = {}, ...options } = {}) {
  const context = browser.contextOf('isolated');
  Object.assign(context.flow, flow);
  const done = await replay(context, { steps, afterwards: [] }, options);
  expect(done.steps.flatMap(({ error }) => error?.message ?? [])).toEqual([]);
  return done;
}

/** Everything that the next replay starts with. */
async function nextReplay(options = {}) {
  const found = {};
  async function onEnd(_, { visit, browserContext }) {
    found.isReused = !visit.hasNewTab;
    found.state = {
      cookies: await browserContext.cookies(),
      origins: (await browserContext.storageState({ indexedDB: true })).origins,
      tabs: browserContext.pages().length,
      listeners: [browserContext, visit.page].map((one) => one.eventNames().flatMap(one.listeners, one).length),
      ...(await visit.page.evaluate(readPage)),
    };
  }
  await play([{ goto: '/' }], { ...options, observer: { onEnd } });
  return found;
}

async function readPage() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return {
    storage: [{ ...localStorage }, { ...sessionStorage }],
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    serviceWorkers: (await navigator.serviceWorker.getRegistrations()).length,
    locks: (await navigator.locks.query()).held,
    location: (await navigator.permissions.query({ name: 'geolocation' })).state,
    name: window.name,
    history: [history.length, history.state, document.referrer],
    hovered: document.querySelectorAll('button:hover').length,
    time: [new Date().getFullYear(), Intl.DateTimeFormat().resolvedOptions().timeZone],
  };
}

/** The state of a new tab that may be reused later. */
async function untouched() {
  await browser.contextOf('').browsers.closeIdleTabs();
  const { isReused, state } = await nextReplay();
  expect(isReused).toBe(false);
  return state;
}
const NEW = await untouched();

test.each([
  ['storage', 'localStorage.a = 1; sessionStorage.b = 2; window.name = "c"'],
  ['cookies', `document.cookie = 'a=1'; await fetch('/cookie')`],
  ["another site's cookie", `await fetch('${other.url}/cookie', { mode: 'no-cors', credentials: 'include' })`],
  ['history', 'history.pushState(1, "", "/one"); history.pushState(2, "", "/two")'],
  ['an empty cache', 'await caches.open("a")'],
  ['a lock', 'await new Promise((held) => navigator.locks.request("a", () => new Promise(held)))'],
  ['a timer that keeps writing', 'setInterval(() => { localStorage.a = 1; document.cookie = "a=1" }, 1)'],
  [
    'tasks that keep writing',
    '(function write() { window.name = sessionStorage.a = 1; scheduler.postTask(write, { delay: 2 }) })()',
  ],
  [
    'handlers for leaving',
    'onbeforeunload = (event) => event.preventDefault(); onpagehide = () => { localStorage.a = 1 }',
  ],
])('a tab is cleaned of %s, and reused', async (_, source) => {
  await play(doing(source));
  expect(await nextReplay()).toEqual({ isReused: true, state: NEW });
});

test.each([
  ['a database', 'await new Promise((resolve) => (indexedDB.open("a").onsuccess = resolve))'],
  ['an empty file', 'await (await navigator.storage.getDirectory()).getFileHandle("a", { create: true })'],
  ['a service worker', 'await navigator.serviceWorker.register("/worker.js")'],
  ['a popup', 'open("/")', { opens: true }],
  [
    'a download',
    'Object.assign(document.createElement("a"), { href: "/price", download: "a" }).click()',
    { download: true },
  ],
  ['an unanswered beacon', 'navigator.sendBeacon("/never")'],
  [
    "another site's frame",
    `await new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: '${other.url}/leave', onload })))`,
  ],
])('after %s, the next replay gets a new context', async (_, source, click = {}) => {
  await play(doing(source, click).slice(0, click.opens ? 2 : 3));
  expect(await nextReplay()).toEqual({ isReused: false, state: NEW });
});

test('what a function does to its context reaches no other replay', async () => {
  const { policy, config } = browser.contextOf('');
  policy.dir = config.configDir;
  const source = 'export const allow = (page) => page.context().grantPermissions(["geolocation"]);';
  writeFileSync(join(config.configDir, 'steps.ts'), source);
  const steps = [{ goto: '/' }, { run: 'steps.ts#allow' }];
  const done = await replay({ ...browser.contextOf('run'), policy }, { steps, afterwards: [] });
  expect(done.steps.map(({ status }) => status)).toEqual(['passed', 'passed']);
  expect((await nextReplay()).state).toEqual(NEW);
});

test("a reused tab has the role's current session, and nothing else", async () => {
  const { role, browsers } = browser.contextOf('');
  const sessionOf = (value) => {
    const items = [{ name: 'token', value }];
    return storedSession.parse({
      cookies: [{ ...items[0], domain: '127.0.0.1' }],
      origins: [{ origin: app.url, localStorage: items, sessionStorage: items }],
    });
  };
  await browsers.closeIdleTabs();
  try {
    role.session = sessionOf('first');
    await play(doing('localStorage.a = sessionStorage.a = 1; document.cookie = "a=1"'));
    role.session = sessionOf('renewed');
    const reused = await nextReplay();
    expect(reused.state.storage[0]).toEqual({ token: 'renewed' });
    const { storage, cookies } = await untouched();
    storage[1][SESSION_MARK] = expect.any(String);
    expect(reused).toMatchObject({ isReused: true });
    expect([reused.state.storage, reused.state.cookies]).toEqual([storage, cookies]);
  } finally {
    role.session = undefined;
    await browsers.closeIdleTabs();
  }
});

test("a flow's clock and time zone are its own", async () => {
  const flow = { clock: '2001-02-03', timezone: 'Asia/Tokyo' };
  await nextReplay({ flow });
  expect(await nextReplay({ flow })).toMatchObject({ isReused: true, state: { time: [2001, 'Asia/Tokyo'] } });
  expect((await nextReplay()).state).toEqual(NEW);
});

test("the app's data is not served from the cache of an earlier replay", async () => {
  for (price of [10, 20]) {
    const steps = doing('document.body.append("Price ", await (await fetch("/price")).text(), " ")');
    await play([...steps, { expect: 'text', value: `Price ${price}` }]);
  }
});

test("a replay's interception, log and answers to dialogs end with it", async () => {
  const steps = doing('if (confirm("Sure?")) await fetch("/save", { method: "POST" })', { dialog: 'accept' });
  const faked = [{ status: 200, headers: [], body: Buffer.from('{}'), shape: 'POST /save', unique: 'none' }];
  const first = await play(steps, { intercept: { fakeFor: () => faked } });
  const lines = [...first.log.lines];
  await play([steps[0], { ...steps[1], dialog: 'dismiss' }, DONE], { intercept: {} });
  expect(writes).toEqual([]);
  await play(steps, { intercept: {} });
  expect([writes, first.steps[1].writes, [...first.log.lines]]).toEqual([['POST'], ['POST /save'], lines]);
  expect((await nextReplay({ intercept: {} })).isReused).toBe(true);
});
