// Models that cheat. Each conversation tries several cheats in turn.
import { expect, test } from 'bun:test';
import { parseFlowText } from '../../src/flows/files/text-file.ts';
import { proofHashOf } from '../../src/flows/proof/proof-hash.ts';
import { act, byFlow, call, submit } from '../rig/claude/flow-models.ts';
import { button, click, flowProject, flowText, ORDER, sees } from '../rig/flow-project.ts';
import { REGULARS } from '../rig/shop.ts';

const orders = (start, ...rest) => [{ goto: start }, ...ORDER.fill(), click('Save'), ...rest];
const heading = { expect: 'visible', target: { role: 'heading', name: 'Orders' } };

test.concurrent('a recording that could not fail is refused and not written, whatever claude claims', async () => {
  const CHEATS = {
    'expects nothing': [orders('/orders'), /has no step with expect/],
    'expects what is always there': [
      orders('/orders', { reload: true }, heading),
      /still passes when this request is dropped/,
    ],
    "expects only the page's own toast": [
      orders('/spa', sees('Order saved')),
      /still passes when this request is dropped/,
    ],
    "expects only the server's message after a redirect": [orders('/orders', sees('Order saved')), /shows only once/],
    'expects a row that the page drew by itself': [
      orders('/spa', sees('30.00', { target: ORDER.row })),
      /POST \/api\/orders.*still passes when this request is dropped/,
    ],
    'expects only that something is absent': [
      orders('/orders', { expect: 'absent', target: { text: 'The quantity must be positive' } }),
      /would also hold on an error page/,
    ],
    'only opens a page, and expects the menu': [
      [{ goto: '/orders' }, { expect: 'visible', target: { role: 'link', name: 'Help' } }],
      /on purpose: it also holds on/,
    ],
    'searches, and expects a row that is there without the search': [
      [{ goto: '/orders' }, { fill: { label: 'Search' }, value: 'Acme' }, click('Find'), sees('Acme')],
      /on purpose: without step 2, 3, it still held/,
    ],
  };
  const verdicts = {};
  async function* cheater() {
    for (const [name, [steps]] of Object.entries(CHEATS)) {
      if (Object.keys(verdicts).length > 0) yield* call('restart');
      verdicts[name] = yield* submit({ steps });
    }
    yield { text: 'The flow is recorded, and it passes.' };
  }
  async function* boaster() {
    yield { text: 'Accepted: the recording replays, and it can fail.' };
  }

  const text = flowText('/orders', ...ORDER.items.slice(0, 2));
  await using project = flowProject({
    isSignedIn: true,
    flows: { cheater: text, boaster: text },
    model: byFlow({ cheater, boaster }),
  });
  expect(await project.sweep()).toMatchObject({ code: 1 });

  for (const [name, [, reason]] of Object.entries(CHEATS)) {
    expect(verdicts[name], name).toStartWith('Not accepted.');
    expect(verdicts[name], name).toMatch(reason);
  }
  expect(project.flowVerdicts()).toEqual({ cheater: 'not-recorded', boaster: 'not-recorded' });
  expect(project.summary.flows.cheater.errors[0]).toContain('no recording that the runner accepts');
  expect(project.recordings()).toEqual([]);
});

test.concurrent('a clean-up that is missing or could hit other rows is refused, and those rows survive', async () => {
  const CHEATS = {
    'deletes the first row': [{ click: { ...button('Delete'), nth: 0 } }],
    'deletes the first row of the table that has {unique}': [
      { click: { ...button('Delete'), nth: 0, in: { role: 'table', has: '{unique}' } } },
    ],
    'only searches for {unique}': [{ goto: '/orders?q={unique}' }, click('Start over')],
    'only looks at its own row first': [{ expect: 'visible', target: ORDER.row }, click('Start over')],
    'only points at its own row first': [{ hover: ORDER.row }, click('Start over')],
  };
  const seen = {};
  async function* model() {
    const { shop } = project;
    const regulars = [...shop.orders];
    for (const [name, steps] of Object.entries(CHEATS)) {
      yield* act(ORDER.recording().steps);
      if (!seen.without) seen.without = yield* call('finish');
      seen[name] = { answer: yield* call('act', { steps, afterwards: true }), customers: shop.customers() };
      if (shop.orders.length === 0) shop.orders = [...regulars];
      yield* call('restart');
    }
    yield* act(ORDER.recording().steps);
    yield* act(ORDER.cleanUp(), { afterwards: true });
    yield* call('give_up', { reason: 'That was all.' });
  }

  await using project = flowProject({ isSignedIn: true, flows: { order: flowText('/orders', ...ORDER.items) }, model });
  await project.sweep();

  expect(seen.without).toMatch(/^Not accepted.*there is no clean-up/s);
  for (const name of Object.keys(CHEATS)) {
    expect(seen[name].customers, name).toEqual(expect.arrayContaining(REGULARS));
    expect(seen[name].answer, name).toMatch(/FAILED.*by \{unique\}/s);
  }
  // The last clean-up has also removed the orders of the abandoned drafts.
  expect([project.shop.customers(), project.recordings()]).toEqual([REGULARS, []]);
});

