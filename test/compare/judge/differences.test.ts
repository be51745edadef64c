// The rules of a comparison, on pages that real Chrome has read.
import { afterAll, describe, expect, setSystemTime, test } from 'bun:test';
import * as fc from 'fast-check';
import { chromium } from 'playwright-core';
import { capturePage } from '../../../src/compare/capture.ts';
import { Causes } from '../../../src/compare/causes.ts';
import { BaseContent } from '../../../src/compare/judge/base-content.ts';
import { changedLinks } from '../../../src/compare/judge/changed-links.ts';
import { differencesOf, varyingSpots } from '../../../src/compare/judge/differences.ts';
import { probeOf } from '../../../src/compare/probe.ts';
import { compareInTurns } from '../../../src/compare/turns.ts';
import { findingId } from '../../../src/results/finding-id.ts';
import { QUICKEST_CHROME } from '../../rig/browsers.ts';
import { forAll } from '../../rig/properties.ts';
import { HARMLESS_COMMITS, OTHER_FORMS, OTHER_VALUES, SMALL_FAULTS } from './common-changes.ts';
import { FAULTS, HARMLESS, OTHER_PAGES, page, SAME } from './pages.ts';

const [BASE, HEAD] = ['http://localhost:4100', 'http://localhost:4200'];
const ORIGIN = 'http://shop.test';
const browser = await chromium.launch({ executablePath: QUICKEST_CHROME });
const tab = await browser.newPage();
afterAll(() => browser.close());
await tab.route('**/*', (route) => {
  const { pathname } = new URL(route.request().url());
  if (pathname.endsWith('.svg'))
    return route.fulfill({
      contentType: 'image/svg+xml',
      body: '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    });
  return route.fulfill({ status: pathname === '/page' ? 200 : 404, contentType: 'text/html', body: '' });
});
await tab.goto(`${ORIGIN}/page`);

const answer = (appUrl, more = {}) => ({
  ...{ appUrl, role: 'admin', openedUrl: `${appUrl}/page`, url: `${appUrl}/page`, status: 200, asksToSignIn: false },
  ...{ faults: [], held: [], dialogs: [], ...more },
});
const pages = new Map();
async function capture(html, appUrl, more) {
  if (!pages.has(html)) {
    await tab.setContent(html);
    pages.set(html, JSON.stringify(await capturePage(tab)));
  }
  const json = pages.get(html).replaceAll(ORIGIN, appUrl).replaceAll('{app}', appUrl);
  return answer(appUrl, { page: JSON.parse(json.replaceAll('{encodedApp}', encodeURIComponent(appUrl))), ...more });
}
const others = [];
for (const html of OTHER_PAGES) others.push(await capture(html, BASE, { url: `${BASE}/other` }));
function knowing(...captures) {
  const known = new BaseContent();
  for (const one of [...others, ...captures]) known.add(one);
  return known;
}
const judge = (base, head) => differencesOf(base, head, knowing(base));
const compare = async ([before, after]) => judge(await capture(before, BASE), await capture(after, HEAD));
const errorsIn = (differences) =>
  differences.filter(({ severity }) => severity === 'error').map(({ message }) => message);
const summaryOf = (differences) => differences.map(({ severity, message }) => `${severity}: ${message}`);

test.each(Object.entries(FAULTS))('one error for %s', async (_, [pair, message]) => {
  const differences = await compare(pair);
  expect(errorsIn(differences)).toEqual([typeof message === 'string' ? message : expect.stringMatching(message)]);
});

test.each(Object.entries(HARMLESS))('only warnings for %s', async (_, pair) => {
  const differences = await compare(pair);
  expect(errorsIn(differences)).toEqual([]);
  expect(differences.length).toBeLessThanOrEqual(4);
});

test.each(Object.entries({ ...HARMLESS_COMMITS, ...OTHER_FORMS }))('common: no error for %s', async (_, pair) => {
  expect(errorsIn(await compare(pair))).toEqual([]);
});

test.each(Object.entries({ ...SMALL_FAULTS, ...OTHER_VALUES }))('common: one error for %s', async (_, pair) => {
  expect(errorsIn(await compare(pair))).toEqual([expect.any(String)]);
});

test.each(Object.entries(SAME))('no difference for %s', async (_, pair) => {
  expect(summaryOf(await compare(pair))).toEqual([]);
});

test.each([
  ['Open', 0],
  ['Closed', 1],
])('a line of facts becomes fields, with the status %s', async (status, errors) => {
  const ticket = (id, html, appUrl) =>
    capture(page(`<h1>Ticket</h1>${html}`), appUrl, {
      url: `${appUrl}/tickets/${id}`,
      openedUrl: `${appUrl}/tickets/${id}`,
    });
  const base = await ticket(1, '<p>Open · High priority · from ada</p>', BASE);
  const other = await ticket(2, '<p>Closed · Low priority · from bob</p>', BASE);
  const head = await ticket(1, `<dl><dt>Status<dd>${status}<dt>Priority<dd>High<dt>Requester<dd>ada</dl>`, HEAD);
  expect(errorsIn(differencesOf(base, head, knowing(base, other)))).toHaveLength(errors);
});

test('a little less time spent is an error', async () => {
  const [table] = FAULTS['lower totals'][0];
  const [base, head] = [
    await capture(table.replace('75.00', '0:45'), BASE),
    await capture(table.replace('75.00', '0:40'), HEAD),
  ];
  // Shortly after midnight, these could be the times of the seed.
  setSystemTime(new Date('2026-03-02T12:00:00Z'));
  try {
    expect(errorsIn(judge(base, head))).toEqual(['the total is lower in one row (May: 0:45 → 0:40)']);
  } finally {
    setSystemTime();
  }
});

test('a page equals itself at any port', async () => {
  const all = [...Object.values(FAULTS).flatMap(([pair]) => pair), ...Object.values({ ...HARMLESS, ...SAME }).flat()];
  const captures = [];
  for (const html of new Set(all)) captures.push(JSON.stringify(await capture(html, BASE)));
  const port = fc.integer({ min: 1024, max: 65535 });
  forAll(fc.constantFrom(...captures), port, port, (json, ...ports) => {
    const [base, head] = ports.map((number) => JSON.parse(json.replace(/(:|%3A)4100/g, `$1${number}`)));
    expect(judge(base, head)).toEqual([]);
    expect(changedLinks(base, head)).toEqual([]);
  });
});

test('a difference names its values, and the lines to mark', async () => {
  const [difference] = await compare(FAULTS['a lost row'][0]);
  expect(difference.changes).toContainEqual({ label: undefined, before: '5 invoices', after: '4 invoices' });
  expect(difference.marks).toEqual({ base: expect.arrayContaining(['March', '5 invoices']), head: ['4 invoices'] });
});

test('one cause has one id whatever the rows are, and two causes have two', async () => {
  const idOf = async (name) => findingId((await compare(FAULTS[name][0]))[0].key);
  expect(await idOf('lower totals')).toBe(await idOf('one wrong total'));
  expect(await idOf('a lost row')).toBe(await idOf('another page of rows'));
  const names = [
    'lower totals',
    'another time zone',
    'reversed rows',
    'a lost row',
    'an emptied column',
    'a lost column',
  ];
  const ids = [];
  for (const name of names) ids.push(await idOf(name));
  expect(new Set(ids).size).toBe(names.length);
});

test('a wrong time zone is one cause, wherever it shows', async () => {
  const keyOf = async (name) => (await compare(FAULTS[name][0]))[0].key;
  const [inTooltip, inDetail, ofDay] = ['a tooltip in another zone', 'the afternoon', 'the day before'];
  expect(await keyOf(inTooltip)).toBe(await keyOf(inDetail));
  expect(await keyOf('options in another zone')).toBe(await keyOf(inDetail));
  expect(await keyOf('an age in another zone')).toBe(await keyOf(inDetail));
  expect(await keyOf(ofDay)).not.toContain('zone');
});

async function keysAt(path, [before, after]) {
  const at = (html, appUrl) => capture(html, appUrl, { url: appUrl + path, openedUrl: appUrl + path });
  return judge(await at(before, BASE), await at(after, HEAD)).map(({ key }) => key);
}

test('a wrong value is one cause in a list, on the page of its record and in its form', async () => {
  const inList = await keysAt('/invoices', FAULTS['lower totals'][0]);
  const [onPage] = FAULTS['a lost sign'];
  const inForm = [5, 6].map((total) => `<label>Total: <input name="total" value="${total}"></label>`);
  expect(inList).toHaveLength(1);
  expect(await keysAt('/invoices/1', onPage)).toEqual(inList);
  expect(await keysAt('/invoices/2/edit', inForm)).toEqual(inList);
  expect(await keysAt('/orders/1', onPage)).not.toEqual(inList);
  expect(await keysAt('/invoices/1', FAULTS['another status'][0])).not.toEqual(inList);
});

test('lost escaping is one cause, wherever it shows', async () => {
  const [table] = FAULTS['lower totals'][0];
  const inList = ['&lt;i&gt;Wu&lt;/i&gt;', '<i>Wu</i>'].map((name) => table.replace('Wu', name));
  const onPage = await keysAt('/invoices/1', FAULTS['lost escaping'][0]);
  expect(onPage).toHaveLength(1);
  expect(await keysAt('/invoices', inList)).toEqual(onPage);
  expect(await keysAt('/invoices/1', FAULTS['double escaping'][0])).not.toEqual(onPage);
});

test('a name that is made up for each request is not part of a key', async () => {
  const form = (id, more) => `<form name="edit-${id}" ${more}><input aria-label="Due" name="due-${id}" ${more}></form>`;
  const keysWith = (one, other) => keysAt('/page', [form(one, 'method="post" required'), form(other, '')]);
  const keys = await keysWith('3d899cb4', '77fe01ab');
  expect(keys).toHaveLength(2);
  expect(await keysWith('90ab12cd', 'c0ffee12')).toEqual(keys);
});

test('a page that has moved is no error, even if it is reworded too', async () => {
  const [before, after] = ['Reports', 'Workload'].map(
    (title) => `<main><h1>${title}</h1><p>9 tickets are open.</p></main>`,
  );
  const moved = await capture(after, HEAD, { url: `${HEAD}/workload` });
  expect(errorsIn(judge(await capture(before, BASE), moved))).toEqual([]);
});

test('noise hides its own spot, and no other', async () => {
  const [original, shuffled] = FAULTS['reversed rows'][0];
  const [base, again] = [await capture(original, BASE), await capture(shuffled, BASE)];
  const known = knowing(base);
  const noise = new Set(varyingSpots(base, again, known));
  const head = await capture(shuffled.replace('75.00', '76.00'), HEAD);
  expect(errorsIn(differencesOf(base, head, known, noise))).toEqual([FAULTS['one wrong total'][1]]);
});

test('beside figures that vary, one that varies more slowly is noise too', async () => {
  const panel = (...figures) =>
    `<!doctype html><dl>${figures.map((figure, index) => `<dt>${'ABCD'[index]} memory<dd>${figure}`).join('')}</dl>`;
  const [base, again] = [await capture(panel(1, 2, 3, 4), BASE), await capture(panel(5, 6, 7, 4), BASE)];
  const [head, known] = [await capture(panel(1, 2, 3, 9), HEAD), knowing(base)];
  expect(errorsIn(differencesOf(base, head, known))).toHaveLength(1);
  expect(differencesOf(base, head, known, new Set(varyingSpots(base, again, known)))).toEqual([]);
});

test('a table of thousands of rows is judged like a short one', () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `Order ${index},2026-03-02 09:15,${index + 1}`);
  const errorsWith = (changed) =>
    errorsIn(judge(answer(BASE, csv('Name,At,Total', ...lines)), answer(HEAD, csv('Name,At,Total', ...changed))));
  expect(errorsWith(lines.toReversed())).toEqual([expect.stringContaining('reverse order')]);
  expect(errorsWith(lines.map((line) => `${line}0`))).toEqual(['every total is higher (Order 0: 1 → 10)']);
});

