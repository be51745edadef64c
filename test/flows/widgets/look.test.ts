// What claude can point at in `look`, and the locators that are chosen for it.
import { afterAll, expect, test } from 'bun:test';
import { join } from 'node:path';
import { drawPage } from '../../../src/flows/browser-tools/draw-page.ts';
import { readPageTree } from '../../../src/flows/browser-tools/page-tree.ts';
import { chooseTarget } from '../../../src/flows/recording/choose-target.ts';
import { playStep } from '../../../src/flows/replay/play-step.ts';
import { openPlayer } from '../../../src/flows/replay/replay.ts';
import { widgetApp } from '../../rig/widgets/widget-app.ts';

/** April 2027 in a table, from March 28 to May 1. */
function table(attributesOf: (date: string) => string) {
  const cells = Array.from({ length: 35 }, (_, index) => {
    const date = new Date(Date.UTC(2027, 2, 28 + index)).toISOString().slice(0, 10);
    const cell = `<td ${attributesOf(date)} onclick="fetch('/pick', { method: 'POST', body: '${date}' })">`;
    return `${index % 7 ? '' : '<tr>'}${cell}${Number(date.slice(8))}`;
  });
  return `<table>${cells.join('')}</table>`;
}

let picked: string;
const app = widgetApp(join(import.meta.dir, '../../rig/widgets/pages'), {
  '/classes': table((date) => `class="day ${{ '03': 'old', '05': 'new' }[date.slice(5, 7)] ?? ''}"`),
  '/titles': table((date) => `title="${date}"`),
  '/editor': '<div class="notes" contenteditable><p><br></p></div>',
  '/numbers': `<h6>Ada</h6><h6>$12.00</h6><h5 data-test="visits">17</h5>
    <p><a href="/user/activate?code=a1">http://shop/user/activate?code=a1</a> <a href="/">http://shop1/</a></p>`,
  '/bare': table(() => ''),
  async '/pick'(request) {
    picked = await request.text();
    return Response.json({});
  },
});
afterAll(() => app[Symbol.asyncDispose]());

/** The locator for the last of the days with this number that `look` shows. */
async function targetOfDay(page: string, day: number) {
  await using player = await openPlayer(app.browser.contextOf(page), [], 'abcdefgh');
  await playStep({ goto: `/${page}` }, player);
  const tree = await readPageTree(player.view);
  const days = [
    ...drawPage(tree)
      .join('\n')
      .matchAll(/[:|] (\d+) \[ref=(\w+)\]/g),
  ];
  expect(days).toHaveLength(35);
  return await chooseTarget(days.findLast(([, number]) => number === `${day}`)[2], tree, player, {});
}

test('each day of Air Datepicker has a ref, and its locator replays', async () => {
  const target = await targetOfDay('date-picker', 29);
  expect(target.nth).toBeUndefined();
  expect(await app.play('date-picker', [`click: ${JSON.stringify(target)}`])).toEqual({ day: '04/29/2027' });
});

test.each([
  ['classes', { css: 'td.day:not(.old, .new)', has: '29' }],
  ['titles', { css: 'td[title="2027-04-29"]' }],
  ['bare', { css: 'td', has: '29', nth: 1 }],
])('a day that shows twice in a table with %s is told from its twin', async (page, target) => {
  expect(await targetOfDay(page, 29)).toEqual(target);
  await using player = await openPlayer(app.browser.contextOf(page), [], 'abcdefgh');
  picked = '';
  for (const step of [{ goto: `/${page}` }, { click: target }]) await playStep(step, player);
  expect(picked).toBe('2027-04-29');
});

test('an empty editor with no role is shown as a textbox, and found without that role', async () => {
  await using player = await openPlayer(app.browser.contextOf('editor'), [], 'abcdefgh');
  await playStep({ goto: '/editor' }, player);
  const tree = await readPageTree(player.view);
  const [, ref] = /textbox \[ref=(\w+)\]/.exec(drawPage(tree).join('\n'));
  expect(await chooseTarget(ref, tree, player, {})).toEqual({ css: 'div.notes' });
});

test.each([
  ['$12.00', { role: 'heading', has: '$' }],
  ['"17"', { css: 'h5[data-test="visits"]' }],
  ['code=a1', { css: 'a[href*="/user/activate"]' }],
])('the element with %s is found without its changing text', async (text, target) => {
  await using player = await openPlayer(app.browser.contextOf('numbers'), [], 'abcdefgh');
  await playStep({ goto: '/numbers' }, player);
  const tree = await readPageTree(player.view);
  const [, ref] = /ref=(\w+)/.exec(drawPage(tree).find((line) => line.includes(text)));
  expect(await chooseTarget(ref, tree, player, { isRead: true })).toEqual(target);
});
