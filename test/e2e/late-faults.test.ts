// Faults that come after a page has loaded, and requests that hang or go elsewhere, under the default settings.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { account, html, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { Project } from '../rig/project.ts';

const page = (script, body = '<p>Three orders are open.</p>') => `<h1>Orders</h1>${body}<script>${script}</script>`;
const later = (script) => `setTimeout(() => { ${script} }, 4800)`;
const onClick = (script) =>
  page(`go.onclick = () => { go.after('Sent'); ${later(script)} }`, '<button id="go">Send</button>');
const never = () => new Promise(() => {});
const THROWS = "throw new Error('Late')";
const CRASHES = "document.body.innerHTML = '<h1>Something went wrong</h1>'";
// On a busy machine the timer may come due in real time, when its write is rightly sent. An event's time is the real one.
const SAVES = "if (performance.now() > new Event('now').timeStamp + 100) fetch('/save', { method: 'POST' })";
const TABLE = (rows) => `<table><thead><tr><th>Order</th><th>Total</th></tr></thead><tbody>${rows}</tbody></table>`;

const api = serveApp({ '*': () => html('', { status: 500, headers: { 'access-control-allow-origin': '*' } }) });
/** Route -> its page, its verdict, and the messages of its findings. */
const CASES = {
  '/throws': [page(later(THROWS)), 'failed', ['Uncaught Error: Late']],
  '/asks': [page(later("fetch('/api/broken')")), 'failed', ['Request failed: GET /api/broken answered 500']],
  '/crashes': [page(later(CRASHES)), 'failed', [expect.stringContaining('Something went wrong')]],
  '/expires': [page(later("location = '/login'")), 'signed-out', []],
  '/moves-on': [page(later("location = '/throws-at-once'")), 'passed', []],
  '/moves-to-nowhere': [page(later("location = '/never'")), 'passed', []],
  '/moved': [page("setTimeout(() => (location = '/new'), 700)"), 'passed', []],
  '/autosaves': [page(later(SAVES)), 'passed', []],
  '/toast': [page(later('toast.remove(); console.error("Gone")'), '<p id="toast">Welcome back</p>'), 'passed', []],
  '/hangs': [
    page("fetch('/never')", TABLE('')),
    'failed',
    [expect.stringMatching(/GET \/never got no answer.*longPolls/)],
  ],
  '/listens': [
    page("fetch('/never')", TABLE('<tr><td>A</td><td>1</td></tr>'.repeat(3))),
    'passed',
    [expect.stringContaining('longPolls')],
  ],
  '/chat': [page("fetch('/poll')", ''), 'passed', []],
  '/own-api': [
    page(`fetch('http://localhost:${api.port}/orders')`),
    'failed',
    [expect.stringContaining('/orders answered 500')],
  ],
  '/hosted-api': [
    page(`fetch('http://api.other.test:${api.port}/orders')`),
    'passed',
    [expect.stringContaining('appOrigins')],
  ],
};
const FLOWS = { throws: THROWS, crashes: CRASHES, autosaves: SAVES };

const app = serveApp({
  ...Object.fromEntries(Object.entries(CASES).map(([route, [content]]) => [route, content])),
  ...Object.fromEntries(Object.entries(FLOWS).map(([name, script]) => [`/flow/${name}`, onClick(script)])),
  '/': 'Up',
  '/new': page(''),
  '/throws-at-once': page(THROWS),
  '/never': never,
  '/poll': never,
  '/api/broken': () => html('', { status: 500 }),
  '/login': ({ method }) => (method === 'POST' ? redirect('/', { 'set-cookie': 'session=1' }) : LOGIN_FORM),
  '/account': ({ headers }) => page(headers.has('cookie') ? '' : later("location = '/login'")),
});
const project = new Project({
  ...{
    appUrl: app.url,
    driver: 'direct',
    workers: 4,
    retries: 0,
    navigationTimeout: 9000,
    flows: { useClaude: false },
  },
  chrome: { args: ['--host-resolver-rules=MAP api.other.test 127.0.0.1', '--no-proxy-server'] },
  auth: { logins: { member: account('ada') } },
  routes: {
    main: Object.keys(CASES).map((path) => ({
      path,
      ...{ '/moved': { expectRedirect: '/new' }, '/toast': { expectText: 'Welcome back' } }[path],
    })),
    member: ['/account'],
  },
});
afterAll(() => Promise.all([project, app, api].map((one) => one[Symbol.asyncDispose]())));

beforeAll(async () => {
  for (const name of Object.keys(FLOWS)) {
    const steps = [{ goto: `/flow/${name}` }, { click: { text: 'Send' } }, { expect: 'text', value: 'Sent' }];
    project.write(`flows/${name}.flow.yaml`, JSON.stringify({ version: 1, steps }));
  }
  expect(await project.run()).toMatchObject({ code: 1 });
});

test.each(Object.entries(CASES).map(([route, [, verdict, messages]]) => [route, verdict, messages]))(
  '%s is %s',
  (route, verdict, messages) => {
    const found = project.summary.findings.filter(({ routes }) => routes.includes(route));
    expect([project.verdicts[route], found.map(({ message }) => message)]).toEqual([verdict, messages]);
  },
);

test("a flow fails on what its last step's timers do, and no timer's write is sent", () => {
  const { throws, crashes, autosaves } = project.summary.flows;
  expect([throws.errors, crashes.errors, autosaves.status]).toEqual([
    ['Uncaught Error: Late'],
    [expect.stringContaining('Something went wrong')],
    'passed',
  ]);
  expect(app.hits).not.toContain('/save');
});

test('a role signs in where the page moves to the sign-in late', () => {
  expect(project.summary.results['/account']).toMatchObject({ status: 'passed' });
  expect(project.summary.results['/account'].note).toBeUndefined();
});

test('a long poll is named in the note', () => {
  expect(project.summary.results['/chat'].note).toBe('Requests still unanswered: /poll.');
});

test('a write that has failed is sent again in the retry, even if a timer sends it', async () => {
  const fails = "fetch('/report', { method: 'POST', body: 'totals' })";
  const saves = SAVES.replace("'/save', { method: 'POST' }", "'/report', { method: 'POST', body: 'draft' }");
  const bodies = [];
  await using own = serveApp({
    '/': 'Up',
    '/totals': () => page(bodies.length === 0 ? fails : later(`${saves}; ${fails}`)),
    '/report': async (request) => bodies.push(await request.text()) && html('', { status: 500 }),
  });
  await using retried = new Project({ appUrl: own.url, driver: 'direct', retries: 1, routes: { main: ['/totals'] } });
  await retried.run();
  expect([retried.verdicts['/totals'], [...new Set(bodies)]]).toEqual(['failed', ['totals']]);
  expect(retried.summary.results['/totals'].note).toContain('held back: POST /report');
});
