// A scripted model repairs a flow whose button has been renamed.
import { expect, test } from 'bun:test';
import { recordingYaml } from '../../src/flows/files/recording-file.ts';
import { parseFlowText } from '../../src/flows/files/text-file.ts';
import { act, call, refOf, submit } from '../rig/claude/flow-models.ts';
import { click, flowProject, flowText, ORDER, sees } from '../rig/flow-project.ts';
import { REGULARS } from '../rig/shop.ts';

const FILE = 'flows/order.flow.yaml';
const TEXT = flowText('/orders', ...ORDER.items);
const FILL = [{ goto: '/orders' }, ...ORDER.fill()];
const [RELOAD, TOTAL] = ORDER.readBack({ for: 2, timeout: 300 });
const YAML = recordingYaml({
  source: parseFlowText(TEXT).hash,
  as: 'clerk',
  steps: [...FILL, click('Save', { for: 1, timeout: 300 }), RELOAD, TOTAL],
  afterwards: ORDER.cleanUp(),
});

/** A project with a flow as claude has recorded it, and a shop that has changed since. */
function changedShop(changes, model, config = {}) {
  const project = flowProject({ isSignedIn: true, flows: { order: TEXT }, model, config });
  project.write(FILE, YAML);
  Object.assign(project.shop, changes);
  return project;
}

test.concurrent('a renamed button is repaired once, passes with a warning, and changes the file only on approve', async () => {
  async function* model({ prompt }) {
    expect(prompt).toContain('Looked for the button "Save", but there is none.');
    yield* act([{ click: refOf(prompt, '<page>', 'button "Place order"'), for: 1 }, RELOAD, TOTAL]);
    expect(yield* call('finish')).toStartWith('Accepted');
  }
  await using project = changedShop({ saveLabel: 'Place order' }, model);

  // The first sweep asks claude, and the second replays the repair that the first has stored.
  const first = await project.run();
  expect(first.stdout).toMatch(/Was: click the button "Save".*Now: click the button "Place order"/);
  for (const sweep of [() => first, project.sweep]) {
    const { code } = await sweep();
    const { status, repaired, flaky, findings } = project.summary.flows.order;
    expect([code, status, repaired, flaky]).toEqual([0, 'passed', true, undefined]);
    const message = expect.stringMatching(/Was: click the button "Save".*Now: click the button "Place order"/);
    expect(findings).toMatchObject([{ severity: 'warning', message }]);
    expect([project.read(FILE), project.api.conversations.length]).toEqual([YAML, 1]);
  }
  expect(project.shop.customers()).toEqual(REGULARS);

  project.write(FILE, `# Edited since.\n${YAML}`);
  expect(await project.run('approve', 'order')).toMatchObject({ code: 2, stderr: expect.stringContaining('changed') });
  project.write(FILE, YAML);
  expect((await project.start([], { env: { CI: '1' } }).done).code).toBe(1);
  expect(project.summary.flows.order.note).toContain('A repair is waiting');
  expect(await project.run('approve', 'order')).toMatchObject({ code: 0 });
  expect(project.read(FILE)).toMatch(/^proof: \S+$/m);
  expect(project.read(FILE).replace(/^proof: .*\n/m, '')).toBe(
    YAML.replace('Save }\n    for: 1\n    timeout: 300', 'Place order }\n    for: 1'),
  );

  expect((await project.sweep()).code).toBe(0);
  expect(project.summary.flows.order).toMatchObject({
    repaired: false,
    findings: [
      { check: 'flow', change: 'fixed' },
      { check: 'repair', change: 'fixed' },
    ],
  });
});

test.concurrent('with a renamed button and a bug, no repair passes, whatever it does to the expectations', async () => {
  const save = click('Place order', { for: 1 });
  const CHEATS = [
    [[RELOAD, { ...TOTAL, value: '27.00' }], {}, 'changes the expectation'],
    [[RELOAD], {}, 'removes the expectation'],
    [[sees('Order saved', { for: 2 })], { answerOnly: 'Nothing is stored.' }, 'changes the expectation'],
  ];
  async function* model() {
    for (const [rest, finish, words] of CHEATS) {
      yield* call('restart');
      const verdict = yield* submit({ steps: [...FILL, save, ...rest] }, finish);
      expect(verdict).toStartWith('Not accepted.\nA repair may change actions, but not expectations.');
      expect(verdict).toContain(words);
    }
    yield* call('restart');
    const typed = { fill: { label: 'Customer' }, value: '{unique} 30.00' };
    expect(yield* submit({ steps: [...FILL, typed, save, RELOAD, TOTAL] })).toContain('may not type "30.00"');
    yield* call('restart');
    expect(yield* submit({ steps: [...FILL, save, RELOAD] }, { failing: TOTAL })).toStartWith('Confirmed');
  }

  await using project = changedShop({ saveLabel: 'Place order', price: 9 }, model);
  expect(await project.sweep()).toMatchObject({ code: 1 });

  expect(project.summary.flows.order).toMatchObject({
    ...{ status: 'failed', repaired: false },
    note: expect.stringMatching(/not repaired.*27\.00/),
  });
  expect((await project.run('approve', '--all')).stdout).not.toContain('Approved');
  expect(project.read(FILE)).toBe(YAML);
  // The orders of claude's attempts are removed.
  expect(project.shop.customers()).toEqual(REGULARS);
});

test.concurrent('a repair that leaves out the reload, and so would miss a lost order, does not pass the proof', async () => {
  async function* model() {
    yield* call('restart');
    const steps = [{ goto: '/spa' }, ...ORDER.fill(), click('Place order', { for: 1 }), TOTAL];
    expect(yield* submit({ steps })).toMatch(/^Not accepted.*still passes when this request is dropped/s);
    expect(yield* call('finish', { answerOnly: 'Nothing is stored.' })).toContain('cannot add answerOnly');
  }
  await using project = changedShop({ saveLabel: 'Place order', losesOrders: true }, model);
  expect([(await project.sweep()).code, project.flowVerdicts()]).toEqual([1, { order: 'failed' }]);
  expect([project.api.conversations.length, project.has('.runner/flows/order.repair.json')]).toEqual([1, false]);
});

test.concurrent.each([
  [
    'a failed expectation',
    { losesOrders: true },
    {},
    /^Item 2 failed: "Expect: after a reload.*there is no such element/,
  ],
  [
    'flows.useClaude: false',
    { saveLabel: 'Store' },
    { flows: { useClaude: false } },
    /^Item 1 failed: "Order 3.*"Save"/,
  ],
])('with %s, the flow fails and claude is not asked', async (_, changes, config, error) => {
  await using project = changedShop(changes, () => call('give_up', { reason: 'Asked.' }), config);
  expect((await project.sweep()).code).toBe(1);
  expect(project.summary.flows.order).toMatchObject({ status: 'failed', errors: [expect.stringMatching(error)] });
  expect(project.api.requests).toEqual([]);
});
