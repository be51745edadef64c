// What the runner costs by itself, with no browser at work.
import { strictEqual } from 'node:assert';
import { join } from 'node:path';
import { createGzip } from 'node:zlib';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { sitemapRoutes } from '../../src/discover/sitemaps.ts';
import { numbered, serveApp } from '../rig/app.ts';
import { Project } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';
import { medianTime, show, timed } from './measure.ts';

const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
const peakOf = ({ child }) => child.resourceUsage().maxRSS / 1024 / 1024;

export async function commands() {
  await using project = await puppetProject({
    auth: { authPaths: ['/login'], accountMap: { main: 'ADMIN' } },
    routes: { main: numbered(100) },
  });
  const sweep = project.start();
  await sweep.done;
  show('the runner, over 100 spawns of a puppet claude', `${peakOf(sweep).toFixed(0)} MB`, [
    '200 MB',
    peakOf(sweep) < 200,
  ]);
  const bytes = Buffer.byteLength(project.puppet.spawns[0].prompt + project.read('.runner/system-prompt.md'));
  show("the runner's own text in a request, with accounts", `${bytes} bytes`, ['8 KB', bytes < 8000]);
  for (const command of ['--help', 'status']) {
    const time = await medianTime(() => project.run(command));
    show(command, ms(time), ['150 ms', time < 150]);
  }
}

export async function loop() {
  await using app = serveApp();
  await using browser = await launchChrome({ executable: await findBrowser(), headless: true });
  const costs = [];
  for (const count of [1000, 10_000]) {
    await using project = new Project({ appUrl: app.url, driver: 'direct', routes: { main: numbered(count) } });
    const sweep = project.start([], { command: [process.execPath, join(import.meta.dir, 'instant-sweep.ts')] });
    costs.push(Number((await sweep.done).stdout) / count);
    strictEqual(project.summary.routesFailed, count / 10);
    show(`${count} routes: the loop, a route`, `${ms(costs.at(-1))}, ${peakOf(sweep).toFixed(0)} MB`, [
      '5 ms, no more at 10,000, and 200 MB',
      costs.at(-1) < 5 && costs.at(-1) <= costs[0] && peakOf(sweep) < 200,
    ]);

    const written = await medianTime(() => project.run('report'));
    const size = Bun.file(project.path('.runner/report.html')).size / 1e6;
    show(`${count} routes: the report is written`, `${ms(written)}, ${size.toFixed(1)} MB`, [
      '2 s, 25 MB',
      written < 2000 && size < 25,
    ]);
    const opened = await medianTime(async () => {
      await using page = await browser.newPage();
      await page.goto(`file://${project.path('.runner/report.html')}`);
      await page.getByRole('searchbox').fill('/p999');
      await page.locator('summary[data-key="route /p999"]').waitFor();
    });
    show(`${count} routes: it is opened and searched`, ms(opened), ['2 s', opened < 2000]);
  }
}

export async function sitemaps() {
  const urls = numbered(50_000).map(
    (path) => `<url><loc>https://shop.test${path}</loc><lastmod>2026-01-01</lastmod></url>`,
  );
  await using app = serveApp({ '/sitemap.xml': () => new Response(`<urlset>${urls.join('\n')}</urlset>`) });
  const config = resolveConfig({ appUrl: app.url, routes: { main: ['/'] } });
  const warnings = [];
  const read = () => sitemapRoutes(config, (text) => warnings.push(text), new AbortController().signal);
  const time = await medianTime(async () => strictEqual((await read()).length, 50_000));
  show('a sitemap of 50,000 URLs', ms(time), ['2 s', time < 2000]);

  const gzip = createGzip();
  for (let megabytes = 0; megabytes < 1000; megabytes++) gzip.write(Buffer.alloc(1 << 20, ' '));
  const bomb = Buffer.concat(await gzip.end().toArray());
  app.pages['/sitemap.xml'] = () => new Response(bomb, { headers: { 'content-encoding': 'gzip' } });
  const before = process.memoryUsage.rss();
  const refused = await timed(read);
  const grown = (process.memoryUsage.rss() - before) / 1e6;
  show('one that inflates to 1 GB is refused', `${ms(refused.ms)}, +${grown.toFixed(0)} MB`, [
    '2 s',
    refused.ms < 2000 && /50 MB/.test(warnings[0]),
  ]);
}
