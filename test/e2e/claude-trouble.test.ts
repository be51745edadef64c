// What the real claude cannot be made to do here, played by a puppet.
import { expect, test } from 'bun:test';
import { numbered } from '../rig/app.ts';
import { audits, events } from '../rig/claude/puppet.ts';
import { inProcess } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';
import { until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: ['/a', '/b', '/c'] };
const quickProject = async (...setup) => inProcess(await puppetProject(...setup));
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const capOf = ({ args }) => args.find((_, index) => args[index - 1] === '--max-budget-usd');
const hitsLimit = (spawn, resetsAt) =>
  spawn.print(
    events.init(),
    events.rateLimit({ resetsAt }),
    events.result({ is_error: true, result: "You've hit your session limit" }),
  );

test('claude gets --chrome, the least permissions and one system prompt, and nothing from .env', async () => {
  await using project = await puppetProject({ routes, claude: { env: { GIVEN: 'config' } } });
  project.write('.env', 'ANTHROPIC_BASE_URL=http://127.0.0.1:1\nCLAUDE_CODE_USE_BEDROCK=1\nSHOP=open\nBOTH=file\n');
  project.write('.env.local', 'LOCAL=$SHOP\n');
  const { output } = await project.start([], { env: { BOTH: 'shell', ANTHROPIC_API_KEY: 'made-up-key' } }).done;

  const [{ args, env, prompt }] = project.puppet.spawns;
  expect(args.slice(0, 3)).toEqual(['-p', '--chrome', '--verbose']);
  expect(args.join(' ')).not.toMatch(/bypass|dangerously/i);
  expect(Object.keys(env).filter((name) => /^(ANTHROPIC_|CLAUDE_CODE_USE|SHOP|LOCAL$)/.test(name))).toEqual([]);
  expect([env.BOTH, env.GIVEN]).toEqual(['shell', 'config']);
  expect(output).toContain('To pass one on, set claude.env: { ANTHROPIC_BASE_URL: process.env.ANTHROPIC_BASE_URL }');
  expect(prompt.match(/^```js$/gm)).toHaveLength(1);
  expect(new Set(project.puppet.spawns.map(({ args }) => `${args}`)).size).toBe(1);
});

test('crashes in a row lead to a full recovery, and those routes are swept again', async () => {
  await using project = await quickProject({ routes, maxConsecutiveCrashes: 2 }, (spawn, route, before) =>
    route !== '/c' && before === 0 ? spawn.exit(1) : audits(spawn),
  );
  expect((await project.run()).code).toBe(0);
  expect(project.tried).toEqual(['/a', '/b', '/a', '/b', '/c']);
});

test('if the recovery does not help, it halts with those routes pending', async () => {
  await using project = await quickProject({ routes, maxConsecutiveCrashes: 2 }, (spawn) => spawn.exit(1));
  expect([(await project.run()).code, project.verdicts]).toEqual([3, {}]);
});

test('no panel on the first three routes is a fault of the set-up', async () => {
  await using project = await quickProject({ routes: { main: numbered(5) } }, (spawn) =>
    audits(spawn, { state: 'no-panel' }),
  );
  const { code, stderr } = await project.run();
  expect([code, project.verdicts, project.tried.length]).toEqual([3, {}, 3]);
  expect(stderr).toContain('Check that the audit extension is on');
});

test('a reset past budget.maxWait halts at once, and the mail gives the time', async () => {
  await using mailbox = await startMailbox();
  await using project = await quickProject({ routes, notifications: mailbox.notifications }, (spawn, route) =>
    route === '/a' ? audits(spawn) : hitsLimit(spawn, inSeconds(86_400)),
  );
  expect([(await project.run()).code, project.verdicts]).toEqual([3, { '/a': 'passed' }]);
  expect(mailbox.subjects().at(-1)).toMatch(
    /Sweep halted: The plan's usage limit is reached. It resets at \w+ \d\d:\d\d/,
  );
});

test.each([
  [{ maxCostUsd: 0.03 }, 2, 'budget.maxCostUsd', ['0.03', '0.01']],
  [{ maxUsage: 0.5 }, 1, 'budget.maxUsage', [undefined]],
])('the budget %p halts the sweep, resumably', async (budget, done, words, caps) => {
  await using project = await quickProject({ routes, budget }, async (spawn) => {
    await spawn.print(events.rateLimit({ status: 'allowed', unifiedWindows: { five_hour: { utilization: 0.6 } } }));
    await audits(spawn);
  });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining(words) });
  expect(project.summary.routesTested).toBe(done);
  expect(project.puppet.spawns.map(capOf)).toEqual(caps);
  project.configure({ routes });
  expect([(await project.run()).code, project.tried]).toEqual([0, routes.main]);
});

test("extra usage is capped at $20 a run, and the plan's own usage is not", async () => {
  const config = { routes: { main: numbered(5) } };
  await using project = await quickProject(config, async (spawn) => {
    if (project.tried.length > 1) await spawn.print(events.rateLimit({ isUsingOverage: true }));
    await audits(spawn, { result: { total_cost_usd: project.tried.length > 1 ? 12 : 30 } });
  });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('default cap of $20') });
  expect([project.summary.routesTested, project.puppet.spawns.map(capOf)]).toEqual([3, [undefined, undefined, '8']]);
  expect((await project.run()).code).toBe(0);
});

test('a claude that turns out to be billed is ended at the cap, and maxUsage says that it has no figure', async () => {
  const usage = { input_tokens: 10_000_000, output_tokens: 1 };
  await using project = await quickProject({ routes, budget: { maxUsage: 0.5 } }, async (spawn) => {
    const spends = events.text('', { message: { id: 'msg_1', model: 'sonnet', usage, content: [] } });
    await spawn.print(events.init({ apiKeySource: '/login managed key' }), spends);
    await spawn.hang();
  });
  const { code, output } = await project.run();
  expect([code, project.tried, project.verdicts]).toEqual([3, ['/a'], {}]);
  expect(output).toMatch(/gave no figure.*default cap of \$20/s);
});

test('a route that leads where claude may not act is skipped, and the sweep goes on', async () => {
  await using project = await quickProject({ routes }, (spawn, route) => {
    if (route !== '/a') return audits(spawn);
    const denial = "Can't interact with browser-internal or unparseable URLs. Navigate to a web page first.";
    return spawn.print(
      events.init(),
      ...events.browserCall('javascript_tool', { tabId: 1 }, denial, { is_error: true }),
      events.result({ permission_denials: [{ tool_name: 'mcp__claude-in-chrome__javascript_tool' }] }),
    );
  });
  await project.run();
  expect(project.verdicts).toEqual({ '/a': 'not-a-page', '/b': 'passed', '/c': 'passed' });
});

test('a click that is not on the account picker switches no account', async () => {
  const auth = { authPaths: ['/login'], accountMap: { admin: 'ADMIN', viewer: 'VIEWER' } };
  await using project = await quickProject({ auth, routes: { admin: ['/a'], viewer: ['/v'] } }, async (spawn) => {
    await spawn.print(events.init(), ...events.browserCall('computer', { action: 'left_click', tabId: 1 }, 'Clicked'));
    await audits(spawn);
  });
  expect([(await project.run()).code, project.verdicts]).toEqual([3, {}]);
});

test('a run that ends well past a rejected limit has met none', async () => {
  await using project = await quickProject({ routes: { main: ['/a'] }, budget: { maxWait: 0 } }, async (spawn) => {
    await spawn.print(events.init(), events.rateLimit({ resetsAt: inSeconds(3600) }));
    await audits(spawn, { state: 'no-checks', passCount: 0 });
  });
  await project.run();
  expect(project.verdicts).toEqual({ '/a': 'no-checks' });
});

const browserSays = (spawn, text) =>
  spawn.print(events.init(), ...events.browserCall('navigate', {}, text, { is_error: true }), events.result());

test.each(['Error: the Chrome extension disconnected mid-operation', 'The "navigate" tool did not respond in time.'])(
  '"%s" is an incident, and the route is tried again',
  async (text) => {
    await using project = await quickProject({ routes }, (spawn, route, before) =>
      route === '/b' && before === 0 ? browserSays(spawn, text) : audits(spawn),
    );
    expect([(await project.run()).code, project.summary.incidents]).toMatchObject([
      0,
      [{ cause: 'extension-unreachable', repaired: true }],
    ]);
  },
);

test('a page that alone keeps the browser from responding is skipped, and the sweep goes on', async () => {
  await using project = await quickProject({ routes }, (spawn, route) =>
    route === '/b' ? browserSays(spawn, 'The "navigate" tool did not respond in time.') : audits(spawn),
  );
  await project.run();
  expect(project.verdicts).toEqual({ '/a': 'passed', '/b': 'not-a-page', '/c': 'passed' });
});

test.each([
  ['Multiple Chrome browsers are connected to this account and none has been selected.', 'under /chrome'],
  [
    'Browser extension is not connected. Claude in Chrome is not available when Claude Code uses a third-party provider or a Cloud gateway.',
    'Unset ANTHROPIC_BASE_URL',
  ],
])('"%s" halts at once, with the remedy', async (text, remedy) => {
  await using project = await quickProject({ routes }, (spawn) => browserSays(spawn, text));
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining(remedy) });
  expect([project.tried, project.verdicts]).toEqual([['/a'], {}]);
});

// These three spend their time waiting, so they run side by side.
test.concurrent('a crash, a hang and an error with an old result are skipped, and the sweep moves on', async () => {
  const PLAYS = {
    '/crash': (spawn) => spawn.exit('SIGSEGV'),
    '/hang': (spawn) => spawn.hang(),
    '/error': (spawn) => spawn.print(events.init(), events.result({ is_error: true, result: 'Something broke' })),
  };
  const config = { routes: { main: ['/a', '/error', '/crash', '/hang', '/b'] }, claude: { timeout: 3000 } };
  await using project = await puppetProject(config, (spawn, route) => (PLAYS[route] ?? audits)(spawn));
  await project.run();
  expect(project.verdicts).toEqual({
    '/a': 'passed',
    '/error': 'crashed',
    '/crash': 'crashed',
    '/hang': 'crashed',
    '/b': 'passed',
  });
});

test.concurrent('a usage limit is waited out, and status says until when', async () => {
  await using project = await puppetProject({ routes }, (spawn, route, before) =>
    route === '/b' && before === 0 ? hitsLimit(spawn, inSeconds(3)) : audits(spawn),
  );
  const running = project.start();
  await running.says('Waiting until');
  await until(() => project.read('.runner/progress.json').includes('waitingUntil'));
  expect((await project.run('status')).stdout).toMatch(/waiting\n.*\n +Until/);
  expect([(await running.done).code, project.summary.incidents]).toMatchObject([
    0,
    [{ cause: 'usage-limit', repaired: true }],
  ]);
});

test.concurrent('what a claude used before it hung, was killed or was stopped counts against the budget', async () => {
  const usage = { input_tokens: 100_000, output_tokens: 1 };
  const spends = events.text('Looking.', { message: { id: 'msg_1', model: 'sonnet', usage, content: [] } });
  const config = { routes, budget: { maxCostUsd: 0.8 }, claude: { timeout: 3000 } };
  await using project = await puppetProject(config, async (spawn) => {
    await spawn.print(events.init(), spends, spends, events.text('Spent.'));
    return project.tried.length === 2 ? spawn.exit('SIGKILL') : spawn.hang();
  });
  const first = project.start();
  await first.says('Spent.');
  await first.kill('SIGTERM');
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('budget.maxCostUsd') });
  expect(project.tried).toHaveLength(3);
});