test('what only another role saw is an error', async () => {
  const [full, reduced] = FAULTS['a lost menu entry'][0];
  const [base, head] = [await capture(reduced, BASE, { role: 'guest' }), await capture(full, HEAD, { role: 'guest' })];
  expect(errorsIn(differencesOf(base, head, knowing(base)))).toEqual([]);
  const [message] = errorsIn(differencesOf(base, head, knowing(base, await capture(full, BASE))));
  expect(message).toContain('"Reports" is shown, which only admin saw before');
});

test('what differs between two pages of one kind is data', async () => {
  const html = (name) => `<!doctype html><h1>Profile of ${name}</h1><p>Welcome</p>`;
  const at = (appUrl, id) => ({ url: `${appUrl}/people/${id}`, openedUrl: `${appUrl}/people/${id}` });
  const base = await capture(html('Grace Hopper'), BASE, at(BASE, 1));
  const known = knowing(base, await capture(html('Alan Kay'), BASE, at(BASE, 2)));
  const errorsWith = async (changed) => errorsIn(differencesOf(base, await capture(changed, HEAD, at(HEAD, 1)), known));
  expect(await errorsWith(html('User object'))).toHaveLength(1);
  expect(await errorsWith(html('Grace Hopper').replace('Profile of', 'About'))).toEqual([]);
});

