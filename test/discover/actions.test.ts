import { afterAll, beforeAll, expect, test } from 'bun:test';
import type { Page } from 'playwright-core';
import { Browsers } from '../../src/browser/browsers.ts';
import { readLinks } from '../../src/browser/view/links.ts';
import { holdsKnownSecret, withSecretsMasked } from '../../src/config/address-secrets.ts';
import { HAZARD, hazardOf, looksLikeAction } from '../../src/config/hazards.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { routeOf } from '../../src/config/routes.ts';
import { newSessions } from '../../src/drivers/driver-context.ts';
import { Redactor } from '../../src/system/redactor.ts';
import { serveApp } from '../rig/app.ts';

test.each([
  ...['/tasks/1/toggle', '/posts/1/publish', '/aufgaben/1/loeschen', '/aufgaben/1/l%C3%B6schen', '/todos/1/rm'],
  ...['/?add-to-cart=11', '/notes/4/star?token=b56db8cb', '/toggle/7', '/toggle.php?id=7', '/list?unpin=7'],
  ...['/t?id=7&action=archive', '/inbox/mark-all-read', '/taches/supprimer/7', '/任务/7/删除', '/#/tasks/7/complete'],
  '/tools.php?action=rebuild_search_cache',
])('%s is an action by its address alone', (route) => {
  expect(looksLikeAction(route)).toBe(true);
});

test.each([
  ...['/blog/archive', '/blog/archive/2024', '/watch?v=7', '/components/toggle', '/people/mark-twain', '/users/7/edit'],
  ...['/api/tasks/7/xyz', '/api/tasks?api_key=b56db8cb', '/questions/7/move-a-file-in-git', '/detalles-del-pedido'],
])('%s is none', (route) => {
  expect(looksLikeAction(route)).toBe(false);
});

test.each([
  ['/feed?api_key=abc&page=2', '/feed?api_key=***&page=2'],
  ['/feed?key=4f9a1c77e0b2d6a3', '/feed?key=***'],
  ['/#/share?accessToken=abc', '/#/share?accessToken=***'],
  ['/file?X-Amz-Signature=abc', '/file?X-Amz-Signature=***'],
  ['/r?t=eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.x', '/r?t=***'],
  ['/go?next=%2Ffeed%3Fapi_key%3Dabc', '/go?next=***'],
])('%s holds a secret', (route, masked) => {
  expect([hazardOf(route), withSecretsMasked(route)]).toEqual([HAZARD.secret, masked]);
});

test.each(['/list?sort_key=created_at', '/search?keyword=something', '/c?sha=4f9a1c77e0b2d6a3', '/i?key=SHOP-12'])(
  '%s holds none',
  (route) => expect(hazardOf(route)).toBeUndefined(),
);

test("one of the project's secrets is found under any name, but not by a word that is part of it", () => {
  const redactor = new Redactor();
  for (const secret of ['insecure-password-4f9a1c77', 'hunter2abc']) redactor.add(secret);
  const routes = ['/feed/insecure-password-4f9a1c77', '/feed?x=hunter2abc', '/account/password'];
  expect(routes.map((route) => holdsKnownSecret(route, redactor.redact))).toEqual([true, true, false]);
});

const app = serveApp();
const config = resolveConfig({ appUrl: app.url, driver: 'direct' }, { overrides: { mayLackRoutes: true } });
const sessions = newSessions(config);
const browser = new Browsers({ config, sessions, sandbox: {} });
let page: Page;
beforeAll(async () => {
  ({ page } = await browser.visit({
    role: sessions.roleOf(''),
    target: {},
    policy: 'crawl',
    signal: AbortSignal.timeout(100_000),
  }));
});
afterAll(() => Promise.all([browser, app].map((one) => one[Symbol.asyncDispose]())));

/** The routes of the links that would be followed, and of those that would not. */
async function judged(path, body) {
  app.pages['*'] = body;
  await page.goto(app.url + path);
  const links = (await page.evaluate(readLinks)).map((link) => ({ ...link, route: routeOf(app.url, link.href) }));
  const routesOf = (isRefused) =>
    links.filter((link) => Boolean(hazardOf(link.route, link)) === isRefused).map(({ route }) => route);
  return { followed: routesOf(false), refused: routesOf(true) };
}

const a = (href, text, more = '') => `<a href="${href}" ${more}>${text}</a>`;
const ROWS = {
  table: (rows) => `<table>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`,
  list: (rows) => `<ul>${rows.map((cells) => `<li>${cells.join(' ')}`).join('')}</ul>`,
  cards: (rows) =>
    rows.map(([title, ...rest]) => `<div class=box><h3>${title}</h3><div>${rest.join(' ')}</div></div>`).join(''),
  dropdowns: (rows) =>
    `<table>${rows.map(([title, ...rest]) => `<tr><td>${title}<td><ul hidden><li>${rest.join('<li>')}</ul>`).join('')}</table>`,
};
// The words are made up, so that no list can know them.
const SHAPES = [
  '/zorb/ID/blarg',
  '/zorb/blarg/ID',
  '/blarg/ID',
  '/blarg.php?id=ID',
  '/zorb?blarg=ID',
  '/zorb?id=ID&wug=blarg',
];

