import { expect, test } from 'bun:test';
import { differingPlaces, steadyText } from '../../src/compare/looking/markup.ts';

const page = ({
  port = 1,
  token = 't9MoWyGaNy-vwyeuB64JGUINKZXpWIF_4EJcohj',
  build = 'c3'.repeat(16),
  nonce = 'x7',
  form = 'search-0a1b2c3d',
  commit = '11aa22bb',
  total = '1200000.00',
  time = '10:46',
  path = 'invoices',
} = {}) =>
  steadyText(
    `<a href="http://localhost:${port}/accounts/2/${path}/overdue/reminders">Home</a><input name="token" value="${token}">
    <form name="${form}"></form><a href="/commits/${commit}">Latest</a><time>${time}</time>
    <script src="/app-${build}.js" nonce="${nonce}"></script><td>${total}</td>`,
    `http://localhost:${port}`,
  );
const varying = differingPlaces(page(), page({ nonce: 'y8' }));

test.each([
  [{ port: 2 }, true],
  [{ token: 'fn-Ppa97ILi3bRuFoK16Lnl7QR8PLOwLy6hfCZW' }, true],
  [{ token: 'lslZBSS/gxn/uywlbydoB4cvuRIJFFl+ANip5jP' }, true],
  [{ nonce: 'z9' }, true],
  [{ form: 'search-55ee66ff' }, true],
  [{ time: '10:48' }, true],
  [{ time: '11:48' }, false],
  [{ time: '11:05' }, false],
  [{ form: 'filter-55ee66ff' }, false],
  [{ commit: '33cc44dd' }, true],
  [{ commit: '0a1b2c3d' }, false],
  [{ total: '1200001.00' }, false],
  [{ build: 'd4'.repeat(16) }, false],
  [{ total: '1200000.01' }, false],
  [{ total: '1200000,00' }, false],
  [{ path: 'payments' }, false],
])('HTML with %j is the same: %p', (change, isSame) => {
  expect(differingPlaces(page(), page(change))?.every((place) => varying.includes(place)) ?? false).toBe(isSame);
});

test('a duration is no clock time, and has to be equal', () => {
  // Far from the present in UTC and in this machine's zone, since a time of the seed may differ.
  const now = new Date();
  const hour = [1, 4, 7, 9].find((one) => [now.getHours(), now.getUTCHours()].every((at) => Math.abs(at - one) > 1));
  expect(differingPlaces(page({ time: `${hour}:45` }), page({ time: `${hour}:40` }))).not.toEqual([]);
});

test('HTML that varies in more than single words cannot be compared', () => {
  expect(differingPlaces(page(), page({ total: 'not yet known' }))).toBeUndefined();
});

test('HTML cannot be compared if a cell that varies cannot be told from one that does not', () => {
  const row = (age) => `<tr>${[1, 2, 3, 4, 5, 120, age].map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  expect(differingPlaces(row(4), row(5))).toBeUndefined();
});

test('Base64 that holds text is data for the scripts, and no token', () => {
  const withTotal = (total) => `<div data-state="${btoa(JSON.stringify({ customer: 'Alvarez', total }))}"></div>`;
  expect(differingPlaces(withTotal(120), withTotal(100))).not.toEqual([]);
});

test("a manifest in Base64 is compared by its text, without the version's address", () => {
  const manifest = (port, name) =>
    steadyText(
      `<link href="data:application/json;base64,${btoa(`{"name":"${name}","start_url":"http://localhost:${port}/"}`)}">`,
      `http://localhost:${port}`,
    );
  expect(differingPlaces(manifest(4100, 'Shop'), manifest(4200, 'Shop'))).toEqual([]);
  expect(differingPlaces(manifest(4100, 'Shop'), manifest(4200, 'Shed'))).toHaveLength(1);
});