test('a text that only other records showed is an error, and so is its loss', async () => {
  const html = (badge) => `<!doctype html><h1>Invoice</h1>${badge ? '<div>Overdue</div>' : ''}<p>Welcome</p>`;
  const at = (appUrl, id, badge) =>
    capture(html(badge), appUrl, { url: `${appUrl}/bills/${id}`, openedUrl: `${appUrl}/bills/${id}` });
  const [late, paid] = [await at(BASE, 1, true), await at(BASE, 2, false)];
  const known = knowing(late, paid);
  expect(errorsIn(differencesOf(late, await at(HEAD, 1, false), known))).toEqual(['the text "Overdue" is gone']);
  expect(errorsIn(differencesOf(paid, await at(HEAD, 2, true), known))).toEqual([
    expect.stringContaining('"Overdue" is shown'),
  ]);
});

test('a plain list that differs between records is data, also where their ids are short and random', async () => {
  const at = (appUrl, id, ...comments) => {
    const url = `${appUrl}/payments/${id}`;
    return capture(`<h1>Payment</h1><ul><li>${comments.join('<li>')}</ul>`, appUrl, { url, openedUrl: url });
  };
  const base = await at(BASE, 'Xk3_9aQ-zPw', 'With the tip?', 'Thanks');
  const head = await at(HEAD, 'Xk3_9aQ-zPw', 'Thanks', 'With the tip?');
  expect(errorsIn(judge(base, head))).toEqual([]);
  const known = knowing(base, await at(BASE, 'qgyGw43MTII', 'Next one is on me'));
  expect(errorsIn(differencesOf(base, head, known))).toEqual([expect.stringContaining('reverse order')]);
});

