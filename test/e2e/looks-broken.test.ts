import { expect, test } from 'bun:test';
import { html, redirect, serveApp } from '../rig/app.ts';
import { Project } from '../rig/project.ts';

const MENU = '<nav><a href="/">Home</a> <a href="/orders">Orders</a></nav>';
const framed = (content) => `${MENU}<main>${content}</main><footer>Shop</footer>`;
const SPINNER = `<style>@keyframes turn { to { rotate: 1turn } } .spinner { width: 24px; height: 24px; border: 3px solid; animation: turn 1s infinite }</style>`;
const PULSE =
  '<style>@keyframes pulse { 50% { opacity: 0.5 } } .pulse { height: 16px; background: silver; animation: pulse 2s infinite }</style>';
const FRAME_ON_TOP = 'style="position: fixed; inset: 0; width: 100%; height: 100%; background: white"';
const TRACE = `TypeError: order is not defined\n    at total (/srv/app/orders.js:12:7)\n    at render (/srv/app/view.js:40:3)`;
const CLASSES = Array.from({ length: 12 }, (_, index) => `<p class="part-${index}">Order ${index}</p>`).join('');
const LAYER = '<div style="position: fixed; inset: 0; background: #0008"></div>';

/** Sweeps the pages, and gives each one's messages. */
async function sweep(pages, others = {}, config = {}) {
  await using app = serveApp({ '/': framed('<h1>Welcome</h1>'), ...pages, ...others });
  await using project = new Project({
    appUrl: app.url,
    driver: 'direct',
    routes: { main: Object.keys(pages) },
    ...config,
  });
  await project.run();
  const { results } = project.summary;
  return Object.fromEntries(
    Object.entries(results).map(([route, { errors, status }]) => [route, errors?.join('\n') ?? status]),
  );
}

const BROKEN = {
  '/error': [framed('<h1>Oops! Something went wrong.</h1><p>Try again later.</p>'), 'an error in place of its content'],
  '/error-in-finnish': [
    framed('<h1>Tilaukset</h1><div class="alert alert-danger">Jokin meni pieleen</div>'),
    'Jokin meni',
  ],
  '/widget': [
    framed(
      `<h1>Orders</h1>${'<p>An order that was placed some time ago.</p>'.repeat(20)}<div role="alert">Failed to load invoices</div>`,
    ),
    'A part of the page',
  ],
  '/exception': [framed("<h1>Orders</h1><p>KeyError: 'total'</p>"), "KeyError: 'total'"],
  '/api-answer': [framed('<pre>{"status":500,"error":"no connection"}</pre>'), 'no connection'],
  '/trace': [`<pre>${TRACE}</pre>`, 'stack trace: "TypeError: order is not defined"'],
  '/missing': [framed('<h1>404</h1><p>This page could not be found.</p>'), 'not found'],
  '/forbidden': [framed('<h1>Zugriff verweigert</h1>'), 'access is denied'],
  '/nan': [framed('<h1>Cart</h1><p>Total: <b>NaN</b></p>'), 'NaN where a value belongs: "Total: NaN"'],
  '/cell': [framed('<table><tr><th>Buyer</th></tr><tr><td>[object Object]</td></tr></table>'), 'under "Buyer"'],
  '/placeholder': [framed('<h1>Hello, {{ user.name }}</h1>'), 'not filled in'],
  '/shadow': [framed('<div><template shadowrootmode="open"><p>Due: Invalid Date</p></template></div>'), 'Invalid Date'],
  '/spinner': [framed(`${SPINNER}<h1>Orders</h1><div class="spinner"></div>`), 'never finishes loading'],
  '/skeleton': [framed(`${PULSE}<h1>Orders</h1><div class="pulse"></div>`), 'never finishes loading'],
  '/loading': [framed('<h1>Orders</h1><p>Loading orders…</p>'), 'still shows "Loading orders…"'],
  '/empty': [framed(''), 'no content'],
  '/collapsed': [framed('<div style="height: 0; overflow: hidden"><h1>Orders</h1></div>'), 'no content'],
  '/behind-menu': [
    framed('<style>nav { position: fixed; inset: 0; background: white }</style><h1>Orders</h1><p>One</p><p>Two</p>'),
    'covered by its menu',
  ],
  '/empty-slot': [`${MENU}<div id="content"></div>`, 'no content'],
  '/unstyled': [framed(CLASSES), 'lost its styles'],
  '/covered': [framed('<h1>Orders</h1>') + LAYER, 'covered'],
  '/frame-on-top': [`${framed('<h1>Orders</h1>')}<iframe ${FRAME_ON_TOP}></iframe>`, 'covered'],
  '/braces': [framed('<h1>Welcome, {name}</h1>'), 'not filled in'],
  '/empty-modal': [framed('<h1>Orders</h1><dialog id="news"></dialog><script>news.showModal()</script>'), 'covered'],
  '/empty-dialog': [
    `${framed('<h1>Orders</h1>')}${LAYER}<div role="dialog" style="position: fixed; inset: 2% 8% 30% 0; background: white"></div>`,
    'covered',
  ],
  '/heading': [framed('<h1>Edit undefined</h1>'), 'undefined where a value belongs'],
  '/image': [framed('<h1>Orders</h1><img src="/text.png" alt="Chart">'), 'Broken image: /text.png'],
  '/lazy': [
    framed(
      '<h1>Orders</h1><div style="height: 9000px"></div><img loading="lazy" width="99" height="99" src="/files/gone.png">',
    ),
    'Broken image: /files/gone.png (answered 404)',
  ],
};

