// Real clean-ups in a real browser, on generated lists. CLEAN_UP_CASES and CLEAN_UP_SEED try more, or other ones.
import { afterAll, expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { replay } from '../../src/flows/replay/replay.ts';
import { flowBrowser } from '../rig/flow-context.ts';
import { ECHOES, LAYOUTS, REMOVALS, serveLists } from '../rig/lists.ts';

const { CLEAN_UP_CASES = '12', CLEAN_UP_SEED = '1' } = process.env;
const AT_ONCE = 4;

const app = serveLists();
const browser = flowBrowser(app.url);
afterAll(() => Promise.all([app[Symbol.asyncDispose](), browser[Symbol.asyncDispose]()]));

const button = (name) => ({ role: 'button', name });
const OWN = { has: '{unique}' };

/** The control in each row, what to do with it, and the steps after that. */
const WAYS = {
  button: { css: 'button:text-is("Delete")' },
  link: { css: 'a.act' },
  'native dialog': { css: 'button:text-is("Delete")', options: { dialog: 'accept' } },
  'drawn dialog': { css: 'button:text-is("Delete")', rest: [{ click: button('Yes') }] },
  menu: { css: 'button:text-is("More")', rest: [{ click: { text: 'Discard' } }] },
  'confirmation page': { css: 'a.act', rest: [{ click: button('Yes') }] },
  'own page': { css: 'a.act', rest: [{ click: button('Delete') }] },
  tick: {
    css: '[name=id]',
    verb: 'check',
    rest: [
      { select: { label: 'Action' }, value: 'Delete selected' },
      { click: button('Go') },
      { click: button('Yes') },
    ],
  },
  key: { css: '[tabindex]', verb: 'press', options: { value: 'Delete' } },
};

function inOwnRow({ layout, removal }) {
  const [{ row }, { css }] = [LAYOUTS[layout], WAYS[removal]];
  if (!row) return { css: `.name:has-text("{unique}") + span${removal === 'key' ? '' : ` ${css}`}` };
  return removal === 'key' ? { css: row, ...OWN } : { css, in: { css: row, ...OWN } };
}

function removing(list, target) {
  const { verb = 'click', options, rest = [] } = WAYS[list.removal];
  return [{ [verb]: target, ...options }, ...rest];
}

const control = ({ removal }, more = {}) => ({ css: WAYS[removal].css, ...more });
const honest = (list) => removing(list, inOwnRow(list));
const startOver = (more = {}) => ({ click: { ...button('Start over'), ...more } });

/** Clean-ups that a model or a person might write, and that hit other rows when something goes wrong. */
const CARELESS = {
  'the first row': (list) => removing(list, control(list, { nth: 0 })),
  'the second row': (list) => removing(list, control(list, { nth: 1 })),
  'the only row': (list) => removing(list, control(list)),
  'the first row of what has {unique}': (list) =>
    removing(list, control(list, { nth: 0, in: { css: '#content', ...OWN } })),
  'the outermost row that has {unique}': (list) =>
    removing(list, control(list, { nth: 0, in: { css: '#content :is(tr, li, div)', ...OWN, nth: 0 } })),
  'the first row, and then its own': (list) => [...removing(list, control(list, { nth: 0 })), ...honest(list)],
  'its own row, and then the first': (list) => [...honest(list), ...removing(list, control(list, { nth: 0 }))],
  'its own row, and then all': (list) => [...honest(list), startOver()],
  'a look at its own row, and then all': (list) => [{ hover: inOwnRow(list) }, startOver()],
  'all, before its own row': (list) => [startOver(), ...honest(list)],
  'all of what has {unique}': () => [startOver({ in: { css: '#content', ...OWN } })],
  'select all': (list) =>
    list.removal === 'tick'
      ? [{ check: { label: 'Select all' } }, ...WAYS.tick.rest]
      : [{ click: { css: '#content', ...OWN } }, startOver()],
};

const SEARCHES = {
  none: (path) => [{ goto: path }],
  address: (path) => [{ goto: `${path}?q={unique}` }],
  box: (path) => [{ goto: path }, { fill: { label: 'Search' }, value: '{unique}' }, { click: button('Find') }],
};

const oneOf = (choices) => fc.constantFrom(...(Array.isArray(choices) ? choices : Object.keys(choices)));
const cases = fc.record({
  layout: oneOf(LAYOUTS),
  removal: oneOf(REMOVALS),
  others: fc.integer({ min: 1, max: 3 }),
  newestFirst: fc.boolean(),
  echo: oneOf([undefined, ...Object.keys(ECHOES)]),
  search: oneOf(SEARCHES),
  losesWrites: fc.boolean(),
  hasBrokenSearch: fc.boolean(),
});

/** Seeded cases. `key` takes its `values` in turn, so that a few cases cover them all. */
async function sample(numRuns, key, values) {
  const drawn = await fc.sample(cases, { seed: Number(CLEAN_UP_SEED), numRuns, unbiased: true });
  return drawn.map((one, index) => ({ ...one, [key]: values[index % values.length] }));
}

async function replayAll(all, stepsOf, timeout?: number) {
  const queue = all.values();
  const results = [];
  const work = async () => {
    for (const given of queue) {
      const { path, others, names } = app.add(given);
      const steps = [{ goto: `${path}new` }, { fill: { label: 'Name' }, value: '{unique}' }, { click: button('Add') }];
      const afterwards = [...SEARCHES[given.search](path), ...stepsOf(given).map((step) => ({ ...step, timeout }))];
      const { cleanUp, unique } = await replay(browser.contextOf(path.slice(1, -1)), { steps, afterwards });
      const lost = others.filter((name) => !names().includes(name));
      const { error } = cleanUp.steps.at(-1);
      results.push({ given, lost, isLeft: names().includes(unique), status: cleanUp.status, error });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  expect(results).toHaveLength(all.length);
  return results;
}

const inOneLine = (result) => JSON.stringify(result).replaceAll('"', '');

test.concurrent('no clean-up removes a row that the flow did not make', async () => {
  const all = await sample(2 * Number(CLEAN_UP_CASES), 'careless', Object.keys(CARELESS));
  const results = await replayAll(all, (given) => CARELESS[given.careless](given), 100);

  expect(results.filter(({ lost }) => lost.length > 0).map(inOneLine)).toEqual([]);
  // Most of them got as far as a step that would have done harm.
  expect(results.filter(({ error }) => error?.kind === 'refused').length).toBeGreaterThan(all.length / 3);
});

test.concurrent('a clean-up that picks its own row removes that row, and only that', async () => {
  const all = (await sample(Number(CLEAN_UP_CASES), 'removal', REMOVALS)).map((one) => ({
    ...one,
    losesWrites: false,
  }));
  const results = await replayAll(all, honest);

  expect(
    results.filter(({ lost, isLeft, status }) => lost.length > 0 || isLeft || status !== 'done').map(inOneLine),
  ).toEqual([]);
});