test('a search that finds one card differs from one that finds none', async () => {
  const [[all, one], [, none]] = [FAULTS['one card left'][0], FAULTS['no cards'][0]];
  const known = knowing(await capture(all, BASE));
  const errorsOf = async (before, after) =>
    errorsIn(differencesOf(await capture(before, BASE), await capture(after, HEAD), known));
  expect(await errorsOf(one, none)).toEqual(['the only row is gone ("March")']);
  expect(await errorsOf(none, one)).toEqual(['a row is new ("March")']);
});

test('a redirect is an error only if it leads to other content', async () => {
  const [[table], [form]] = [FAULTS['a lost row'][0], FAULTS['a lost field'][0]];
  const withRedirectTo = async (html) =>
    summaryOf(judge(await capture(table, BASE), await capture(html, HEAD, { url: `${HEAD}/new` })));
  expect(await withRedirectTo(table)).toEqual(['warning: the page ends on /new, and ended on /page']);
  expect(await withRedirectTo(form)).toEqual(['error: the page ends on /new, and ended on /page']);
});

test('new and changed links are given to be opened, unless they are unsafe', async () => {
  const [html] = FAULTS['a lost pager'][0];
  const changed = html
    .replace('page=2', 'page=1')
    .replace('<h1>', '<a href="/faq">FAQ</a><a href="/logout">Bye</a><h1>');
  const [base, head] = [await capture(html, BASE), await capture(changed.replace('2/delete', '3/delete'), HEAD)];
  expect(changedLinks(base, head).map(({ before, after }) => [before?.href, after.href])).toEqual([
    [`${BASE}/invoices?page=2`, `${HEAD}/invoices?page=1`],
    [undefined, `${HEAD}/faq`],
  ]);
  expect(errorsIn(judge(base, await capture(changed, HEAD)))).toEqual([]);
});