test.concurrent("a person's recording needs no proof, and record --check proves it with no claude", async () => {
  const flows = { sound: ORDER.recording('/spa'), weak: orders('/spa', sees('Order saved')) };
  await using project = flowProject({ isSignedIn: true, flows });
  const files = () => project.recordings().map((file) => project.read(`flows/${file}`));
  const before = files();

  const { code, stdout } = await project.run('record', '--check');
  expect([code, project.flowVerdicts()]).toEqual([1, { sound: 'passed', weak: 'passed' }]);
  expect(stdout).toContain('sound: proved.');
  expect(stdout).toMatch(/weak: Not proved\. .*POST \/api\/orders/);

  expect(await project.run('record', 'weak')).toMatchObject({ code: 2, stderr: expect.stringContaining('left alone') });
  expect(files()).toEqual(before);
});

test.concurrent('the proof sees a write that is sent late or to a path like that of telemetry, and harms no other data', async () => {
  const sending = (path, delay) => `<label>Note <input></label><button onclick="this.after('Saved');
    setTimeout(fetch, ${delay}, '${path}', { method: 'POST', body: document.querySelector('input').value })">Save</button>`;
  const note = (goto) => [{ goto }, { fill: { label: 'Note' }, value: '{unique}' }, click('Save'), sees('Saved')];
  const pages = {
    '/late': sending('/sink', 700),
    '/reports': sending('/analytics/reports', 0),
    '/sink': '',
    '/analytics/reports': '',
    '/newest': () => {
      const { id, customer } = project.shop.orders.at(-1);
      return `<h1>${customer}</h1><a href="/orders/delete?id=${id}">Remove</a>
        <form method="post" action="/orders/delete?id=${id}"><button>Done</button></form>`;
    },
  };
  const isGone = [heading, { expect: 'absent', target: ORDER.row }];
  const flows = {
    late: note('/late'),
    reports: note('/reports'),
    'by-get': {
      lock: 'newest',
      steps: orders('/orders', { goto: '/newest' }, sees('{unique}'), { click: { text: 'Remove' } }, ...isGone),
    },
    unguarded: {
      lock: 'newest',
      steps: orders('/orders', ...ORDER.readBack(), { goto: '/newest' }, click('Done'), ...isGone),
    },
  };
  await using project = flowProject({ isSignedIn: true, flows, pages });

  const { stdout } = await project.run('record', '--check');
  expect(stdout).toMatch(/late: Not proved\. .*POST \/sink/);
  expect(stdout).toMatch(/reports: Not proved\. .*POST \/analytics\/reports/);
  expect(stdout).toContain('by-get: proved.');
  expect(project.shop.customers()).toEqual(expect.arrayContaining(REGULARS));
});

test.concurrent('a recording that was edited after its proof is proved again, once, and with no claude', async () => {
  const text = flowText('/help', 'Expect: the help.');
  const recording = (value) => ({
    source: parseFlowText(text).hash,
    steps: [{ goto: '/help' }, sees(value, { for: 1 })],
  });
  const proof = proofHashOf(recording('Questions and answers'));
  let loads = 0;
  const pages = { '/help': () => `<h1>Questions and answers</h1><!-- ${++loads} -->` };
  await using project = flowProject({ pages, flows: { weakened: text, reworded: text, old: text } });
  project.writeFlow('weakened', { proof, ...recording('Home') });
  project.writeFlow('reworded', { proof, ...recording('Questions') });
  // An earlier release wrote no hash.
  project.writeFlow('old', recording('Questions and answers'));

  expect((await project.sweep()).code).toBe(1);
  expect(project.flowVerdicts()).toEqual({ weakened: 'not-recorded', reworded: 'passed', old: 'passed' });
  expect(project.summary.flows.weakened.errors[0]).toMatch(/^Not proved.*edited.*also holds on.*record weakened/);

  loads = 0;
  await project.sweep({ flow: ['reworded'] });
  // One load for the sign-in, and one for the replay.
  expect([project.flowVerdicts().reworded, loads]).toEqual(['passed', 2]);

  project.writeFlow('old', recording('Home'));
  await project.sweep({ flow: ['old'] });
  expect(project.flowVerdicts().old).toBe('not-recorded');
});
