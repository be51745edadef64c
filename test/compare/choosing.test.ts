// Which rows are clicked, which words are searched for, and which requests an input may send.
import { expect, test } from 'bun:test';
import { linksToFollow } from '../../src/compare/choosing/links.ts';
import { Quotas } from '../../src/compare/choosing/quota.ts';
import { searchWords, showsData } from '../../src/compare/choosing/search-words.ts';
import { mostVaried } from '../../src/compare/choosing/varied-rows.ts';
import { matchControl } from '../../src/compare/looking/find-element.ts';
import { readsOf } from '../../src/compare/looking/safe-reads.ts';

test('the rows to click cover each state and small count', () => {
  const rows = [
    ['Ann', 'paid', '0', '$10.00'],
    ['Bob', 'paid', '0', '$25.50'],
    ['Cyd', 'paid', '0', '$31.00'],
    ['Dee', 'paid', '1', '$12.00'],
    ['Eve', 'paid', '0', '$99.00'],
    ['Fay', 'open', '0', '$47.00'],
  ].map((parts) => ({ row: { parts, size: 4 } }));
  const quota = new Quotas().of({}, '');
  const namesOf = (list) => [...mostVaried(list, quota)].map(({ row }) => row.parts[0]);
  expect(namesOf(rows).sort()).toEqual(['Ann', 'Dee', 'Fay']);
  // Another list of the same template adds only what is new.
  expect(namesOf([...rows, { row: { parts: ['Gus', 'paid', '2', '$5.00'], size: 4 } }])).toEqual(['Gus']);
});

test.each([
  [['415-555-0132', '206-555-0114'], '206-555-0114'],
  [['(415) 555-0132', '(206) 555-0114'], '(206) 555-0114'],
  [['+49 30 901820', '+49 89 233001'], '+49 89 233001'],
  [['415.555.0132', '206.555.0114'], '206.555.0114'],
  [['ann.lee@example.test', 'bob+x@example.test'], 'bob+x@example.test'],
  [['INV-2041', 'INV-2042'], 'INV-2042'],
])('a column with %p is searched for %p, and a date is not', (cells, value) => {
  const rows = cells.map((cell, index) => [['Alvarez', 'Brandt'][index], cell, `2024-0${index + 1}-1${index}`]);
  const words = searchWords({ lists: [{ isTable: true, rowCount: 2, rows }], lines: [], content: {} }, false);
  expect(words).toContain(value);
  expect(words).toContain('Alvarez');
  expect(words.filter((word) => /^(2024.*|0[12]|1[01])$/.test(word))).toEqual([]);
});

test.each([
  ['row', 'http://app.test/api/orders/7', true],
  ['row', 'http://app.test/api/orders/7/comments', true],
  ['row', 'http://api.test/orders/7', true],
  ['row', 'http://app.test/api/orders/7/ship', false],
  ['row', 'http://other.test/orders/7', false],
  ['slider', 'http://app.test/api/orders?amountMin=0&amountMax=500', true],
  ['slider', 'http://app.test/api/volume?to=5', false],
  ['option', 'http://app.test/api/orders?state=open', true],
  ['option', 'http://app.test/api/orders?lang=de', false],
  ['checkbox', 'http://app.test/api/orders?id=7&paid=true', false],
])('may a %s ask for %s? %p', (kind, url, isSafe) => {
  const load = { urls: ['http://app.test/api/orders', 'http://api.test/me'], writes: [] };
  const { onlyShows, isSafeRead } = readsOf({ kind, name: '' }, load, 'http://app.test');
  expect([onlyShows, isSafeRead({ url, type: 'fetch' })]).toEqual([false, isSafe]);
});

test('a date in one line of a page with no list leaves its other lines to search for', () => {
  const lines = ['Connect a headset', 'Hardware · March 2, 2026', 'Share a mailbox'].map((text) => ({
    text,
    regions: [],
  }));
  const page = { lists: [], lines, content: { groups: [], items: [] } };
  expect(searchWords(page, true)).toEqual(expect.arrayContaining(['headset', 'mailbox']));
});

test('a menu gives no words to search for, and prose does', () => {
  const menu = { isTable: false, rowCount: 3, rows: [['Home'], ['My projects'], ['Help']] };
  const pageWith = (...texts) => ({
    lists: [menu],
    lines: ['Home', 'My projects', 'Help', ...texts].map((text) => ({ text, regions: [] })),
    content: { groups: [], items: [] },
  });
  const prose = pageWith(
    'The printer on the third floor jams whenever it gets thick paper',
    'It began on the day that the new trays came from the supplier',
  );
  expect([showsData(pageWith()), showsData(prose)]).toEqual([false, true]);
  expect(searchWords(prose, true)).toContain('printer');
  expect(searchWords(prose, true)).not.toContain('projects');
});

test("a pager's button is found by its number where the head has one more control", () => {
  const [one, two, sort] = ['1', '2', 'Due'].map((name) => ({ kind: 'button', name, hints: '', mark: '' }));
  expect(matchControl({ ...two, index: 1, count: 2 }, [sort, one, two]).name).toBe('2');
});

test('of two buttons with one name, the one with the same address is found where they have changed places', () => {
  const [first, second] = ['/a.csv', '/b.csv'].map((hints) => ({ kind: 'button', name: 'Export', hints, mark: '' }));
  expect(matchControl({ ...first, index: 0, count: 2 }, [second, first]).hints).toBe('/a.csv');
});

test('one search is for the end of a word, in capitals', () => {
  const lists = [
    {
      isTable: true,
      rowCount: 2,
      rows: [
        ['Alvarez', 'open'],
        ['Brandt', 'open'],
      ],
    },
  ];
  expect(searchWords({ lists, lines: [], content: {} }, false).at(-1)).toBe('LVAREZ');
});

test.each([
  ['/tasks?show_done=1', {}, true],
  ['/tasks/7/reboot?show_log=1', { twin: '/tasks/8/reboot' }, false],
  ['/tasks?lang=de', {}, false],
  ['/tasks/7/notify', { twin: '/tasks/8/notify' }, false],
  ['/tasks/7/delete', {}, false],
  ['/tasks/7/look', { sendsOtherMethod: true }, false],
])('the link to %s %p is never followed without a reset, and with one: %p', (path, structure, isFollowed) => {
  const links = [{ href: `http://app.test${path}`, text: 'Here', page: '/tasks', ...structure }];
  expect(linksToFollow(links, '/tasks', 'http://app.test', {})).toEqual([]);
  expect(linksToFollow(links, '/tasks', 'http://app.test', { isReset: true })).toMatchObject(
    isFollowed ? [{ path, mayWrite: true }] : [],
  );
});

test('the link of a row is followed for many rows, also if the row begins with other text', () => {
  const links = [1, 2, 3, 4, 5, 6].map((id) => ({
    href: `http://app.test/tasks/${id}`,
    text: `Task ${id}`,
    rowLink: `/tasks/${id}`,
  }));
  expect(linksToFollow(links, '/tasks', 'http://app.test', { areCheap: true })).toHaveLength(6);
});
