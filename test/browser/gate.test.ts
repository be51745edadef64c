import { afterAll, expect, test } from 'bun:test';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { gateContext } from '../../src/browser/gate/gate.ts';
import { serveApp } from '../rig/app.ts';
import { FULL_CHROME, until } from '../rig/project.ts';

// Only the full Chrome gives another site's frame a process of its own, which a page's gate does not see into.
const browser = await launchChrome({ executable: FULL_CHROME, headless: true });
afterAll(() => browser.close());

async function gatedPage() {
  const held = [];
  const holdWrites = ({ method, url }) => (method === 'POST' ? held.push(url) && { kind: 'hold' } : undefined);
  const context = await browser.newContext({ serviceWorkers: 'block' });
  const gate = await gateContext(context, [holdWrites], { keepsCache: true });
  const close = () => gate[Symbol.asyncDispose]().then(() => context.close());
  return { page: await context.newPage(), held, [Symbol.asyncDispose]: close };
}

test('a script is loaded once, however often its page is', async () => {
  const headers = { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' };
  await using app = serveApp({
    '/': '<script src="/app.js"></script>',
    '/app.js': () => new Response('0', { headers }),
  });
  await using gated = await gatedPage();
  for (let load = 0; load < 3; load++) await gated.page.goto(app.url);
  expect(app.hits.filter((hit) => hit === '/app.js')).toHaveLength(1);
});

test.each([
  ["another site's frame", (other) => `<iframe src="${other}/saves"></iframe>`],
  ["a frame within another site's frame", (other) => `<iframe src="${other}/outer"></iframe>`],
  [
    'a popup',
    () => '<form method="post" action="/save" target="_blank"></form><script>document.forms[0].submit()</script>',
  ],
  ['a worker', () => '<script>new Worker("/saves.js")</script>'],
])('with the cache kept, a write from %s is still held', async (_, markup) => {
  const save = "fetch('/save', { method: 'POST' })";
  await using app = serveApp({
    '/': (_, { port }) => markup(`http://localhost:${port}`),
    '/outer': '<iframe src="/saves"></iframe>',
    '/saves': `<script>${save}</script>`,
    '/saves.js': () => new Response(save, { headers: { 'content-type': 'text/javascript' } }),
    '/save': 'Saved',
  });
  await using gated = await gatedPage();
  await gated.page.goto(app.url);
  await until(() => gated.held.length > 0 || app.hits.includes('/save'));
  expect(app.hits).not.toContain('/save');
});
