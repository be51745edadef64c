// What the real claude cannot be made to do here, played by a puppet.
import { expect, test } from 'bun:test';
import { numbered } from '../rig/app.ts';
import { audits, events } from '../rig/claude/puppet.ts';
import { startMailbox } from '../rig/mail.ts';
import { until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: ['/a', '/b', '/c'] };
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const hitsLimit = (spawn, resetsAt) =>
  spawn.print(
    events.init(),
    events.rateLimit({ resetsAt }),
    events.result({ is_error: true, result: "You've hit your session limit" }),
  );

test('claude gets --chrome, the least permissions and one system prompt, and no API key from .env', async () => {
  await using project = await puppetProject({ routes });
  project.write('.env', 'ANTHROPIC_API_KEY=made-up-key\nSHOP=open\n');
  await project.run();

  const [{ args, env, prompt }] = project.puppet.spawns;
  expect(args.slice(0, 3)).toEqual(['-p', '--chrome', '--verbose']);
  expect(args.join(' ')).not.toMatch(/bypass|dangerously/i);
  expect([env.SHOP, env.ANTHROPIC_API_KEY]).toEqual(['open', undefined]);
  expect(prompt.match(/^```js$/gm)).toHaveLength(1);
  expect(new Set(project.puppet.spawns.map(({ args }) => `${args}`)).size).toBe(1);
});

test('a crash, a hang and an error with an old result are skipped, and the sweep moves on', async () => {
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

test('crashes in a row lead to a full recovery, and those routes are swept again', async () => {
  await using project = await puppetProject({ routes, maxConsecutiveCrashes: 2 }, (spawn, route, before) =>
    route !== '/c' && before === 0 ? spawn.exit(1) : audits(spawn),
  );
  expect((await project.run()).code).toBe(0);
  expect(project.tried).toEqual(['/a', '/b', '/a', '/b', '/c']);
});

test('if the recovery does not help, it halts with those routes pending', async () => {
  await using project = await puppetProject({ routes, maxConsecutiveCrashes: 2 }, (spawn) => spawn.exit(1));
  expect([(await project.run()).code, project.verdicts]).toEqual([3, {}]);
});

test('no panel on the first three routes is a fault of the set-up', async () => {
  await using project = await puppetProject({ routes: { main: numbered(5) } }, (spawn) =>
    audits(spawn, { state: 'no-panel' }),
  );
  const { code, stderr } = await project.run();
  expect([code, project.verdicts, project.tried.length]).toEqual([3, {}, 3]);
  expect(stderr).toContain('Check that the audit extension is on');
});

test('a usage limit is waited out, and status says until when', async () => {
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

test('a reset past budget.maxWait halts at once, and the mail gives the time', async () => {
  await using mailbox = await startMailbox();
  await using project = await puppetProject({ routes, notifications: mailbox.notifications }, (spawn, route) =>
    route === '/a' ? audits(spawn) : hitsLimit(spawn, inSeconds(86_400)),
  );
  expect([(await project.run()).code, project.verdicts]).toEqual([3, { '/a': 'passed' }]);
  expect(mailbox.subjects().at(-1)).toMatch(
    /Sweep halted: The plan's usage limit is reached. It resets at \w+ \d\d:\d\d/,
  );
});

test.each([
  [{ maxCostUsd: 0.03 }, 2, 'budget.maxCostUsd'],
  [{ maxUsage: 0.8 }, 1, 'budget.maxUsage'],
])('the budget %p halts the sweep, resumably', async (budget, done, words) => {
  await using project = await puppetProject({ routes, budget }, async (spawn) => {
    await spawn.print(events.rateLimit({ status: 'allowed_warning', utilization: 0.9, overageStatus: 'rejected' }));
    await audits(spawn);
  });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining(words) });
  expect(project.summary.routesTested).toBe(done);
  project.configure({ routes });
  expect([(await project.run()).code, project.tried]).toEqual([0, routes.main]);
});

test('a click that is not on the account picker switches no account', async () => {
  const auth = { authPaths: ['/login'], accountMap: { admin: 'ADMIN', viewer: 'VIEWER' } };
  await using project = await puppetProject({ auth, routes: { admin: ['/a'], viewer: ['/v'] } }, async (spawn) => {
    await spawn.print(events.init(), ...events.browserCall('computer', { action: 'left_click', tabId: 1 }, 'Clicked'));
    await audits(spawn);
  });
  expect([(await project.run()).code, project.verdicts]).toEqual([3, {}]);
});

test('a run that ends well past a rejected limit has met none', async () => {
  await using project = await puppetProject({ routes: { main: ['/a'] }, budget: { maxWait: 0 } }, async (spawn) => {
    await spawn.print(events.init(), events.rateLimit({ resetsAt: inSeconds(3600) }));
    await audits(spawn, { state: 'no-checks', passCount: 0 });
  });
  await project.run();
  expect(project.verdicts).toEqual({ '/a': 'no-checks' });
});