test('links that show only a count are not taken for changed when the counts change', async () => {
  const cloud = (extra) =>
    `<main><h1>Tags</h1><div>${[
      ['baking', 2],
      ['code', 3],
      ['coffee', 1],
      ['tea', 4],
    ]
      .map(([tag, count]) => `<a href="/tags/${tag}">${tag}</a><a href="/notes?tag=${tag}">${count + extra}</a>`)
      .join(' ')}</div></main>`;
  expect(changedLinks(await capture(cloud(0), BASE), await capture(cloud(1), HEAD))).toEqual([]);
});

test('rows that look like others may come and go on a page whose own figures vary', async () => {
  const monitor = (count, names) =>
    `<main><h1>Server</h1><p>${count} threads</p><table><tr><th>Task</th><th>State</th></tr>
    ${names.map((name) => `<tr><td>${name}</td><td>running</td></tr>`).join('')}</table></main>`;
  const errorCount = async (countAgain, names) => {
    const base = await capture(monitor(70, names), BASE);
    const known = knowing(base);
    const noise = new Set(varyingSpots(base, await capture(monitor(countAgain, names), BASE), known));
    return errorsIn(differencesOf(base, await capture(monitor(70, names.slice(1)), HEAD), known, noise)).length;
  };
  const [alike, named] = [
    ['Request', 'Request', 'Mail', 'Index'],
    ['Backup', 'Request', 'Mail', 'Index'],
  ];
  expect([await errorCount(71, alike), await errorCount(70, alike), await errorCount(71, named)]).toEqual([0, 1, 1]);
});

describe('a figure that stands still in all the looks at one address', () => {
  /** Gives the errors of the first path. `htmlOf` gets the side, the path, and the number of earlier looks at both. */
  async function errorsOn(paths, htmlOf) {
    const looks = [];
    const look = (side, asked) =>
      Array.fromAsync(asked, async ({ probe: { path } }) => {
        const [appUrl, name] = [{ base: BASE, head: HEAD }[side], `${side} ${path[side]}`];
        const html = htmlOf(side, path[side], looks.filter((one) => one === name).length);
        looks.push(name);
        return { capture: await capture(`<!doctype html><main><h1>Server</h1>${html}</main>`, appUrl) };
      });
    const learned = { causes: new Causes(), known: new BaseContent() };
    const probes = paths.map((path) => probeOf({ section: 'main' }, path));
    const [trial] = await compareInTurns(probes, { beginTurn: async () => {}, look }, learned);
    return errorsIn(learned.causes.differencesIn(trial));
  }
  const varyingOn = (other) => (side, path, count) =>
    `<p>${side === 'head' ? 60 : 70 + (path === other ? count : 0)} threads</p>${path === other ? `<h2>${side}: ${count + side.length} open files</h2>` : ''}`;

  test('but varies before the tabs are closed gives no error', async () => {
    const htmlOf = (side, _, count) => `<p>${side === 'head' ? 58 : count === 0 ? 78 : 60} threads</p>`;
    expect(await errorsOn(['/monitor'], htmlOf)).toEqual([]);
  });

  test.each([
    ['/monitor?show=all', 0],
    ['/orders', 1],
  ])('and varies on %s gives %d errors', async (other, count) => {
    expect(await errorsOn(['/monitor', other], varyingOn(other))).toHaveLength(count);
  });
});

