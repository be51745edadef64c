// The rules themselves are tested on stored page models, in test/checks. These pages need a sweep: they change with
// time, or make the check open other pages.
import { expect, test } from 'bun:test';
import { BROKEN, framed } from '../checks/pages.ts';
import { html, redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

/** Sweeps the routes, and gives each one's messages. */
async function sweep(pages, main, config = {}) {
  await using app = serveApp({ '/': framed('<h1>Welcome</h1>'), ...pages });
  await using project = inProcess(new Project({ appUrl: app.url, driver: 'direct', routes: { main }, ...config }));
  await project.run();
  const { results } = project.summary;
  return Object.fromEntries(
    Object.entries(results).map(([route, { errors, status }]) => [route, errors?.join('\n') ?? status]),
  );
}

const has = expect.stringContaining;
const withScript = (script) => framed(`<h1>Orders</h1><script>${script}</script>`);

async function* lateEvent() {
  yield ': open\n\n';
  await Bun.sleep(2500);
  yield 'data: Paid\n\n';
}

test('a page that stays broken fails, and one that is only slow passes', async () => {
  const sale = framed(
    '<h1 style="text-transform: capitalize">Big\n  sa\u00adle</h1>$<b style="display: inline-block">12</b><p hidden>Secret</p><p style="height: 0; overflow: hidden">Secret</p><p>Total: NaN</p>',
  );
  const fadeIn =
    '<style>@keyframes in { from { opacity: 0.1 } 95% { opacity: 0.2 } } main { animation: in 2.5s }</style>';
  const cases = [
    [{ path: '/loading' }, BROKEN['/loading'][0], has('never finishes loading')],
    [{ path: '/covered' }, BROKEN['/covered'][0], has('covered')],
    [{ path: '/error' }, BROKEN['/error'][0], has('an error in place of its content')],
    [{ path: '/expected-error', expectStatus: 400 }, () => html(BROKEN['/bad-request'][0], { status: 400 }), 'passed'],
    [
      { path: '/late' },
      framed(
        `<p>Loading…</p><script>setTimeout(() => document.querySelector('main p').textContent = 'Orders', 1500)</script>`,
      ),
      'passed',
    ],
    [{ path: '/image' }, framed('<h1>Orders</h1><img src="/text.png" alt="Chart">'), 'Broken image: /text.png'],
    [
      { path: '/lazy' },
      framed(
        '<h1>Orders</h1><div style="height: 9000px"></div><img loading="lazy" width="99" height="99" src="/files/gone.png">',
      ),
      'Broken image: /files/gone.png (answered 404)',
    ],
    [
      { path: '/unused-images' },
      framed('<h1>Shoes</h1><img data-src="/img/{width}.jpg" width="99" height="99"><img hidden src="/text.png">'),
      'passed',
    ],
    [{ path: '/fades', pageChecks: { accessibility: true } }, fadeIn + framed('<h1>Orders</h1>'), 'passed'],
    // A page that moves on after a fault of its own fails, and one that only moves on is skipped.
    [
      { path: '/refused' },
      withScript("fetch('/api/refused').then(() => location.replace('/'))"),
      'Request failed: GET /api/refused answered 403',
    ],
    [
      { path: '/crashed' },
      withScript("onerror = () => location.replace('/'); orders.length"),
      'Uncaught ReferenceError: orders is not defined',
    ],
    [{ path: '/moved' }, withScript("location.replace('/faulty')"), has('/faulty')],
    [{ path: '/renamed' }, () => redirect('/faulty'), has('/faulty')],
    // A route has its own texts and checks.
    [
      {
        path: '/fine',
        expectText: ['Big sale', 'Big Sale', '$12', /total/i],
        rejectText: 'Secret',
        pageChecks: { looksBroken: false },
      },
      sale,
      'passed',
    ],
    [
      { path: '/lacks', expectText: 'Secret', rejectText: /sale/, pageChecks: false },
      sale,
      'The page does not show "Secret"\nThe page shows text that matches /sale/, which it must not',
    ],
    [
      { path: '/timer', expectText: 'Paid' },
      withScript("setTimeout(() => document.body.append('Paid'), 2500)"),
      'passed',
    ],
    [
      { path: '/stream', expectText: 'Paid' },
      withScript("new EventSource('/events').onmessage = ({ data }) => document.body.append(data)"),
      'passed',
    ],
    [{ path: '/ignored', pageChecks: { ignore: ['Total'] } }, sale, 'passed'],
    [{ path: '/plain' }, sale, has('NaN')],
  ];
  const pages = {
    ...Object.fromEntries(cases.map(([{ path }, page]) => [path, page])),
    '/text.png': 'No image',
    '/events': () => new Response(lateEvent(), { headers: { 'content-type': 'text/event-stream' } }),
    '/api/refused': () => new Response('', { status: 403 }),
    '/faulty': withScript('users.length'),
  };
  const results = await sweep(
    pages,
    cases.map(([route]) => route),
    // Most of these pages only make the runner wait.
    { workers: 4 },
  );
  expect(results).toEqual(Object.fromEntries(cases.map(([{ path }, , verdict]) => [path, verdict])));
});

test("a page in an unknown language is compared with the app's page for a missing address", async () => {
  const lost = framed('<h1>Hups</h1><p>Sivua ei löytynyt</p>');
  // The first answer for the missing order may be an outage, and so is not kept.
  const statuses = [500];
  const pages = {
    '/orders/7': lost,
    '/orders/8': lost,
    '/orders/2147480404': () => html(lost, { status: statuses.pop() ?? 404 }),
    '/users/7': lost,
    '/users/2147480404': () => redirect('/'),
  };
  expect(await sweep(pages, ['/orders/7', '/orders/8', '/users/7'], { workers: 1 })).toEqual({
    '/orders/7': 'passed',
    '/orders/8': has('not found: "Hups"'),
    '/users/7': 'passed',
  });
});

test('a home page that answers 500 does not make a catch-all look missing', async () => {
  const page = `<meta name="robots" content="noindex">${framed('<h1>Tervetuloa</h1>')}`;
  const home = ({ headers }) =>
    headers.get('sec-fetch-dest') === 'document' ? html('<h1>Virhe</h1>', { status: 500 }) : page;
  expect(await sweep({ '*': page, '/': home }, ['/orders/7'])).toEqual({ '/orders/7': 'passed' });
});
