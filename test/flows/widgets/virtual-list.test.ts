import { afterAll, beforeEach, expect, test } from 'bun:test';
import { join } from 'node:path';
import { parseRecording } from '../../../src/flows/files/recording-file.ts';
import { failedStep, replay } from '../../../src/flows/replay/replay.ts';
import { numbered } from '../../rig/app.ts';
import { widgetApp } from '../../rig/widgets/widget-app.ts';

const SEED = numbered(200, 'Order ');
let rows: string[];
beforeEach(() => {
  rows = [...SEED];
});
const app = widgetApp(join(import.meta.dir, '../../rig/widgets/pages'), {
  async '/rows'(request) {
    const name = await request.text();
    if (request.method === 'POST') rows.splice(150, 0, name);
    if (request.method === 'DELETE') rows = rows.filter((row) => row !== name);
    return Response.json(rows);
  },
});
afterAll(() => app[Symbol.asyncDispose]());

const ROWS = '{ role: listitem }';
const row = (has) => `{ role: listitem, has: "${has}" }`;
const deletes = (has) => `{ click: { role: button, name: Delete, in: ${row(has)} } }`;
const errorOf = async (...steps) => {
  const result = await app.play(
    'virtual',
    steps.map((step) => step.replace('{ expect', '{ timeout: 0, expect')),
  );
  return typeof result === 'string' ? result : undefined;
};

test('a new row far down is seen, and the clean-up removes it', async () => {
  const recording = parseRecording(`steps:
  - goto: /virtual
  - { fill: { label: Name }, value: "{unique}" }
  - { press: { label: Name }, value: Enter }
  - { expect: visible, target: ${row('{unique}')} }
afterwards:
  - goto: /virtual
  - ${deletes('{unique}')}`);
  const { steps, cleanUp } = await replay(app.browser.contextOf('list'), recording);
  expect(failedStep(steps)).toBeUndefined();
  expect(cleanUp).toMatchObject({ status: 'done', lostRows: [] });
  expect(rows).toEqual(SEED);
});

test('expectations and actions reach every row', async () => {
  const error = await errorOf(
    '{ expect: text, value: Order 200 }',
    `{ expect: count, target: ${ROWS}, value: 200 }`,
    `{ expect: order, target: ${ROWS}, value: [Order 2, Order 100, Order 199] }`,
    deletes('Order 60'),
    `{ expect: absent, target: ${row('Order 60')} }`,
  );
  expect(error).toBeUndefined();
});

test.each([
  [[`{ expect: absent, target: ${row('Order 120')} }`], 'there is one in a scrolled list'],
  [['{ expect: count, target: { text: Delete }, value: 21 }'], 'the whole list has 200'],
  [
    [
      `{ remember: all, target: ${ROWS} }`,
      deletes('Order 200'),
      'reload',
      `{ expect: unchanged, of: all, target: ${ROWS} }`,
    ],
    '"Order 200 Delete" is gone',
  ],
  [
    ['{ remember: all, target: { testId: list } }', '{ expect: unchanged, of: all, target: { testId: list } }'],
    'Use the rows as the target',
  ],
])('%p does not pass on the drawn rows alone', async (steps, words) => {
  expect(await errorOf(...steps)).toContain(words);
});