test.each(Object.keys(ROWS))('in the rows of %s, an action is told in a language that nobody knows', async (layout) => {
  const records = { 1: 'Milk', 2: 'Bread', 3: 'Tea' };
  for (const ids of [[1], [1, 2, 3]]) {
    for (const label of ['Blarg', '<i class=icon></i>']) {
      const actionsOf = (id) => SHAPES.map((shape) => shape.replace('ID', id));
      const rows = ids.map((id) => [
        a(`/zorb/${id}`, records[id]),
        a(`/zorb/${id}/edit`, 'Wug'),
        ...actionsOf(id).map((to) => a(to, label)),
      ]);
      // One card alone is no list.
      if (layout === 'cards' && ids.length === 1) continue;
      const { followed } = await judged('/zorb', ROWS[layout](rows));
      expect(followed).toEqual(ids.flatMap((id) => [`/zorb/${id}`, `/zorb/${id}/edit`]));
    }
  }
});

const twoRows = (cellsOf) => ROWS.list([cellsOf('milk', 1), cellsOf('tea', 2)]);

test.each([
  [
    'rows whose records have names',
    '/zorb',
    twoRows((name) => [a(`/zorb/${name}`, name), a(`/zorb/${name}/blarg`, `Blarg ${name}`)]),
    ['/zorb/milk/blarg', '/zorb/tea/blarg'],
  ],
  [
    'rows with no link of their own',
    '/',
    twoRows((name) => [a(`/blarg/${name}`, 'Blarg'), name]),
    ['/blarg/milk', '/blarg/tea'],
  ],
  [
    "a record's own page",
    '/zorb/7',
    a('/zorb/7/blarg', 'Blarg') + a('/blarg?id=7', 'Blarg'),
    ['/zorb/7/blarg', '/blarg?id=7'],
  ],
  ['a toolbar that is marked as navigation', '/zorb/7', `<nav>${a('/zorb/7/blarg', 'Blarg')}</nav>`, ['/zorb/7/blarg']],
  ['the page of a record with a name', '/zorb/milk', a('/zorb/milk/blarg', 'Blarg', 'class=btn'), ['/zorb/milk/blarg']],
  [
    'a list in a sidebar',
    '/',
    `<aside><li>${a('/zorb/7', 'Milk')}${a('/zorb/7/blarg', 'Blarg')}</aside>`,
    ['/zorb/7/blarg'],
  ],
  [
    "an option of a record's page",
    '/zorb/7',
    a('?style=split', 'Wug', 'role=menuitem') + a('?tab=wug', 'Wug', 'class=btn'),
    ['/zorb/7?style=split'],
  ],
  ['the plural of a verb', '/zorb/7', a('/likes/7', '<i></i>'), ['/likes/7']],
  [
    'an id beside a harmless command',
    '/',
    a('/zorb.php?do=list&blarg=7', 'Blarg', 'rel=nofollow'),
    ['/zorb.php?do=list&blarg=7'],
  ],
  ['nofollow', '/shop', a('?blarg=11', 'Blarg', 'rel=nofollow'), ['/shop?blarg=11']],
  ['a switch', '/', a('/blarg', 'Blarg', 'aria-pressed=false'), ['/blarg']],
  ['a dangerous button', '/', a('/blarg', '<i class="fa fa-trash"></i>'), ['/blarg']],
  [
    "any framework's method or question",
    '/',
    a('/a', 'A', 'up-method=put') + a('/b', 'B', 'wire:confirm=Sure'),
    ['/a', '/b'],
  ],
  [
    "the page's CSRF token",
    '/',
    `<input type=hidden name=csrf value=b56db8cb>${a('/users?x=b56db8cb', 'Users')}`,
    ['/users?x=b56db8cb'],
  ],
  ['a verb on a link with a parameter', '/', a('/?hint=0', 'Dismiss'), ['/?hint=0']],
  [
    'lines with no element of their own',
    '/',
    [1, 2].map((id) => `Milk ${a(`/blarg/${id}`, 'Blarg')} ${a(`/x.php?n=${id}`, '✓')}<br>`).join(''),
    ['/blarg/1', '/x.php?n=1', '/blarg/2', '/x.php?n=2'],
  ],
  [
    'a list of nothing but commands',
    '/',
    twoRows((name, id) => [a(`/zorb/${id}/blarg`, `Blarg ${name}`)]),
    ['/zorb/1/blarg', '/zorb/2/blarg'],
  ],
  [
    'an unknown word before a kind of record',
    '/zorb/7',
    ['blarg-order', 'order', 'customer-invoice', 'wug-log'].map((to) => a(`/zorb/7/${to}`, to)).join(''),
    ['/zorb/7/blarg-order'],
  ],
  [
    'an icon with a command',
    '/zorb',
    a('?action=blarg', '<i></i>', 'title=Wug') + a('?action=item_edit&id=7', '<i></i>') + a('?do=wug', 'Wug'),
    ['/zorb?action=blarg'],
  ],
  [
    'its record, when the id looks like a year',
    '/zorb/2026',
    `<li>${a('/zorb/2026/blarg', 'Blarg')}<li>${a('/zorb/2026/mark-paid', 'Wug')}`,
    ['/zorb/2026/blarg', '/zorb/2026/mark-paid'],
  ],
  [
    "its words, in a pager's bar",
    '/zorb/7',
    `<div class=pagination>${a('?p=2', '2')}${a('?blarg=1', 'Blarg')}</div>`,
    ['/zorb/7?blarg=1'],
  ],
  [
    "a title's words, if its address names no screen",
    '/',
    twoRows((name, id) => [a(`/blarg/${id}`, `Remove ${name}`)]),
    ['/blarg/1', '/blarg/2'],
  ],
  ['what to add', '/', a('/cart/add/7', 'Blarg'), ['/cart/add/7']],
])('an action is told by %s', async (_, path, body, refused) => {
  expect((await judged(path, body)).refused).toEqual(refused);
});

