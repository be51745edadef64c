// The panel as a person works it. It must never show green for checks that did not run on that page.
import { expect, test } from 'bun:test';
import { scaffoldWith } from '../rig/extensions.ts';
import { until } from '../rig/project.ts';
import { html, openChrome, PATIENT, press, runByHand, scratchFolder, seeText, servePages, shown } from './panel-rig.ts';

const saved = [];
const slowSave = (name) => async (request) => {
  await Bun.sleep(600);
  if (!request.signal.aborted) saved.push(name);
  return name === 'form' ? Response.redirect('/orders', 303) : html('');
};
const SPA = `<a href=/spa/b onclick="history.pushState(0, '', this.href); return false">To B</a> Shop`;
const origin = servePages({
  '/orders': 'Shop Orders',
  '/customers': 'Something broke',
  '/unlisted': 'Shop',
  '/spa/a': SPA,
  '/guarded': () => Response.redirect('/unlisted'),
  '/bounces': `<script>setTimeout(() => { history.replaceState(0, '', '/unlisted'); document.body.append('Shop') }, 50)</script>`,
  '/form': '<form method=post action=/save-form><button>Save</button></form>',
  '/fetch': `<button onclick="fetch('/save-fetch', { method: 'POST' })">Save</button>`,
  '/save-form': slowSave('form'),
  '/save-fetch': slowSave('fetch'),
  '/hash': `<script>const draw = () => setTimeout(() => (view.textContent = 'View ' + location.hash.slice(2)), 60);
    onhashchange = draw; draw()</script><p id=view></p>`,
  '/empty': () => new Response(null, { status: 500 }),
  '/file': () => new Response('a,b', { headers: { 'content-type': 'text/csv' } }),
  '/strict': () => html('Shop', { 'content-security-policy': "default-src 'none'" }),
  '/modal': '<dialog id=box>Sure?</dialog><button onclick=box.showModal()>Open</button>',
  '/shadow-modal': `<div id=host><template shadowrootmode=open><dialog>Sure?</dialog></template></div>
    <button onclick="host.shadowRoot.firstChild.showModal()">Open</button>`,
  '/shop/orders': 'Shop',
});
// One copy of the scaffold serves all tests, as each puts its own suite into the tab's sessionStorage.
const source = "const { ROUTES, PAGE_TESTS, BASE_PATH } = JSON.parse(sessionStorage.suite ?? '{}');";
const context = await (await openChrome(scaffoldWith(scratchFolder(), { source }))).newContext();

/** A new tab at `start`, with a suite whose pages are `key: [path, ...steps]`. */
async function open(start, pages, BASE_PATH?: string) {
  const ROUTES = Object.fromEntries(Object.entries(pages).map(([key, [path]]) => [key, path]));
  const PAGE_TESTS = Object.fromEntries(Object.entries(pages).map(([key, [, ...steps]]) => [key, steps]));
  const tab = await context.newPage();
  await tab.addInitScript((suite) => (sessionStorage.suite = suite), JSON.stringify({ ROUTES, PAGE_TESTS, BASE_PATH }));
  await tab.goto(origin + start);
  await tab.evaluate(() => localStorage.clear());
  return tab;
}
const tracker = (tab) => tab.evaluate(() => JSON.parse(localStorage.getItem('audit-tracker')));
const shop = seeText('Shop');
const never = seeText('Never', PATIENT);

test('Run opens the page that was picked', async () => {
  await using tab = await open('/orders', { orders: ['/orders', shop], customers: ['/customers', shop] });
  expect(await runByHand(tab, { page: 'customers' })).toMatchObject({
    page: 'customers',
    status: '0 passed · 1 failed',
  });
  expect([tab.url(), (await tracker(tab)).customers.failCount]).toEqual([`${origin}/customers`, 1]);
});

test('a page is opened under the base path, and under a strict policy', async () => {
  await using tab = await open('/strict', { orders: ['/orders', shop] }, '/shop');
  expect(await runByHand(tab, { page: 'orders' })).toMatchObject({ isGreen: true });
  expect(tab.url()).toBe(`${origin}/shop/orders`);
});

test.each([
  ['/guarded', '1 step not run: the page led to /unlisted'],
  ['/bounces', '1 step not run: the page led to /unlisted'],
  ['/users/:id', '1 step not run: its path is a pattern. Open such a page, and press Run'],
])('checks do not run on another page in place of %s', async (path, line) => {
  await using tab = await open('/orders', { other: [path, seeText('Shop', PATIENT)] });
  expect(await runByHand(tab, { page: 'other' })).toMatchObject({ isGreen: false, lines: [line] });
  expect((await tracker(tab)).other).toMatchObject({ passCount: 0, complete: false });
});

test('an unlisted address has no checks', async () => {
  await using tab = await open('/unlisted', { home: ['/', shop] });
  expect(await runByHand(tab)).toEqual({ page: '', status: 'No checks for this address', isGreen: false, lines: [] });
});

test('the selection follows a single-page app, and the results of the page before go', async () => {
  await using tab = await open('/spa/a', { any: ['/spa/:name', shop], a: ['/spa/a', shop] });
  expect(await runByHand(tab)).toMatchObject({ page: 'a', isGreen: true });
  await tab.click('text=To B');
  expect(await shown(tab)).toEqual({ page: 'any', status: 'Ready', isGreen: false, lines: [] });
  await tab.goBack();
  expect((await shown(tab)).page).toBe('a');
});

