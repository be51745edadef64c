import { serveApp } from './app.ts';
import { withGit } from './git.ts';
import { inProcess } from './in-process.ts';
import { Project } from './project.ts';

/** A table of invoices. `lower` is taken off each total. */
export function invoices(lower = 0, heading = 'Invoices'): string {
  const row = ([month, total]) => `<tr><td>${month}</td><td>${(total - lower).toFixed(2)}</td></tr>`;
  const rows = Object.entries({ March: 120, April: 340, June: 560 }).map(row).join('');
  return `<main><h1>${heading}</h1><table><thead><tr><th>Month</th><th>Total</th></tr></thead><tbody>${rows}</tbody></table></main>`;
}

/** A project whose two versions are running. `compare` adds `--base-url`, and `comparison` is the stored summary. */
export function twoApps(basePages, headPages, config = {}) {
  const stack = new AsyncDisposableStack();
  const [base, head] = [basePages, headPages].map((pages) => stack.use(serveApp(pages)));
  const settings = { appName: 'Shop', appUrl: head.url, driver: 'direct', routes: { main: Object.keys(basePages) } };
  const project = stack.use(inProcess(new Project({ ...settings, ...config })));
  return {
    base,
    head,
    project,
    args: ['compare', '--base-url', base.url],
    compare: (...flags) => project.run('compare', '--base-url', base.url, ...flags),
    comparison: () => comparisonOf(project),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

export function comparisonOf(project) {
  return JSON.parse(project.read('.runner/compare/summary.json'));
}

const SERVER = `Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, async fetch({ url }) {
  const page = Bun.file('pages' + new URL(url).pathname + '.html');
  const body = await page.text().catch(() => '<h1>Home</h1>');
  return new Response('<!doctype html><title>Shop</title>' + body, { headers: { 'content-type': 'text/html' } });
} });`;

/** A repository whose server shows `pages/NAME.html` at `/NAME`. */
export function projectWithPages(config = {}) {
  const devServer = { command: `${process.execPath} server.js` };
  const routes = { main: ['/invoices', '/about'] };
  const project = new Project({
    appName: 'Shop',
    appUrl: 'http://127.0.0.1:3000',
    workers: 2,
    routes,
    devServer,
    ...config,
  });
  project.write('server.js', SERVER);
  project.write('pages/invoices.html', invoices());
  project.write('pages/about.html', '<h1>About</h1><p>We sell plants.</p>');
  return withGit(project);
}
