// What a clean-up waits for, refuses and reports, in one browser. `clean-up-property.test.ts` varies the lists.
import { afterAll, expect, test } from 'bun:test';
import { prove } from '../../src/flows/proof/prove.ts';
import { cleanUpLeftovers, replay } from '../../src/flows/replay/replay.ts';
import { flowBrowser } from '../rig/flow-context.ts';
import { serveLists } from '../rig/lists.ts';

const app = serveLists();
const browser = flowBrowser(app.url);
afterAll(() => Promise.all([app[Symbol.asyncDispose](), browser[Symbol.asyncDispose]()]));

const button = (name, more = {}) => ({ role: 'button', name, ...more });
const OWN_ROW = { role: 'row', has: '{unique}' };
const DELETE = { click: button('Delete', { in: OWN_ROW }) };
const OTHERS = ['Acme', 'Globex'];

/** A flow that adds a record to a new table, which it does not open before its clean-up. */
function flowOn(options, ...cleanUp) {
  const list = app.add({ layout: 'table', removal: 'button', others: 2, ...options });
  const { path } = list;
  const steps = [{ goto: `${path}new` }, { fill: { label: 'Name' }, value: '{unique}' }, { click: button('Add') }];
  const recording = { steps, afterwards: [{ goto: path }, ...cleanUp] };
  return { ...list, recording, context: browser.contextOf(path.slice(1, -1)) };
}

async function proofOf({ context, path, recording }, ...moreSteps) {
  const readBack = [{ goto: path }, ...moreSteps, { expect: 'visible', target: OWN_ROW, timeout: 300 }];
  return prove(context, { ...recording, steps: [...recording.steps, ...readBack] });
}

test.concurrent('it waits for a list that is drawn late', async () => {
  const { context, recording, names } = flowOn({ delay: 1500 }, DELETE);
  expect([(await replay(context, recording)).cleanUp.status, names()]).toEqual(['done', OTHERS]);
});

test.concurrent('it notices that Delete did nothing, and a later clean-up removes the row from a late list', async () => {
  const { context, recording, names, options } = flowOn({ ignoresDeletes: true }, DELETE);
  const { cleanUp, unique } = await replay(context, recording);
  expect([cleanUp.status, context.store.leftoversIn(app.url)]).toEqual(['left', [unique]]);

  Object.assign(options, { ignoresDeletes: false, delay: 1500 });
  expect([await cleanUpLeftovers(context, recording), names()]).toEqual([[], OTHERS]);
});

test.concurrent('a list that fails when it is opened again shows neither that the row has gone, nor that others have', async () => {
  const { context, recording } = flowOn({ ignoresDeletes: true, failsFromLoad: 3 }, DELETE);
  const { cleanUp, unique } = await replay(context, recording);
  expect([cleanUp.status, cleanUp.lostRows, context.store.leftoversIn(app.url)]).toEqual([
    'unconfirmed',
    undefined,
    [unique],
  ]);
});

test.concurrent('a leftover is not forgotten when its list fails to load, and so shows no row', async () => {
  const { context, recording } = flowOn({ failsFromLoad: 1 }, { ...DELETE, timeout: 100 });
  context.store.addLeftover('bcdfghjk', app.url);
  expect(await cleanUpLeftovers(context, recording)).toEqual(['bcdfghjk']);
});

test.concurrent('it says so if it cannot find what a flow that passed has made', async () => {
  const { context, recording } = flowOn({}, { goto: '/l0/new' }, { ...DELETE, timeout: 100 });
  const { cleanUp, unique } = await replay(context, recording);
  expect([cleanUp.status, context.store.leftoversIn(app.url)]).toEqual(['not-found', [unique]]);
});