const HEALTHY = {
  '/issues': framed(
    `<h1>Issues</h1><ul>${['Something went wrong', 'Total shows NaN', 'undefined is not a function', '404 Not Found', 'Loading…'].map((title) => `<li><a href="/1">${title}</a></li>`).join('')}</ul>`,
  ),
  '/issue': framed(`<h1>Internal Server Error #12</h1><p>Opened <time>today</time></p><pre>${TRACE}</pre>`),
  '/manual': framed(
    `<h1>Debugging</h1><p>A crash prints this:</p><pre>${TRACE}</pre><p>Use {{ name }} for the buyer's name.</p>`,
  ),
  '/codes': framed(
    '<h1>Status codes</h1><p>The API answers with these.</p><h2>404 Not Found</h2><p>No such order.</p>',
  ),
  '/sample': framed('<h1>NaN</h1><p>Test for it with <code>Number.isNaN(NaN)</code>.</p><code>Total: NaN</code>'),
  '/options': framed(
    '<table><tr><th>Option</th><th>Default</th></tr><tr><td>limit</td><td>undefined</td></tr></table>',
  ),
  '/hidden': framed(
    '<h1>Orders</h1><p hidden>Total: NaN</p><div class="spinner" hidden></div><img hidden src="/text.png">',
  ),
  '/folded': framed('<h1>Orders</h1><div style="max-height: 0; overflow: hidden"><p>Total: NaN</p></div>'),
  '/positioned': framed('<div style="height: 0; overflow: hidden"><br><h1 style="position: fixed">Orders</h1></div>'),
  '/large-menu': framed('<style>nav { height: 90vh }</style><h1>Orders</h1><p>One</p><p>Two</p>'),
  '/late': framed(
    `<p>Loading…</p><script>setTimeout(() => document.querySelector('main p').textContent = 'Orders', 1500)</script>`,
  ),
  '/running': framed(`${SPINNER}<table><tr><td>Build 7</td><td><div class="spinner"></div></td></tr></table>`),
  '/search': framed(
    '<h1>Orders</h1><p>Find one.</p><div style="margin-top: 60px"><input><i class="loading-icon" style="display: inline-block"><svg width="16" height="16"><circle r="8" /></svg></i></div>',
  ),
  '/consent': `${framed('<h1>Orders</h1>')}${LAYER}<div style="position: fixed; bottom: 0">Cookies? <button>Accept</button></div>`,
  '/consent-frame': `${framed('<h1>Orders</h1>')}<iframe srcdoc="<button>Accept</button>" ${FRAME_ON_TOP}></iframe>`,
  '/decoration': framed(`${PULSE}<h1>Orders</h1><div class="pulse" style="position: absolute; width: 300px"></div>`),
  '/modal': framed('<h1>Orders</h1><dialog id="news">New: refunds</dialog><script>news.showModal()</script>'),
  '/backdrop': `<div style="position: fixed; inset: 0; z-index: -1; background: ivory"></div>${framed('<h1>Orders</h1>')}`,
  '/mail-templates': framed('<h1>Mails</h1><p>Hello, {{ name }}</p>'),
  '/post': framed('<article><h1>Beware of undefined</h1><p>It is a value.</p><p>It is also a type.</p></article>'),
  '/no-orders': framed('<h1>Orders</h1><p>No orders found.</p>'),
  '/counts': framed('<h1>Orders</h1><p>404</p><p>500</p>'),
  '/lazy-template': framed('<h1>Shoes</h1><img data-src="/img/{width}.jpg" width="99" height="99">'),
  '/only-a-menu': MENU,
  '/styled': framed(`<style>body { margin: 0 }</style>${CLASSES}`),
};

