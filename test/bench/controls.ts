// The `controls` check on Gitea, signed in. CLI names another checkout's bin/cli.ts to measure in place of this one's.
// With LIST=1, each control that was pressed is printed, so that two versions can be compared.
import { join } from 'node:path';
import { ROOT } from '../rig/project.ts';
import { projectOnShell } from './contenders.ts';
import { gitea } from './detection/apps/gitea.ts';
import { Server } from './detection/apps/server.ts';
import { cpuSecondsUntilExit, show, timed } from './measure.ts';

const { CLI = join(ROOT, 'bin/cli.ts'), LIST } = process.env;
const ROUTES = [
  '/-/admin/users',
  '/explore/repos',
  '/user/settings',
  '/user/settings/keys',
  '/repo/create',
  '/boss/shop',
  '/boss/shop/issues',
  '/boss/shop/issues/1',
  '/boss/shop/labels',
  '/boss/shop/releases',
];
const REPORT_PATH = '/pressed.png';

export async function controls() {
  await using server = new Server();
  await using proxy = pressCounter(server.url);
  await gitea.start(server, proxy.url);
  await using project = projectOnShell();
  const pageChecks = { controls: true, ignore: gitea.ignore };
  project.configure({ ...gitea.config, appUrl: proxy.url, driver: 'direct', routes: { main: ROUTES }, pageChecks });

  const { child, done } = project.start([], { command: [process.execPath, CLI] });
  const { ms, value: cpu } = await timed(() => cpuSecondsUntilExit(child));
  const { code, output } = await done;
  if (code > 1) throw new Error(`The sweep ended with ${code}:\n${output}`);

  const results = Object.entries(project.summary.results);
  const failed = results.filter(([, { status }]) => status !== 'passed');
  show('wall time a route', `${(ms / 1000 / ROUTES.length).toFixed(2)} s`);
  show('CPU time a route, of the runner and its browser', `${(cpu / ROUTES.length).toFixed(2)} s`);
  show('controls pressed', `${proxy.presses.size}`);
  show('pages loaded', `${proxy.counts.pages}`);
  show('writes that reached Gitea', `${proxy.writes.length}`, ['none', proxy.writes.length === 0]);
  show('routes that did not pass', `${failed.length}`, ['none', failed.length === 0]);
  for (const line of [...proxy.writes, ...failed.map(([route, { errors }]) => `${route} ${errors}`)]) console.log(line);
  if (!LIST) return;
  for (const press of [...proxy.presses].sort()) console.log(`    pressed ${press}`);
  for (const [route, { note }] of results) console.log(`    ${route} ${note ?? ''}`);
}

/** Stands before Gitea. Its pages report each click as a request for an image, which the runner does not hold back. */
function pressCounter(appUrl: string) {
  const presses = new Set<string>();
  const writes: string[] = [];
  const counts = { pages: 0 };
  const reporter = `<script>(${reportClicks})('${REPORT_PATH}')</script>`;
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    // The browser drops its requests when it leaves a page.
    error: (error) => new Response(error.message, { status: 502 }),
    async fetch({ url, method, headers, body, signal }) {
      const { pathname, search, searchParams } = new URL(url);
      if (pathname === REPORT_PATH) {
        presses.add(searchParams.get('control'));
        return new Response(null, { status: 204, headers: { 'cache-control': 'no-store' } });
      }
      if (method !== 'GET' ? pathname !== '/user/login' : searchParams.has('lang')) writes.push(`${method} ${url}`);
      const answer = await fetch(appUrl + pathname + search, { method, headers, body, signal, redirect: 'manual' });
      if (headers.get('sec-fetch-dest') !== 'document' || answer.status !== 200) return answer;
      counts.pages++;
      answer.headers.delete('content-length');
      return new Response((await answer.text()).replace('<head>', `<head>${reporter}`), { headers: answer.headers });
    },
  });
  return { url: server.url.origin, presses, writes, counts, [Symbol.asyncDispose]: () => server.stop(true) };
}

// Runs inside the page. The shared layout's controls are pressed on whichever route comes first, so theirs is left out.
function reportClicks(path: string) {
  addEventListener(
    'click',
    ({ target }) => {
      const control = target.closest('button, summary, a, [role]') ?? target;
      const place = control.closest('#navbar, footer') ? 'layout' : location.pathname;
      const name = (control.ariaLabel || control.textContent).trim().replace(/\s+/g, ' ').slice(0, 30);
      new Image().src = `${path}?control=${encodeURIComponent(`${place} ${control.localName} ${name}`)}`;
    },
    true,
  );
}
