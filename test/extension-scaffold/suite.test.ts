import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { scaffoldScript } from '../../scripts/build-scaffold.ts';
import { OTHER_PANEL, otherExtension, readResult, scaffoldWith } from '../rig/extensions.ts';
import {
  audit,
  openChrome,
  press,
  pressRun,
  scratchFolder,
  seeElement,
  seeText,
  servePages,
  trackerWhenDone,
} from './panel-rig.ts';

const origin = servePages({ '/': '<h1>Home</h1>', '/orders': '<h1>Orders</h1><button>Pay</button>' });
const folder = scratchFolder();
const browser = await openChrome();
const session = await browser.newBrowserCDPSession();
const tab = await browser.newPage();
let installed: { id: string };

/** Puts the extension in `path` in place of the one before it. */
async function install(path) {
  if (installed) await session.send('Extensions.uninstall', installed);
  installed = await session.send('Extensions.loadUnpacked', { path, enableInIncognito: true });
}

test('the scaffold passes on a plain home page as it is shipped', async () => {
  await install(join(import.meta.dir, '../../extension-scaffold'));
  expect(await audit(tab, origin)).toMatchObject({ passCount: 2, errors: [] });
});

test('its copy of the page script is up to date (bun run scaffold)', async () => {
  const file = Bun.file(join(import.meta.dir, '../../extension-scaffold/runner.js'));
  expect(await file.text()).toBe(await scaffoldScript());
});

test('a tests.js saved with a byte order mark and CRLF, with no custom actions, works', async () => {
  const steps = JSON.stringify([seeText('Home')]);
  await install(
    scaffoldWith(folder, { source: `\uFEFFconst ROUTES = { a: '/' };\r\nconst PAGE_TESTS = { a: ${steps} };` }),
  );
  expect(await audit(tab, origin)).toMatchObject({ passCount: 1, errors: [] });
});

test.each([
  ["const ROUTES = { home: '/' ;", /syntax ?error/i],
  ["const ROUTES = { home: '/', start: '/' }; const PAGE_TESTS = {};", /ROUTES.start has the same path as ROUTES.home/],
  ["const ROUTES = { home: '/' };", /PAGE_TESTS is not defined/],
  ["const ROUTES = { home: '/' }; const PAGE_TESTS = { hom: [] };", /PAGE_TESTS.hom has no path in ROUTES/],
  ["const ROUTES = { home: '/' }; const PAGE_TESTS = { home: [] }; addMoreSteps();", /addMoreSteps is not defined/],
])('a broken tests.js fails the page with the cause: %s', async (source, cause) => {
  await install(scaffoldWith(folder, { source }));
  const record = await audit(tab, origin);
  expect(record).toMatchObject({ passCount: 0, failCount: 1 });
  expect(record.errors[0]).toStartWith('tests.js did not load: ');
  expect(record.errors[0]).toMatch(cause);
});

test('"Every page in turn" visits each page that has a real path', async () => {
  const routes = { home: '/', user: '/users/:id', orders: '/orders' };
  const tests = { home: [seeText('Home')], user: [seeText('User')], orders: [seeText('Orders'), seeText('Home')] };
  await install(scaffoldWith(folder, { routes, tests }));
  await tab.goto(origin);
  await pressRun(tab, undefined, 'all');
  expect(Object.keys(await trackerWhenDone(tab)).sort()).toEqual(['home', 'orders']);
  expect(await tab.textContent('#audit-results-dash')).toBe('2 passed · 1 failed · 1 not run');
});

test.each([undefined, 'own'])('the extension of another make keeps the contract, with shape %p', async (shape) => {
  const steps = [seeText('Orders'), press('Pay'), seeElement('table'), seeText('Cancel')];
  await install(otherExtension(join(folder, 'other'), { pages: { '/': [], '/orders': steps }, shape }));
  await tab.goto(`${origin}/orders`);
  await tab.evaluate(() => localStorage.clear());
  const [value] = await tab.selectOption(`#${OTHER_PANEL.panelId} #${OTHER_PANEL.pageSelectId}`, { label: '/orders' });
  await tab.click(`#${OTHER_PANEL.runButtonId}`);
  const stored = await tab.waitForFunction((key) => localStorage.getItem(key), OTHER_PANEL.trackerStorageKey);
  const tracker = JSON.parse(await stored.jsonValue());
  const errors = ['missing table', 'missing text Cancel'];
  expect(shape ? readResult(tracker, value) : tracker[value]).toEqual({ passCount: 2, failCount: 2, errors });
});