test('pages that a person would call broken fail, and say why', async () => {
  const pages = Object.fromEntries(Object.entries(BROKEN).map(([route, [page]]) => [route, page]));
  const expected = Object.entries(BROKEN).map(([route, [, words]]) => [route, expect.stringContaining(words)]);
  expect(await sweep(pages, { '/text.png': 'No image' })).toEqual(Object.fromEntries(expected));
});

test('pages that only talk about such things pass', async () => {
  const expected = Object.keys(HEALTHY).map((route) => [route, 'passed']);
  expect(await sweep(HEALTHY, { '/text.png': 'No image' })).toEqual(Object.fromEntries(expected));
});

const LOST = framed('<h1>Hups</h1><p>Sivua ei löytynyt</p>');
const NOINDEX = '<meta name="robots" content="noindex">';

test.each([
  ['it with 404', LOST, () => html(LOST, { status: 404 }), true],
  ['it with noindex', NOINDEX + LOST, NOINDEX + LOST, true],
  ['it with no sign of being missing', LOST, LOST, false],
  ['another page', NOINDEX + LOST, () => html(framed('<h1>Ei mitään</h1>'), { status: 404 }), false],
  ['the home page', NOINDEX + framed('<h1>Welcome</h1>'), () => redirect('/'), false],
])('a page in an unknown language, where an impossible address shows %s', async (_, page, elsewhere, isMissing) => {
  const results = await sweep({ '/orders/7': page }, { '*': elsewhere });
  expect(results['/orders/7']).toEqual(isMissing ? expect.stringContaining('not found: "Hups"') : 'passed');
});

test.each([500, 401])('a home page that answers %d does not make a catch-all look missing', async (status) => {
  const page = NOINDEX + framed('<h1>Tervetuloa</h1>');
  const home = (request) =>
    request.headers.get('sec-fetch-dest') === 'document' ? html('<h1>Virhe</h1>', { status }) : page;
  expect(await sweep({ '/orders/7': page }, { '*': page, '/': home })).toEqual({ '/orders/7': 'passed' });
});

test('an impossible address that answered 500 is opened again for the next route', async () => {
  const statuses = [500];
  const elsewhere = () => html(LOST, { status: statuses.pop() ?? 404 });
  const results = await sweep({ '/orders/7': LOST, '/orders/8': LOST }, { '*': elsewhere }, { workers: 1 });
  expect(results['/orders/8']).toContain('not found: "Hups"');
});

test('a page that moves on after a fault of its own fails, and one that only moves on is skipped', async () => {
  const leave = (script) => framed(`<h1>Orders</h1><script>${script}</script>`);
  const results = await sweep(
    {
      '/refused': leave("fetch('/api/refused').then(() => location.replace('/'))"),
      '/crashed': leave("onerror = () => location.replace('/'); orders.length"),
      '/moved': leave("location.replace('/faulty')"),
      '/renamed': () => redirect('/faulty'),
    },
    { '/api/refused': () => new Response('', { status: 403 }), '/faulty': leave('users.length') },
  );
  expect(results).toEqual({
    '/refused': 'Request failed: GET /api/refused answered 403',
    '/crashed': 'Uncaught ReferenceError: orders is not defined',
    '/moved': expect.stringContaining('It landed on /faulty'),
    '/renamed': expect.stringContaining('It landed on /faulty'),
  });
});

test('a route has its own texts and checks', async () => {
  const page = framed(
    '<h1 style="text-transform: capitalize">Big\n  sale</h1>$<b style="display: inline-block">12</b><p hidden>Secret</p><p style="height: 0; overflow: hidden">Secret</p><p>Total: NaN</p>',
  );
  const main = [
    {
      path: '/fine',
      expectText: ['Big sale', 'Big Sale', '$12', /total/i],
      rejectText: 'Secret',
      pageChecks: { looksBroken: false },
    },
    { path: '/lacks', expectText: 'Secret', rejectText: /sale/, pageChecks: false },
    { path: '/ignored', pageChecks: { ignore: ['Total'] } },
    '/plain',
  ];
  expect(await sweep({}, { '*': page }, { routes: { main } })).toEqual({
    '/fine': 'passed',
    '/lacks': 'The page does not show "Secret"\nThe page shows text that matches /sale/, which it must not',
    '/ignored': 'passed',
    '/plain': expect.stringContaining('NaN'),
  });
});

test('the accessibility check waits for a fade-in', async () => {
  const style =
    '<style>@keyframes in { from { opacity: 0.1 } 95% { opacity: 0.2 } } main { animation: in 2.5s }</style>';
  const results = await sweep(
    { '/fades': style + framed('<h1>Orders</h1>') },
    {},
    { pageChecks: { accessibility: true } },
  );
  expect(results).toEqual({ '/fades': 'passed' });
});