test.each([
  ['tabs', '/zorb/7', `<nav>${a('/zorb/7', 'Zorb')}${a('/zorb/7/wug', 'Wug')}</nav>`],
  [
    'tabs without a landmark',
    '/zorb/7',
    `<ul><li class=active>${a('/zorb/7', 'Zorb')}<li>${a('/zorb/7/wug', 'Wug')}</ul>`,
  ],
  ['a menu', '/', `<nav>${a('/zorb/7/wug', 'Wug')}${a('/docs/publish', 'Publish')}</nav>`],
  ['titles of rows', '/zorb', twoRows((name, id) => [a(`/zorb/${id}/wug`, name), 'today'])],
  ['titles that begin with a verb', '/tasks', twoRows((name, id) => [a(`/tasks/${id}`, `Buy ${name}`)])],
  [
    'links to other records',
    '/zorb',
    twoRows((name, id) => [a(`/zorb/${id}`, name), a('/users/1', 'Ada'), a('/tags/food', 'food')]),
  ],
  ['links that read as viewing', '/', twoRows((name) => [name, a(`/wug/${name}`, 'Read more')])],
  ['the only link of each row', '/zorb', twoRows((name, id) => [name, a(`/zorb/${id}`, 'Wug')])],
  [
    'nouns after an id',
    '/zorb/7',
    ['comments', 'history', 'invoice', 'bearbeiten', 'rechnung'].map((to) => a(`/zorb/7/${to}`, to)).join(''),
  ],
  [
    'sorts and forms with nofollow',
    '/zorb',
    a('?sort=name&page=2', 'Name', 'rel=nofollow') + a('?do=edit', 'Wug', 'rel=nofollow'),
  ],
  [
    'dates, versions and slugs',
    '/',
    ['/2024/05/hello', '/docs/2.1/wug', '/q/7/how-to-begin'].map((to) => a(to, 'Wug')).join(''),
  ],
  [
    'filters that read alike',
    '/zorb',
    ROWS.list([[a('?wug=1', 'Yes')], [a('?blick=1', 'Yes')], [a('?type=read', 'Read')]]),
  ],
  ['links under a heading in a sidebar', '/', `<aside><li><h2>Months</h2>${a('/?m=7', 'July')}</aside>`],
  ['screens of one script, with nofollow', '/', a('/zorb.php?do=profile&wug=tea', 'Wug', 'rel=nofollow')],
  ['names under a year', '/', a('/blog/2026/some-title', 'Some title') + a('/archive/2026/march', 'March')],
  ["titles on a year's page", '/blog/2026', twoRows((name) => [a(`/blog/2026/on-${name}`, `On ${name}`)])],
  ['titles that speak of removing', '/', twoRows((name, id) => [a(`/posts/${id}`, `Note: remove the ${name}`)])],
  [
    "pagers of a record's page",
    '/zorb/7',
    `<ul class=pagination><li>${a('?p=2', '2', 'class=btn')}<li>${a('/zorb/7/wug/3', '3')}</ul>
      ${a('?start=20', 'Wug', 'rel="next nofollow"')}`,
  ],
  ['files of a commit', '/commit/7', a('/commit/7/README.md', 'Wug')],
])('%s are followed', async (_, path, body) => {
  const { followed, refused } = await judged(path, body);
  expect([refused, followed.length > 0]).toEqual([[], true]);
});

test('one link can be read by an element in it', async () => {
  await judged(
    '/zorb',
    twoRows((name, id) => [a(`/zorb/${id}`, name), a(`/blarg/${id}`, '<b>Blarg</b>')]),
  );
  expect(await page.locator('b').first().evaluate(readLinks)).toMatchObject([{ rowLink: '/zorb/1', twin: '/blarg/2' }]);
});
