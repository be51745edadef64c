// The reader, in real Chrome.
import { afterAll, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { textsOf } from '../../src/browser/view/page-model.ts';
import { readPageModel, readTexts } from '../../src/browser/view/read-page.ts';
import { locate } from '../../src/flows/replay/locate.ts';
import { MODELS_FILE, PAGES, storedModels } from '../checks/pages.ts';
import { serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';

const browser = await chromium.launch({ executablePath: QUICKEST_CHROME });
const page = await browser.newPage();
afterAll(() => browser.close());

async function modelOf(html) {
  await page.setContent(`<!doctype html>${html}`);
  return readPageModel(page);
}

test('the stored models are what the reader gives', async () => {
  await using app = serveApp({ '*': (_, { pathname, search }) => PAGES[pathname + search] });
  const cdp = await page.context().newCDPSession(page);
  const tab = {
    evaluate: (expression) =>
      cdp
        .send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })
        .then(({ result }) => result.value),
  };
  const models = {};
  for (const path of Object.keys(PAGES)) {
    await page.goto(app.url + path);
    models[path] = { ...(await readPageModel(tab)), url: `http://shop.test${path}` };
  }
  const lines = Object.values(models).map((model) => `${JSON.stringify(model)}\n`);
  if (process.env.UPDATE_MODELS) writeFileSync(MODELS_FILE, lines.join(''));
  expect(models).toEqual(storedModels());
});

test.each([
  ['inline pieces', 'To<b>tal</b>: $<b style="display: inline-block">12</b><br>net<p>Paid', 'Total: $12 net Paid'],
  ['cells', '<table><tr><td>3<td>30.00</table>', '3 30.00'],
  [
    'what is hidden',
    'A<p hidden>B<p style="visibility: hidden">C<p style="height: 0; overflow: hidden">D<p style="opacity: 0">E',
    'A',
  ],
  ['a closed details', '<details><summary>More</summary>Loose <p>text</details>', 'More'],
  ['a shadow root', '<div><template shadowrootmode="open">Dear <slot></slot>!</template>Ada</div>', 'Dear Ada!'],
  ['a frame', 'A<iframe srcdoc="<p>B<p hidden>C">D</iframe>', 'A B'],
  [
    'fields',
    '<select><option>Red<option selected>Blue</select><input type="submit" value="Go"><textarea>Draft</textarea>',
    'Blue Go',
  ],
  ['invisible characters', '\u200fSa\u00adve\u2060 \u202ccafe\u0301\ufeff', 'Save café'],
  ['no-break spaces', '1&nbsp;300&nbsp;€', '1\u00a0300 €'],
])('a check and a flow read the same text: %s', async (_, html, text) => {
  expect(textsOf(await modelOf(html))[0]).toBe(text);
  expect(await readTexts(page.locator('body'), 1)).toEqual([text]);
});

test('the model has the values of forms, apart from passwords, and the rows of lists', async () => {
  const { forms, fields, lists, headings } = await modelOf(`
    <header><h2>Shop</h2></header>
    <article><header><h1 style="text-transform: uppercase">Ada</h1></header></article>
    <form><label>Name <input value="Ada"></label><input name="pass" type="password" value="s3cret">
      <input name="news" type="checkbox"><input name="terms" type="checkbox" checked><button>Save</button></form>
    <table><tr><th>Item<th>Paid<tr><td>Tea<td><svg></svg><tr><td>Milk<td></table><ul><li>One<li>Two</ul>`);
  expect(fields.map(({ name, value, within }) => [name, value, within])).toEqual(
    Object.entries({ Name: 'Ada', pass: '', news: '', terms: 'on' }).map((field) => [...field, [forms[0].id]]),
  );
  expect(lists.map(({ rows }) => rows)).toEqual([
    [
      ['Tea', null],
      ['Milk', ''],
    ],
    [['One'], ['Two']],
  ]);
  expect(headings.map(({ name, regions }) => [name, regions.includes('layout')])).toEqual([
    ['Shop', true],
    ['Ada', false],
  ]);
});

test.each([
  [{ role: 'button', name: 'Save "café" >> now' }, 1],
  [{ role: 'button', name: 'Save' }, 0],
  [{ role: 'button', name: 'save "café" >> now' }, 0],
  [{ text: 'Order (12)' }, 1],
  [{ text: '\u200eOrder (12)' }, 1],
  [{ label: 'E-mail' }, 1],
  [{ role: 'listitem', has: 'green tea' }, 1],
  [{ role: 'listitem', has: '30.00' }, 1],
])('a flow finds %j among invisible characters %d times', async (target, count) => {
  await page.setContent(`<button>\u200fSa\u00adve "cafe\u0301" >> now\u200e</button><p>\n Order \u2068(12)\u2069 </p>
    <label>E-\u2060mail\u200f: <input></label><ul><li>Green\u200f t\u200bea \u200e30.00<li>Milk 130.00</ul>`);
  expect(await locate(page, target).count()).toBe(count);
});