test.concurrent.each([
  [
    'a button in the table that has {unique}',
    {},
    [{ click: button('Delete', { nth: 0, in: { css: 'tbody', has: '{unique}' } }) }],
    'in a row that does not have {unique}',
  ],
  [
    'a button for all rows, after its row is ticked',
    { removal: 'tick' },
    [{ check: { role: 'checkbox', in: OWN_ROW } }, { click: button('Start over') }],
    "not in the element's row or dialog",
  ],
  [
    'a bulk action, with other rows ticked',
    { removal: 'tick' },
    [{ check: { label: 'Select all' } }, { click: button('Go') }, DELETE],
    'are ticked or selected',
  ],
  [
    'a write on the way to its row',
    {},
    [{ click: button('Start over') }, DELETE],
    "not in the element's row or dialog",
  ],
  [
    "the page of another row's link",
    { removal: 'own page' },
    [{ click: { role: 'link', name: 'Open', nth: 0 } }, { click: button('Delete') }, DELETE],
    "not in the element's row or dialog",
  ],
  ['an address that deletes', {}, [{ goto: '/l0/remove?id=1' }, DELETE], 'looks like an action'],
])('it refuses %s', async (_, options, cleanUp, words) => {
  const { context, recording, names } = flowOn(options, ...cleanUp);
  const done = await replay(context, recording);
  expect(done.cleanUp.steps.at(-1).error.message).toContain(words);
  expect(names()).toEqual([...OTHERS, done.unique]);
});

test.concurrent.each([
  ['leaves its row', { removal: 'drawn dialog' }, /still there. A step may be missing/],
  [
    'takes another row with it, even one that differs from the rest only by a number',
    { otherNames: ['Order 1', 'Order 2'], alsoDeletes: 'Order 2' },
    /also removed rows that the flow did not create: "Order 2 York/,
  ],
])('the proof refuses a clean-up that %s', async (_, options, words) => {
  expect((await proofOf(flowOn(options, DELETE))).reasons).toMatchObject([{ message: expect.stringMatching(words) }]);
});

test.concurrent("with its write lost, a trial of the proof does not play a flow's step in another row", async () => {
  const flow = flowOn({ newestFirst: true, removal: 'link' }, { click: { css: 'a', in: OWN_ROW } });
  const { steps } = flow.recording;
  // The link deletes by a plain GET, which cannot be faked.
  const removeNewest = { click: { css: 'a.act', nth: 0 } };
  const again = steps.map((step) => ({ ...step }));
  flow.recording.steps = [
    ...steps,
    { expect: 'text', value: 'Thank you' },
    { goto: flow.path },
    removeNewest,
    ...again,
  ];

  await proofOf(flow);
  expect(flow.names()).toEqual(expect.arrayContaining(OTHERS));
});

test.concurrent.each([
  ['is missing', { losesWrites: true }, DELETE, 'nothing'],
  ['cannot be removed', {}, { click: button('Remove', { in: OWN_ROW }) }, 'failed'],
])('it removes a second record though the first %s', async (_, options, step, status) => {
  const [first, second] = [flowOn(options, { ...step, timeout: 300 }), flowOn({}, DELETE)];
  const [steps, afterwards] = ['steps', 'afterwards'].map((key) => [...first.recording[key], ...second.recording[key]]);
  const { cleanUp } = await replay(first.context, { steps, afterwards });
  expect([cleanUp.status, second.names()]).toEqual([status, OTHERS]);
});

test.concurrent('with answerOnly, the clean-up still waits for a record that another write has stored', async () => {
  const { context, recording, names } = flowOn({ delay: 2500 }, DELETE);
  const { cleanUp } = await replay(context, { ...recording, answerOnly: 'A taken name is refused.' });
  expect([cleanUp.status, names()]).toEqual(['done', OTHERS]);
});

test.concurrent('answerOnly does not excuse a clean-up that misses a record that the flow has stored', async () => {
  const flow = flowOn({}, { goto: '/l0/new' }, { ...DELETE, timeout: 100 });
  const { reasons } = await proofOf({ ...flow, recording: { ...flow.recording, answerOnly: 'It is refused.' } });
  expect(reasons).toMatchObject([{ key: 'clean-up-idle' }]);
});
