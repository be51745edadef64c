import { expect, test } from 'bun:test';
import { html, numbered, redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const button = (name, script) => `<button type="button" onclick="${script}">${name}</button>`;
const expander = (name, script) => `<button type="button" aria-expanded="false" onclick="${script}">${name}</button>`;
const withControls = (appUrl, main, more = {}) =>
  inProcess(new Project({ appUrl, driver: 'direct', pageChecks: { controls: true }, routes: { main }, ...more }));

test('controls that throw or break the page are reported, and nothing is written', async () => {
  const writes = [];
  const record = (request, { pathname }) => void writes.push(`${request.method} ${pathname}`) ?? 'Done';
  const controls = [
    button('Export', 'orders.length'),
    button('Filter', "document.querySelector('main').replaceChildren()"),
    button(
      'Sum',
      "this.parentNode.append(Object.assign(document.createElement('p'), { textContent: 'Total: ' + 0 / 0 }))",
    ),
    button('Save', "fetch('/save', { method: 'POST' }).then((answer) => answer.json())"),
    button('Sync', "fetch('/save', { method: 'PUT', signal: AbortSignal.timeout(20) })"),
    button(
      'Track',
      "navigator.sendBeacon('/save'); socket.send('save'); addEventListener('pagehide', () => navigator.sendBeacon('/save'))",
    ),
    button('Back', 'history.back()'),
    button('Away', "location = '/away'"),
    button('Tidy', "new Image().src = '/orders/1/delete'"),
    button('Post', "worker.postMessage('save')"),
    button('Copy', "navigator.clipboard.writeText('7')"),
    button('Copy', "fetch('/save', { method: 'POST' }); throw new Error('No order')"),
    button('Leave', "location = '/logout'"),
    button('Delete all', "fetch('/save')"),
    '<form method="post" action="/save" target="_blank"><button>Send</button></form>',
  ];
  await using app = serveApp(
    {
      '/': 'Up',
      '/orders': `<nav><a href="/">Home</a></nav><main><h1>Orders</h1>${controls.join('')}</main><script>socket = new WebSocket('/socket'); worker = new Worker('/worker.js')</script>`,
      '/socket': (request, _, server) => void server.upgrade(request),
      '/save': record,
      '/logout': record,
      '/orders/1/delete': record,
      '/away': () => redirect('/logout'),
      '/worker.js': () =>
        new Response("socket = new WebSocket('/socket'); onmessage = ({ data }) => socket.send(data)", {
          headers: { 'content-type': 'text/javascript' },
        }),
    },
    { websocket: { open: (socket) => socket.send('Hello'), message: (_, text) => writes.push(text) } },
  );
  await using project = withControls(app.url, ['/orders']);
  await project.run();
  const { errors, note } = project.summary.results['/orders'];
  expect(errors).toEqual([
    'Pressing the button "Copy" throws Error: No order',
    'Pressing the button "Export" throws ReferenceError: orders is not defined',
    'Pressing the button "Filter" breaks the page. Its content is gone',
    'Pressing the button "Sum" breaks the page. The page shows NaN where a value belongs: "Total: NaN"',
  ]);
  expect(writes).toEqual([]);
  expect(note).toMatch(/Not fully checked.*"Save".*"Send".*Not pressed.*"Delete all"/);
});

test('a control is reported for an error that the framework caught, a missing answer, a spinner or a cover', async () => {
  const show = (markup) => `document.body.insertAdjacentHTML('beforeend', '${markup}')`;
  const layer = '<div style=position:fixed;inset:0></div>';
  const controls = [
    button('Sort', 'try { orders.sort() } catch (error) { console.error(error) }'),
    button('Complain', "console.error('Choose an order first')"),
    expander('History', "fetch('/gone')"),
    expander('Metrics', "fetch('/metrics')"),
    button('More', show('<p>Loading…</p>')),
    button('Chart', `${show('<p>Loading…</p>')}; fetch('/api/analytics/sales', { method: 'POST' })`),
    button('Edit', show(layer)),
    button('Menu', show(`${layer}<nav style=position:fixed>Profile</nav>`)),
  ];
  await using app = serveApp({
    '/': 'Up',
    '/orders': `<main><h1>Orders</h1>${controls.join('')}</main>`,
    // As in WordPress's media library, where a class that mentions errors surrounds ordinary text.
    '/media': `<main><h1>Media</h1><select id="filter"><option>All</select>${button('Bulk select', 'filter.hidden = true')}
      <div class="browser sidebar-for-errors"><p>No media items found.</p></div></main>`,
    '/upload': `<main><h1>Upload</h1>${button('Browse', "this.outerHTML = '<p class=error>Speicher voll.</p>'")}</main>`,
  });
  await using project = withControls(app.url, ['/orders', '/media', '/upload'], {
    pageChecks: { controls: true, ignore: ['/metrics'] },
    maxPolls: 60,
  });
  await project.run();
  expect(project.verdicts).toMatchObject({ '/media': 'passed', '/upload': 'failed' });
  expect(project.summary.results['/orders'].errors).toEqual([
    'Pressing the button "Edit" breaks the page. It is covered by an empty layer',
    'Pressing the button "History" breaks the page. GET /gone answered 404',
    'Pressing the button "More" breaks the page. It never finishes loading',
    'Pressing the button "Sort" throws ReferenceError: orders is not defined',
  ]);
  expect(project.summary.results['/orders'].note).toContain('button "Chart" (POST /api/analytics/sales)');
});

test('a GET passes only from a control that shows something, and what a page sends as it loads is sent once', async () => {
  const writes = [];
  const record = (request, { pathname, search }) =>
    void writes.push(`${request.method} ${pathname}${search}`) ?? 'Done';
  const draw = `fetch('/drafts', { method: 'POST', body: Math.random() }).then((answer) => answer.json())
    .then(({ id }) => { draft = id; document.querySelector('main').hidden = false })`;
  const controls = [
    button('Mark paid', "this.after('Loading…'); fetch('/invoices/7/s2')"),
    button('Pixel', "new Image().src = '/invoices/7/s3'"),
    '<form action="/invoices/7/s4"><button>Put away</button></form>',
    `<div role="menu" aria-haspopup="true" style="position: relative" onmouseenter="this.lastChild.hidden = false">English
      <div hidden role="menuitem" style="position: absolute; inset: 0" onclick="fetch('/lang?to=nl')">Nederlands</div></div>`,
    button(
      'Hosted',
      `document.querySelector('main').replaceChildren(); fetch('http://api.test/rows', { method: 'POST' })`,
    ),
    button('Refresh', "fetch('/count').then(() => { throw new Error('Draft ' + draft) })"),
    '<button role="tab" onclick="fetch(\'/gone-tab\')">History</button>',
    '<form role="search" action="/gone-search"><input name="q"><button>Go</button></form>',
  ];
  await using app = serveApp({
    '/': 'Up',
    '/orders': `<h1>Orders</h1><main hidden>${controls.join('')}</main><script>fetch('/count'); ${draw}</script>`,
    '/count': () => Response.json(7),
    '/drafts': (request, url) => record(request, url) && Response.json({ id: 41 }),
    ...Object.fromEntries(
      ['/invoices/7/s2', '/invoices/7/s3', '/invoices/7/s4', '/lang'].map((path) => [path, record]),
    ),
  });
  await using project = withControls(app.url, ['/orders']);
  await project.run();
  const { errors, note } = project.summary.results['/orders'];
  expect(writes).toEqual(['POST /drafts']);
  expect(errors).toEqual([
    expect.stringContaining('Pressing the button "Go" breaks the page'),
    'Pressing the button "Refresh" throws Error: Draft 41',
    'Pressing the tab "History" breaks the page. GET /gone-tab answered 404',
  ]);
  expect(note).toContain('button "Mark paid" (GET /invoices/7/s2)');
  expect(note).toContain('button "Hosted" (POST http://api.test/rows)');
  expect(note).toContain('menu "English" (GET /lang?to=…)');
});

test('a control of the shared layout is pressed once, and is one finding', async () => {
  await using app = serveApp({
    '/': 'Up',
    '/pressed': 'Yes',
    '*': `<header>${expander('Menu', "fetch('/pressed'); menu.open()")}</header><main><h1>Orders</h1></main>`,
  });
  await using project = withControls(app.url, numbered(4));
  await project.run();
  expect(project.summary.findings.map(({ routes }) => routes.length)).toEqual([4]);
  expect(app.hits.filter((hit) => hit === '/pressed')).toHaveLength(1);
});

test('each press gets the page as the route had it, though the tab is reused', async () => {
  const use = `if (window.seen || localStorage.seen || sessionStorage.seen || document.cookie) throw new Error('Not clean');
    window.seen = localStorage.seen = sessionStorage.seen = 1; document.cookie = 'seen=1'`;
  const controls = [
    button('Remember', use),
    button('Recall', use),
    button('Chart', 'chart = 1'),
    button('Zoom', 'chart++'),
  ];
  const script = { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' };
  await using app = serveApp({
    '/': 'Up',
    '/app.js': () => new Response('0', { headers: script }),
    '/orders': `<main><h1>Orders</h1>${controls.join('')}</main><script src="/app.js"></script>`,
  });
  await using project = withControls(app.url, ['/orders'], { workers: 1 });
  await project.run();
  expect(project.summary.results['/orders'].errors).toEqual([
    'Pressing the button "Zoom" throws ReferenceError: chart is not defined',
  ]);
  const loads = (path) => app.hits.filter((hit) => hit === path).length;
  expect(loads('/app.js')).toBeLessThan(loads('/orders') / 2);
});

test('a page is loaded again only if a press cannot be undone, and a fault counts only on a fresh page', async () => {
  const details = (name) => `<details ontoggle="window.used = 1"><summary>${name}</summary><p>On ${name}</p></details>`;
  const bold = button('Bold', `note.focus(); document.execCommand('insertText', false, '**')`);
  await using app = serveApp({
    '/': 'Up',
    '/help': `<main><h1>Help</h1>${details('Billing')}${details('Shipping')}${bold}<textarea id="note"></textarea>
      ${button('Print', '0')}</main>`,
    '/faq': `<main><h1>FAQ</h1>${details('Returns')}${button('Copy', 'if (window.used) missing()')}</main>`,
  });
  await using project = withControls(app.url, ['/help', '/faq'], { workers: 1 });
  expect((await project.run()).code).toBe(0);
  const loads = (path) => app.hits.filter((hit) => hit === path).length;
  expect([loads('/help'), loads('/faq')]).toEqual([2, 3]);
});

test("presses take turns where the server replaces the session's cookie on each visit", async () => {
  let latest = 0;
  let staleVisits = 0;
  const controls = ['Sort', 'Filter', 'Print'].map((name) => button(name, ''));
  await using app = serveApp({
    '/': 'Up',
    '/orders'({ headers }) {
      if (headers.has('cookie') && headers.get('cookie') !== `session=${latest}`) staleVisits++;
      const cookie = { 'set-cookie': `session=${++latest}; HttpOnly` };
      return html(`<main><h1>Orders</h1>${controls.join('')}</main>`, { headers: cookie });
    },
  });
  await using project = withControls(app.url, ['/orders']);
  expect([(await project.run()).code, latest, staleVisits]).toEqual([0, 4, 0]);
});

test('a button that freezes the page fails it, unless it waits for a request that is held back', async () => {
  const waits = "request = new XMLHttpRequest(); request.open('POST', '/save', false); request.send()";
  await using app = serveApp({
    '/': 'Up',
    '/frozen': `<main><h1>Orders</h1>${button('Sort', 'while (true);')}</main>`,
    '/waiting': `<main><h1>Orders</h1>${button('Save', waits)}</main>`,
  });
  await using project = withControls(app.url, ['/frozen', '/waiting'], { pollInterval: 1000, maxPolls: 3 });
  await project.run();
  expect(project.summary.results).toMatchObject({
    '/frozen': { status: 'failed', errors: ['Pressing the button "Sort" freezes the page'] },
    '/waiting': { status: 'passed', note: expect.stringContaining('button "Save" (POST /save)') },
  });
  expect(app.hits).not.toContain('/save');
});

test('buttons are not pressed on another machine, unless it is listed as holding test data', async () => {
  await using project = withControls('http://127.0.0.1:9', ['/'], { testData: ['https://pr-*.shop.test'] });
  const refused = await project.run('--url', 'https://shop.test');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("testData: ['https://shop.test']") });
});
