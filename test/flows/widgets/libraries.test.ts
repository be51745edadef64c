// Real libraries from npm. `bun run bench widgets` tries more of them.
import { afterAll, expect, test } from 'bun:test';
import { join } from 'node:path';
import { replay } from '../../../src/flows/replay/replay.ts';
import { stopTrace } from '../../../src/flows/replay/trace.ts';
import { fills, selects, selectsAll } from '../../rig/widgets/steps.ts';
import { type WidgetCase, widgetApp } from '../../rig/widgets/widget-app.ts';

const app = widgetApp(join(import.meta.dir, '../../rig/widgets/pages'));
afterAll(() => app[Symbol.asyncDispose]());

const CODE = 'if (a) {\n\n  b("c");\n}';
const dragCard = (column, more = '') => `{ drag: { text: Write docs }, to: { role: region, name: ${column} }${more} }`;

const CASES: Record<string, WidgetCase> = {
  'AutoNumeric and IMask take what is filled in': [
    'masks',
    [...fills('{ label: Price }', '1234.5', '$1,234.5'), ...fills('{ label: Phone }', '5551234567', '(555) 123-4567')],
    { price: '1234.5', phone: '5551234567' },
  ],
  'AutoNumeric is emptied': ['masks', ['{ fill: { label: Price }, value: "" }'], { price: '' }],
  'CodeMirror has all of its text replaced': [
    'codemirror',
    fills('{ role: textbox, in: { css: "#root" } }', CODE),
    { text: CODE },
  ],
  'a card of dnd-kit lifts after a hold': ['dnd-kit', [dragCard('Done')], { place: 'Done' }],
  'a flow may test a refused drop': [
    'dnd-kit',
    [dragCard('Locked'), '{ expect: text, target: { role: region, name: Todo }, value: Write docs }'],
    { place: 'Todo' },
  ],
  'SortableJS sorts in each of its modes': [
    'sortable',
    [
      '{ drag: { text: native a }, to: { text: native c } }',
      '{ drag: { text: held c }, to: { text: held a } }',
      '{ drag: { text: drawn a }, to: { text: drawn b } }',
    ],
    { native: 'bca', held: 'cab', drawn: 'bac' },
  ],
  'react-select is chosen from, and read': [
    'react-select',
    [
      ...selects('{ label: Fruit }', 'Pear'),
      ...selectsAll('{ label: Basket }', ['Plum', 'Apple']),
      '{ select: { label: Fixed }, value: Plum }',
      '{ select: { label: Remote }, value: Pear }',
    ],
    { fruit: 'pear', basket: 'plum,apple', fixed: 'plum', remote: 'pear' },
  ],
};

test.each(Object.entries(CASES))('%s', async (_, [page, steps, state]) => {
  expect(await app.play(page, steps)).toMatchObject(state);
});

test.each([
  ['dnd-kit', dragCard('Locked', ', timeout: 200'), 'ran, but nothing moved'],
  ['react-select', '{ select: { label: Stuck }, value: Plum, timeout: 200 }', 'was not chosen, and it shows "Apple"'],
  ['react-select', '{ select: { label: Wrong }, value: Plum, timeout: 200 }', 'was not chosen, and it shows "Pear"'],
])('%s: %s fails', async (page, step, words) => {
  expect(await app.play(page, [step])).toContain(words);
});

test('there is no trace of a secret that was typed key by key', async () => {
  const context = app.browser.contextOf('secret');
  context.sessions.redactor.add('73910482');
  let trace: unknown;
  const onEnd = async (_, player) => {
    trace = await stopTrace(player, []);
  };
  await replay(context, app.recordingOf('masks', ['{ fill: { label: Price }, value: "73910482" }']), {
    observer: { onEnd },
  });
  expect(trace).toContain('typed key by key');
});
