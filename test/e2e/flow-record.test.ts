// The real claude binary records flows, with a scripted model.
import { expect, test } from 'bun:test';
import { parseRecording } from '../../src/flows/files/recording-file.ts';
import { act, byFlow, call, flowOf, refOf, submit } from '../rig/claude/flow-models.ts';
import { events, startPuppet } from '../rig/claude/puppet.ts';
import { button, click, flowProject, flowText, ORDER, sees } from '../rig/flow-project.ts';
import { REGULARS } from '../rig/shop.ts';

const order = flowText('/orders', ...ORDER.items);
const greeting = flowText('/', 'Expect: a greeting.');
const givesUp = () => call('give_up', { reason: 'The shop has no such page.' });

test.concurrent('a model that points at elements is accepted, and the next sweep needs no claude', async () => {
  async function* honest({ prompt }) {
    yield* act([
      { fill: refOf(prompt, 'textbox "Customer"'), value: '{unique}', for: 1 },
      { fill: refOf(prompt, 'textbox "Quantity"'), value: '3', for: 1 },
      { click: refOf(prompt, 'button "Save"'), for: 1 },
      { reload: true, for: 2 },
    ]);
    const found = yield* call('look', { find: '{unique}' });
    yield* act([{ expect: 'text', target: refOf(found, '- row'), value: '30.00', for: 2 }]);
    yield* act([{ goto: '/orders', for: 3 }], { afterwards: true });
    yield* act([{ click: refOf(yield* call('look'), ': {unique}', 'button "Delete"'), for: 3 }], { afterwards: true });
    expect(project.recordings()).toEqual([]);
    expect(yield* call('finish')).toStartWith('Accepted');
  }
  await using project = flowProject({ flows: { order }, model: honest, claude: 'real' });

  expect(await project.run()).toMatchObject({ code: 0 });
  expect(parseRecording(project.read('flows/order.flow.yaml'))).toEqual({
    source: expect.any(String),
    proof: expect.any(String),
    as: 'clerk',
    steps: [
      { goto: '/orders' },
      { fill: { role: 'textbox', name: 'Customer' }, value: '{unique}', for: 1 },
      { fill: { role: 'textbox', name: 'Quantity' }, value: '3', for: 1 },
      click('Save', { for: 1 }),
      { reload: true, for: 2 },
      sees('30.00', { target: ORDER.row, for: 2 }),
    ],
    afterwards: [
      { goto: '/orders', for: 3 },
      { click: { ...button('Delete'), in: ORDER.row }, for: 3 },
    ],
  });
  const { recorded, usage, flaky } = project.summary.flows.order;
  expect([recorded, usage.costUsd > 0, flaky]).toEqual([true, true, undefined]);
  expect(project.summary.usage.costUsd).toBe(usage.costUsd);
  expect(project.shop.customers()).toEqual(REGULARS);

  expect(await project.sweep()).toMatchObject({ code: 0 });
  expect([project.api.conversations.length, project.summary.flows.order.usage]).toEqual([1, undefined]);
});

test.concurrent('a flow that the shop does not satisfy fails, then fails with no model, and is completed once it can pass', async () => {
  const { steps, afterwards } = ORDER.recording('/orders', { for: 2, timeout: 300 });
  async function* model({ index, prompt }) {
    if (index === 0) {
      const verdict = yield* submit({ steps: steps.slice(0, -1), afterwards }, { failing: steps.at(-1) });
      return expect(verdict).toStartWith('Confirmed');
    }
    expect(prompt).toContain('Record the rest');
    yield* act(afterwards, { afterwards: true });
    expect(yield* call('finish')).toStartWith('Accepted');
  }
  await using project = flowProject({ isSignedIn: true, flows: { order }, model });
  project.shop.price = 9;

  for (const _ of ['with claude', 'without']) {
    expect(await project.sweep()).toMatchObject({ code: 1 });
    expect(project.summary.flows.order).toMatchObject({ status: 'failed', errors: [expect.stringContaining('27.00')] });
    expect([project.recordings(), project.api.conversations.length]).toEqual([[], 1]);
  }

  project.shop.price = 10;
  expect(await project.sweep()).toMatchObject({ code: 0 });
  expect(parseRecording(project.read('flows/order.flow.yaml')).steps).toEqual(steps);
  expect([project.has('.runner/flows/order.incomplete.yaml'), project.shop.customers()]).toEqual([false, REGULARS]);
});

