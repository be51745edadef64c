import { html, numbered, serveApp } from './app.ts';
import { Project } from './project.ts';

const LEFTOVERS = [
  'localStorage.bad = sessionStorage.bad = name = 1',
  'document.cookie = "bad=1"; onpagehide = () => { localStorage.bad = 1; document.cookie = "late=1" }',
  'navigator.serviceWorker.register("/shell.js")',
  'setInterval(() => { localStorage.bad = 1; document.cookie = "bad=1" }, 5)',
  'indexedDB.open("bad")',
  'caches.open("bad").then((cache) => cache.put("/x", new Response("x")))',
];
const EXPECTS_CLEAN = `Promise.all([indexedDB.databases(), caches.keys()]).then((stored) => {
  const left = [document.cookie, localStorage.bad, sessionStorage.bad, name, ...stored.flat()].filter(Boolean);
  if (left.length > 0) throw new Error('Left behind: ' + JSON.stringify(left));
}).then(() => { % })`;

/** An app in which every third route leaves something behind. Each fails if it finds any of that, and every fifth answers 500. */
export function messyApp(count: number) {
  const isBroken = (number) => number % 5 === 0;
  const app = serveApp({
    '/': 'Up',
    '/shell.js': () =>
      new Response('onfetch = (event) => event.respondWith(new Response("Shell"))', {
        headers: { 'content-type': 'text/javascript' },
      }),
    '*'({ headers }, { pathname }) {
      const number = Number(pathname.slice(2));
      const leaves = number % 3 === 0 ? LEFTOVERS[(number / 3) % LEFTOVERS.length] : '';
      const status = isBroken(number) ? 500 : headers.has('cookie') ? 400 : 200;
      return html(`<h1>Shop</h1><script>${EXPECTS_CLEAN.replace('%', leaves)}</script>`, { status });
    },
  });
  const routes = numbered(count);
  const expected = Object.fromEntries(
    routes.map((route, index) => [route, isBroken(index + 1) ? ['HTTP 500'] : 'passed']),
  );
  return { ...app, routes, expected };
}

/** Sweeps the app, in the order that `seed` gives, and returns each route's errors or status. */
export async function resultsOf(app, { workers, seed }: { workers: number; seed?: number }) {
  const rank = (route) => (seed ? Bun.hash.crc32(`${Bun.hash(route, seed)}`) : 0);
  const routes = { main: app.routes.toSorted((a, b) => rank(a) - rank(b)) };
  await using project = new Project({ appUrl: app.url, driver: 'direct', workers, settle: 100, routes });
  await project.run();
  return Object.fromEntries(
    Object.entries(project.summary.results).map(([route, { errors, status }]) => [route, errors ?? status]),
  );
}