test('on a page whose own figures vary, those of items that move are noise, and others are compared', async () => {
  const monitor = (threads, tasks, limit = 80) =>
    `<main><h1>Server</h1><p>${threads} threads</p><h2>Limit: ${limit}</h2>${tasks.map((task) => `<h3>${task}</h3>`).join('')}</main>`;
  const tasks = ['Serve requests * 4', 'Write the log', 'Send mail', 'Build the index'];
  const errorCount = async (again, limit) => {
    const base = await capture(monitor(70, tasks), BASE);
    const known = knowing(base);
    const noise = new Set(varyingSpots(base, await capture(again, BASE), known));
    const head = await capture(monitor(70, tasks.with(0, 'Serve requests * 2'), limit), HEAD);
    return errorsIn(differencesOf(base, head, known, noise)).length;
  };
  const moved = [...tasks.slice(0, 2), ...tasks.slice(2).reverse()];
  expect(await errorCount(monitor(71, moved))).toBe(0);
  expect(await errorCount(monitor(71, moved), 90)).toBe(1);
  expect(await errorCount(monitor(71, tasks))).toBe(1);
  expect(await errorCount(monitor(70, moved))).toBe(1);
});

test('a reworded button that sends its own wording is no error', async () => {
  const pressed = async (label, appUrl) => ({
    ...(await capture(
      `<main><h1>Mailbox</h1><form><input type="submit" name="go" value="${label}"></form></main>`,
      appUrl,
    )),
    held: [
      { method: 'POST', url: `${appUrl}/edit`, contentType: 'application/x-www-form-urlencoded', body: `go=${label}` },
    ],
  });
  const differences = judge(await pressed('Add', BASE), await pressed('Create', HEAD));
  expect(summaryOf(differences)).toContain('warning: POST /edit sends "go" as "Create", and sent "Add"');
  expect(errorsIn(differences)).toEqual([]);
});

test('a field that is sent under its new name is a warning, but a hidden one is an error', async () => {
  const sent = async (type, name, appUrl) => ({
    ...(await capture(
      `<main><h1>Note</h1><form><label>Text <input type="${type}" name="${name}"></label></form></main>`,
      appUrl,
    )),
    held: [
      { method: 'POST', url: `${appUrl}/edit`, contentType: 'application/x-www-form-urlencoded', body: `${name}=Hi` },
    ],
  });
  const renamed = async (type) => summaryOf(judge(await sent(type, 'body', BASE), await sent(type, 'text', HEAD)));
  expect(await renamed('text')).toEqual(['warning: POST /edit no longer sends "body", with 1 similar change']);
  const replaced = judge(await sent('hidden', 'body', BASE), await sent('text', 'text', HEAD));
  expect(summaryOf(replaced)).toContain('error: POST /edit no longer sends "body"');
  expect(await renamed('hidden')).toContain('error: POST /edit no longer sends "body"');
});

const fault = (key) => ({ check: 'uncaughtErrors', kind: 'script', key, message: key });
const post = (body, contentType = 'application/x-www-form-urlencoded', path = '/pay') => ({
  held: [{ method: 'POST', url: `{app}${path}`, contentType, body }],
});
const get = (query) => ({ held: [{ method: 'GET', url: `{app}/list?${query}` }] });
const multipart = (boundary, value) =>
  post(
    `--${boundary}\r\nContent-Disposition: form-data; name="sum"\r\n\r\n${value}\r\n--${boundary}--\r\n`,
    `multipart/form-data; boundary=${boundary}`,
  );
const file = (contentType, text) => ({ file: { contentType, text } });
const csv = (...lines) => file('text/csv', lines.join('\r\n'));
const json = (value) => file('application/json', JSON.stringify(value));
const feed = (...titles) =>
  file(
    'application/rss+xml',
    `<rss><channel>${titles.map((title) => `<item><title>${title}</title></item>`).join('')}</channel></rss>`,
  );

