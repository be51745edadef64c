import { expect, test } from 'bun:test';
import { fingerprintOf, varyingPlaces, wordsIn } from '../../src/compare/looking/markup.ts';

const page = ({ port = 1, token = 'a1'.repeat(16), nonce = 'x7', total = '12.00', path = 'invoices' } = {}) =>
  wordsIn(
    `<a href="http://localhost:${port}/accounts/2/${path}/overdue/reminders">Home</a><input name="token" value="${token}">
    <script nonce="${nonce}"></script><td>${total}</td>`,
    `http://localhost:${port}`,
  );
const varying = varyingPlaces(page(), page({ nonce: 'y8' }));

test.each([
  [{ port: 2 }, true],
  [{ token: 'b2'.repeat(16) }, true],
  [{ nonce: 'z9' }, true],
  [{ total: '12.01' }, false],
  [{ total: '12,00' }, false],
  [{ path: 'payments' }, false],
])('HTML with %j is the same: %p', (change, isSame) => {
  expect(fingerprintOf(page(change), varying) === fingerprintOf(page(), varying)).toBe(isSame);
});

test('HTML that varies in more than single words cannot be compared', () => {
  expect(varyingPlaces(page(), page({ total: 'not yet known' }))).toBeUndefined();
});

test('HTML cannot be compared if a cell that varies cannot be told from one that does not', () => {
  const row = (age) =>
    wordsIn(`<tr>${[1, 2, 3, 120, age].map((cell) => `<td>${cell}</td>`).join('')}</tr>`, 'http://a');
  expect(varyingPlaces(row(4), row(5))).toBeUndefined();
});