test.concurrent('record accepts a refused input only with answerOnly, and says why claude gave up on another', async () => {
  const answerOnly = 'A refused order is not stored.';
  async function* refusal() {
    const steps = [...ORDER.fill('0'), click('Save')];
    const message = sees('The quantity must be positive');
    expect(yield* submit({ steps }, { failing: message })).toContain('The step that you gave as failing works');
    expect(yield* submit({ steps: [message] })).toMatch(/^Not accepted.*finish with answerOnly/s);
    expect(yield* call('finish', { answerOnly })).toStartWith('Accepted');
  }
  const flows = { greeting, refusal: flowText('/spa', 'Order 0 widgets.', 'Expect: it is refused.') };
  await using project = flowProject({ isSignedIn: true, flows, model: byFlow({ refusal, greeting: givesUp }) });

  const { code, stdout } = await project.start(['record'], { env: { CI: 'true' } }).done;
  expect([code, project.flowVerdicts()]).toEqual([1, { refusal: 'passed', greeting: 'not-recorded' }]);
  expect(stdout).toContain('refusal: recorded and proved. Commit flows/refusal.flow.yaml.');
  expect(stdout).toContain('claude gave up: The shop has no such page.');
  expect([project.recordings(), project.summary.flows.refusal.answerOnly]).toEqual([['refusal.flow.yaml'], answerOnly]);
  expect(project.read('.runner/report.html')).toContain(answerOnly);
});

test.concurrent('trouble with the API is an incident, and budget.maxCostUsd halts before the next recording', async () => {
  async function* model({ index }) {
    while (index === 0) yield { error: 529 };
    yield* givesUp();
  }
  const config = { budget: { maxCostUsd: 0.0001 } };
  await using project = flowProject({ isSignedIn: true, flows: { a: greeting, b: greeting }, model, config });

  expect(await project.sweep()).toMatchObject({ code: 3, detail: expect.stringContaining('budget.maxCostUsd') });
  const [first, second, third] = project.api.conversations.map(flowOf);
  expect([second, third, project.flowVerdicts()]).toEqual([first, undefined, { [first]: 'not-recorded' }]);
  expect(project.summary.incidents).toMatchObject([{ cause: 'api-trouble' }]);
});

test.concurrent('a usage limit leaves the flow pending, and holds up none that has a recording', async () => {
  await using project = flowProject({ isSignedIn: true, flows: { a: greeting, b: [{ goto: '/' }, sees('Welcome')] } });
  // Only a subscription has such limits, so a puppet plays claude.
  await using puppet = await startPuppet(project.path('.puppet'), (spawn) =>
    spawn.print(
      events.init({ mcp_servers: [{ name: 'runner', status: 'connected' }] }),
      events.rateLimit({ resetsAt: Math.floor(Date.now() / 1000) + 86_400 }),
      events.result({ is_error: true, result: "You've hit your session limit" }),
    ),
  );
  project.configure({ workers: 1, flows: {}, claude: { command: puppet.command } });

  expect(await project.sweep()).toMatchObject({ code: 3, detail: expect.stringContaining('usage limit') });
  expect(project.flowVerdicts()).toEqual({ b: 'passed' });
  expect(project.summary.incidents).toMatchObject([{ cause: 'usage-limit' }]);
  expect(puppet.spawns[0].args).not.toContain('--chrome');
});

test('a page that hangs during a call does not outlast flows.timeout', async () => {
  const { promise: isAsked, resolve: ask } = Promise.withResolvers();
  const pages = {
    '/hang': `<button>Go</button><script>new EventSource('/now').onmessage = () => { while (true); }</script>`,
    '/now': () => isAsked.then(() => new Response('data: 1\n\n', { headers: { 'content-type': 'text/event-stream' } })),
  };
  async function* model({ prompt }) {
    ask();
    yield* call('look');
    yield* call('act', { steps: [{ click: refOf(prompt, '<page>', 'button "Go"') }] });
  }
  const flows = { hang: flowText('/hang', 'Press Go.', 'Expect: it goes.') };
  await using project = flowProject({ isSignedIn: true, config: { flows: { timeout: 5000 } }, pages, flows, model });
  await project.run();

  expect(project.flowVerdicts()).toEqual({ hang: 'not-recorded' });
  expect(project.summary.flows.hang.errors[0]).toContain('hung');
});
