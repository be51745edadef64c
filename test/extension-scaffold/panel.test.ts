import { expect, test } from 'bun:test';
import { audit, openChrome, PATIENT, pressRun, seeText, serveCases, shown, trackerWhenDone } from './panel-rig.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const { origin, extensionDir } = serveCases({
  orders: { page: 'Orders', steps: [seeText('Orders')] },
  stuck: { page: 'Orders', steps: [seeText('Orders'), seeText('Never', PATIENT)] },
  broken: { page: 'Orders', steps: [seeText(MARKUP), seeText('Orders')] },
  'users/:id': { page: '', steps: [] },
});
const tab = await (await openChrome(extensionDir)).newPage();

test('the panel has the default ids in the light DOM, and an option for each page', async () => {
  await tab.goto(`${origin}/users/17`);
  const seen = await tab.evaluate(() => ({
    ids: [...document.querySelectorAll('#audit-panel [id]')].map(({ id }) => id),
    options: [...document.getElementById('audit-page-select').options].map(({ value, dataset }) => [
      value,
      dataset.path,
    ]),
  }));
  const ids = ['test-mode', 'page-select', 'btn-run', 'btn-abort', 'log', 'results-dash'].map((id) => `audit-${id}`);
  expect(seen.ids).toEqual(expect.arrayContaining(ids));
  expect(seen.options).toEqual(['orders', 'stuck', 'broken', 'users/:id'].map((key) => [key, `/${key}`]));
  expect(await tab.inputValue('#audit-page-select')).toBe('users/:id');
});

test('Run is disabled by the click itself, and enabled in the task that stores the record', async () => {
  await tab.goto(`${origin}/orders`);
  await tab.evaluate(() => {
    const button = document.getElementById('audit-btn-run');
    new MutationObserver(() => {
      if (!button.disabled) window.storedAtEnable ??= localStorage.getItem('audit-tracker') ?? 'null';
    }).observe(button, { attributes: true });
  });
  expect(await pressRun(tab)).toBe(true);
  await trackerWhenDone(tab);
  expect(JSON.parse(await tab.evaluate('storedAtEnable'))).toMatchObject({
    orders: { passCount: 1, failCount: 0, errors: [], attempt: 'k3f9x2', complete: true },
  });
});

test('Abort leaves a record that is not complete, and the panel can run again', async () => {
  await tab.goto(`${origin}/stuck`);
  await pressRun(tab);
  await tab.click('#audit-btn-abort');
  expect((await trackerWhenDone(tab)).stuck).toMatchObject({ passCount: 1, failCount: 0, complete: false });
  await pressRun(tab, 'orders');
  expect((await trackerWhenDone(tab)).orders).toMatchObject({ passCount: 1, complete: true });
});

test('Abort stays where it is while the log grows', async () => {
  await tab.goto(`${origin}/stuck`);
  const before = await tab.locator('#audit-btn-abort').boundingBox();
  await pressRun(tab);
  await tab.waitForSelector('#audit-log .audit-passed');
  expect(await tab.locator('#audit-btn-abort').boundingBox()).toEqual(before);
});

test('a page that a run skips does not keep the record of an earlier run', async () => {
  await audit(tab, `${origin}/orders`);
  await tab.evaluate(() => {
    const records = JSON.parse(localStorage['audit-tracker']);
    localStorage['audit-tracker'] = JSON.stringify({ broken: records.orders });
  });
  await tab.selectOption('#audit-test-mode', 'all');
  await tab.click('#audit-btn-run', { noWaitAfter: true });
  await tab.waitForSelector('#audit-log .audit-passed >> nth=1');
  await tab.click('#audit-btn-abort');
  expect(Object.keys(await trackerWhenDone(tab)).sort()).toEqual(['orders', 'stuck']);
});

test('a run can stop at its first failure, which the log shows as text', async () => {
  const record = await audit(tab, `${origin}/broken`, 'first-failure');
  expect(record).toMatchObject({ passCount: 0, failCount: 1, complete: false });
  expect(await shown(tab)).toMatchObject({
    status: '0 passed · 1 failed · 1 not run',
    lines: [`Text not found: "${MARKUP}"`, '1 step not run: stopped at the first failure'],
  });
});

test.each(['{oops', 'null', '"text"', '[1]'])('a tracker that holds %s is replaced', async (junk) => {
  await tab.goto(`${origin}/orders`);
  await tab.evaluate((junk) => localStorage.setItem('audit-tracker', junk), junk);
  await tab.dispatchEvent('#audit-btn-run', 'click');
  expect(Object.keys(await trackerWhenDone(tab))).toEqual(['orders']);
});

test('the panel comes back when the app replaces the body', async () => {
  await tab.goto(`${origin}/orders`);
  await tab.evaluate(() => document.body.replaceWith(document.body.cloneNode(true)));
  await pressRun(tab);
  expect((await trackerWhenDone(tab)).orders.passCount).toBe(1);
  expect(await tab.locator('#audit-panel').count()).toBe(1);
});

test('a folded panel stays folded on the next page, and still runs', async () => {
  await tab.goto(`${origin}/stuck`);
  await tab.click('#audit-header');
  expect((await audit(tab, `${origin}/orders`)).passCount).toBe(1);
  expect(await tab.isVisible('#audit-btn-run')).toBe(false);
});

test('full storage is named on the panel, and Run is enabled again', async () => {
  await tab.goto(`${origin}/orders`);
  await tab.evaluate(() => {
    localStorage.clear();
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler-${size}`, 'x'.repeat(size));
      } catch {}
    }
  });
  await pressRun(tab);
  expect(await tab.getAttribute('#audit-panel[data-error]', 'data-error')).toContain('localStorage is full');
  expect(await tab.isEnabled('#audit-btn-run')).toBe(true);
});