test('picking another page clears the results', async () => {
  await using tab = await open('/orders', { orders: ['/orders', shop], customers: ['/customers', shop] });
  await runByHand(tab);
  await tab.selectOption('#audit-page-select', 'customers');
  expect(await shown(tab)).toMatchObject({ status: 'Ready', lines: [] });
});

test('a person who goes to another view interrupts the run', async () => {
  await using tab = await open('/spa/a', { a: ['/spa/a', never, shop] });
  await tab.click('#audit-btn-run');
  await tab.click('text=To B');
  expect(await shown(tab)).toMatchObject({
    status: 'a: Interrupted · 0 passed · 0 failed · 2 not run',
    isGreen: false,
  });
});

test('the results follow a last click to the next page, under the name of their own', async () => {
  await using tab = await open('/form', { form: ['/form', shop, press('Save')], orders: ['/orders', shop] });
  expect(await runByHand(tab)).toMatchObject({
    page: 'orders',
    status: 'form: 1 passed · 1 failed',
    lines: ['Text not found: "Shop"', 'clickButton Save'],
  });
  await tab.goto(`${origin}/orders?again`);
  expect(await shown(tab)).toMatchObject({ status: 'Ready', lines: [] });
});

test('results do not follow a reload that the app makes long after the last step', async () => {
  await using tab = await open('/modal', { page: ['/modal', press('Open')] });
  expect((await runByHand(tab)).isGreen).toBe(true);
  await Bun.sleep(3500);
  await Promise.all([tab.waitForEvent('load'), tab.evaluate('location.reload()')]);
  expect(await shown(tab)).toMatchObject({ status: 'Ready', lines: [] });
});

test('results name their page once a step has led to another address of the same pattern', async () => {
  await using tab = await open('/spa/a', { any: ['/spa/:name', shop, press('To B')] });
  expect((await runByHand(tab)).status).toBe('any: 2 passed · 0 failed');
});

test('every page in turn: a last click completes before the next page opens', async () => {
  saved.length = 0;
  const pages = { form: ['/form', press('Save')], fetch: ['/fetch', press('Save')], orders: ['/orders', shop] };
  await using tab = await open('/orders', pages);
  expect(await runByHand(tab, { mode: 'all' })).toMatchObject({ status: '3 passed · 0 failed', isGreen: true });
  expect(saved).toEqual(['form', 'fetch']);
});

test('every page in turn: a hash route is judged by its own view', async () => {
  const pages = { a: ['/hash#/a', seeText('View a', PATIENT)], b: ['/hash#/b', seeText('View a'), seeText('View b')] };
  await using tab = await open('/hash#/a', pages);
  const { lines } = await runByHand(tab, { mode: 'all' });
  expect(lines.slice(2)).toEqual(['/hash#/b', 'Text not found: "View a"', 'verifyText View b']);
});

test('every page in turn: each page has a line, and no failure is dropped', async () => {
  await using tab = await open('/orders', {
    customers: ['/customers', shop],
    user: ['/users/:id', shop],
    empty: ['/empty', shop],
    file: ['/file', shop],
    away: ['http://127.0.0.1:1/', shop],
    unchecked: ['/unlisted'],
    orders: ['/orders', ...Array(250).fill(shop)],
  });
  const { status, lines } = await runByHand(tab, { mode: 'all' });
  expect(status).toBe('250 passed · 4 failed · 4 not run');
  const notOpened = (path, why) => [path, `${path} did not open: ${why}`, '1 step not run: the page did not open'];
  expect(lines).toEqual([
    ...['/customers', 'Text not found: "Shop"'],
    ...['/users/:id', '1 step not run: its path is a pattern. Open such a page, and press Run'],
    ...notOpened('/empty', 'it answers 500, with no page'),
    ...notOpened('/file', 'it is a file'),
    ...notOpened('http://127.0.0.1:1/', 'it cannot be reached, or it leads to another site'),
    ...['/unlisted', 'No checks'],
    ...['/orders', ...Array(200).fill('verifyText Shop')],
  ]);
});

test.each([
  ['Abort', (tab) => tab.click('#audit-btn-abort'), 'Aborted', 'the run was aborted'],
  ['a reload', (tab) => tab.reload(), 'Interrupted', 'the page was reloaded or left'],
])('after %s, the panel names the steps that never ran', async (_, interrupt, label, reason) => {
  await using tab = await open('/orders', { orders: ['/orders', shop, never], customers: ['/customers', shop, shop] });
  await tab.selectOption('#audit-test-mode', 'all');
  await tab.click('#audit-btn-run', { noWaitAfter: true });
  await tab.waitForSelector('#audit-log .audit-passed');
  await interrupt(tab);
  expect(await shown(tab)).toMatchObject({
    status: `${label} · 1 passed · 0 failed · 3 not run`,
    isGreen: false,
    lines: ['/orders', 'verifyText Shop', `1 step not run: ${reason}`, '/customers', `2 steps not run: ${reason}`],
  });
  expect((await tracker(tab)).orders.complete).toBe(false);
});

test.each(['/modal', '/shadow-modal'])('Abort works while %s shows its dialog', async (path) => {
  await using tab = await open(path, { page: [path, press('Open'), seeText('Sure?'), never] });
  await tab.click('#audit-btn-run');
  await until(async () => (await shown(tab)).lines.length === 2);
  const { x, y } = await tab.locator('#audit-btn-abort').boundingBox();
  await tab.mouse.click(x + 10, y + 10);
  expect((await shown(tab)).status).toBe('Aborted · 2 passed · 0 failed · 1 not run');
});
