import { expect, test } from 'bun:test';
import { awaitsData } from '../../src/checks/hanging-requests.ts';

const line = (text, ...regions) => ({ text, regions });
const rowsIn = (...within) => ({ regions: [], within });
const ARTICLE = line('Our shop has sold tea since 1987. '.repeat(4));

test.each([
  ['a heading and a menu', { lines: [line('Orders', 'heading'), line(ARTICLE.text, 'layout')] }, false, true],
  ['a short introduction', { lines: [line('Your orders:')] }, false, true],
  ['an empty table beside other data', { lines: [ARTICLE], tables: [{ id: 1 }], lists: [rowsIn()] }, true, true],
  ['a table with rows', { tables: [{ id: 1 }], lists: [rowsIn(1)] }, false, false],
  ['a text of its own', { lines: [ARTICLE] }, false, false],
  ['little text, and data from another request', { lines: [line('No messages')] }, true, false],
])('a page with %s', (_, parts, hasReceivedData, isWaiting) => {
  expect(awaitsData({ lines: [], tables: [], lists: [], ...parts }, hasReceivedData)).toBe(isWaiting);
});