test.each(
  [
    [{}, { status: 500 }, 'error: the page answers 500, and before it opened'],
    [{ status: 500 }, {}, 'warning: the page opens, and before it answered 500'],
    [{ status: 403 }, {}, 'error: the page opens, and before it answered 403'],
    [{ status: 404 }, {}, 'error: the page opens, and before it answered 404'],
    [{ asksToSignIn: true }, {}, 'error: the page opens, and before it asked for a sign-in'],
    [{}, { asksToSignIn: true }, 'error: the page asks for a sign-in, and before it opened'],
    [{ status: 500 }, { status: 500 }],
    [{ url: '{app}/home' }, { url: '{app}/people' }, 'error: the page ends on /people, and ended on /home'],
    [{ url: '{app}/home' }, { url: '{app}/home' }],
    [{}, { faults: [fault('TypeError: x')] }, 'error: there is a new fault: TypeError: x'],
    [{ faults: [fault('TypeError: x')] }, {}, 'warning: this fault is gone: TypeError: x'],
    [{ faults: [fault('{app}/a.js failed')] }, { faults: [fault('{app}/a.js failed')] }],
    [post('sum=5&csrf=a'), post('csrf=b&sum=5')],
    [post('sum=5'), post('sum=-5'), 'error: POST /pay sends "sum" as "-5", and sent "5"'],
    [post('sum=5'), post('sum=5&via=web'), 'warning: POST /pay also sends "via"'],
    [post('all={"a":1}'), post('all={"b":1,"a":1}'), expect.stringMatching(/^warning: POST \/pay sends "all"/)],
    [post('all={"a":1}'), post('all={"a":2}'), expect.stringMatching(/^error: POST \/pay sends "all"/)],
    [post('sum=5&to=2'), post('sum=5'), 'error: POST /pay no longer sends "to"'],
    [
      get('c=title&c=due'),
      get('c=title&c=author&c=due'),
      'warning: GET /list sends "c" as "title, author, due", and sent "title, due"',
    ],
    [get('c=title&c=due'), get('c=title'), 'error: GET /list sends "c" as "title", and sent "title, due"'],
    [post('id=1&id=2'), post('id=1&id=2&id=3'), 'error: POST /pay sends "id" as "1, 2, 3", and sent "1, 2"'],
    [csv('\uFEFF', 'Name;Total', 'Tea;5'), csv('Name;Total', 'Tea;5')],
    [post('sum=5'), {}, 'error: POST /pay is no longer sent'],
    [post('', '', '/pay/1'), post('', '', '/pay/2'), 'error: POST /pay/2 is sent in place of POST /pay/1'],
    [
      post('{"a":{"b":true}}', 'application/json'),
      post('{"a":{"b":false}}', 'application/json'),
      'error: POST /pay sends "a.b" as "false", and sent "true"',
    ],
    [multipart('one', 5), multipart('two', 5)],
    [multipart('one', 5), multipart('two', 6), 'error: POST /pay sends "sum" as "6", and sent "5"'],
    [{ dialogs: ['Sure?'] }, {}, 'error: the dialog "Sure?" no longer opens'],
    [{ dialogs: ['Sure?'] }, { dialogs: ['Really?'] }, 'warning: a dialog says "Really?", and said "Sure?"'],
    [
      csv('Name,Total', '"Tea, green",5', 'Milk,2'),
      csv('Name,Total', '"Tea, green",4', 'Milk,1'),
      'error: every total is lower (Tea, green: 5 → 4)',
    ],
    [csv('Name,Total', 'Tea,5', 'Milk,2'), csv('Name,Total', 'Tea,5'), 'error: 1 row is gone ("Milk")'],
    [csv('Name', 'Tea'), csv('Name,Total', 'Tea,5'), 'warning: the column "Total" is new'],
    [json({ count: 2 }), json({ count: 3 }), 'error: "count" is higher (2 → 3)'],
    [json({ a: 1, b: 'x' }), json({ b: 'x', a: 1 }), 'warning: the text "1" has moved'],
    [feed('Tea', 'Milk'), feed('Milk', 'Tea'), 'error: the rows are in reverse order (row 1 is "Milk", and was "Tea")'],
    [csv('Name'), json([]), 'error: the answer is application/json, and was text/csv'],
  ].map(([before, after, ...expected]) => [before, after, expected]),
)('answers: %j and %j', (before, after, expected) => {
  const at = (appUrl, more) => answer(appUrl, JSON.parse(JSON.stringify(more).replaceAll('{app}', appUrl)));
  expect(summaryOf(judge(at(BASE, before), at(HEAD, after)))).toEqual(expected);
});
