// How the real claude is started: with the user's login and gateway, a cap on its cost, and nothing else of the user's.
import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { serveTools } from '../../src/agent/tool-server.ts';
import { call } from '../rig/claude/flow-models.ts';
import { writeLauncher } from '../rig/claude/launcher.ts';
import { events } from '../rig/claude/puppet.ts';
import { realClaude } from '../rig/claude/real-claude.ts';
import { startScriptedApi } from '../rig/claude/scripted-api.ts';
import { flowText } from '../rig/flow-project.ts';
import { puppetProject } from '../rig/puppet-project.ts';
import { reviewProject } from '../rig/review-project.ts';

const question = { name: 'size', title: 'Large orders', question: 'From what size?' };
const derives = () => call('finish', { criteria: [], questions: [question] });

function changedProject(model, claude = {}, overrides = {}) {
  const project = reviewProject({ model });
  const own = realClaude({ api: project.api, home: project.env.HOME, overrides }).config;
  project.configure({ routes: { main: ['/help'] }, claude: { ...own, ...claude } });
  project.branch();
  return project;
}

test("the login, gateway and proxy in claude's settings apply, and its hooks and rules do not", async () => {
  await using gateway = startScriptedApi(derives);
  const proxied = [];
  using proxy = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: ({ url }) => new Response(`${proxied.push(url)}`) });
  const args = ['--settings', '{"env":{"ANTHROPIC_DEFAULT_SONNET_MODEL":"house-model"}}'];
  await using project = changedProject(derives, { args }, { ANTHROPIC_API_KEY: '' });
  const settings = {
    apiKeyHelper: 'echo made-up-key',
    env: { ANTHROPIC_BASE_URL: gateway.url, HTTP_PROXY: proxy.url.origin },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${project.path('hooked')}` }] }] },
    permissions: { deny: ['mcp__runner'] },
  };
  project.write('.home/.claude/settings.json', JSON.stringify(settings));

  expect((await project.run('review', '--plan')).stdout).toContain('From what size?');
  expect([gateway.requests[0].model, project.api.requests, proxied]).toEqual(['house-model', [], []]);
  expect([project.has('hooked'), readdirSync(project.env.TMPDIR).filter((name) => /settings/.test(name))]).toEqual([
    false,
    [],
  ]);

  project.write('.home/.claude/settings.json', '{"env": ');
  expect((await project.run('review', '--plan', '--fresh')).output).toContain('settings.json cannot be read');
});

test('claude adds nothing of the repository to its prompt, where no secret would be masked', async () => {
  await using project = reviewProject({ model: derives, claude: 'real' });
  project.write('.env', 'DB_PASSWORD=t0ps3cret\n');
  project.branch('Change the password to t0ps3cret');
  await project.run('review', '--plan');
  const sent = JSON.stringify(project.api.requests);
  expect([sent.includes('Change the password to [secret]'), sent.includes('t0ps3cret')]).toEqual([true, false]);
});

test("doctor does not take a login from the project's settings, which a run ignores", async () => {
  await using project = reviewProject({ model: derives, flows: { help: '1. Expect: the help.\n' } });
  const claude = realClaude({ api: project.api, home: project.env.HOME, overrides: { ANTHROPIC_API_KEY: '' } }).config;
  project.configure({ auth: {}, claude });
  const helper = '{"apiKeyHelper": "echo made-up-key"}';
  project.write('.claude/settings.json', helper);
  expect((await project.run('doctor')).stdout).toContain('claude is logged out');
  project.write('.home/.claude/settings.json', helper);
  expect((await project.run('doctor')).stdout).toContain('The next sweep will ask claude to record them');
});

test('Claude in Chrome gets the proxy of the settings, but no key that would turn it off', async () => {
  let settings: unknown;
  await using project = await puppetProject({ routes: { main: ['/a'] } }, async (spawn) => {
    settings = await Bun.file(spawn.args[spawn.args.indexOf('--settings') + 1]).json();
  });
  const env = {
    HTTPS_PROXY: 'http://127.0.0.1:1',
    NO_PROXY: 'intranet',
    ANTHROPIC_API_KEY: 'made-up',
    MCP_TOOL_TIMEOUT: 1,
  };
  project.write('other/settings.json', JSON.stringify({ apiKeyHelper: 'echo made-up', env, enabledPlugins: {} }));
  await project.start([], { env: { CLAUDE_CONFIG_DIR: project.path('other') } }).done;
  expect(settings).toEqual({ env: { HTTPS_PROXY: env.HTTPS_PROXY, NO_PROXY: 'intranet,localhost,127.0.0.1,::1' } });
});

test.each([
  ['deny', 'mcp__runner'],
  ['deny', 'mcp__runner__finish'],
  ['ask', 'mcp__runner'],
])('a rule to %s %s halts with the cause', async (rule, tool) => {
  const args = ['--settings', JSON.stringify({ permissions: { [rule]: [tool] } })];
  await using project = changedProject(derives, { args });
  expect((await project.run('review', '--plan')).output).toContain(`denied the permission to use ${tool}`);
});

test('a claude that exits before init halts a sweep or a recording at once, and is quoted', async () => {
  await using project = await puppetProject({ routes: { main: ['/a', '/b'] } });
  const cause = 'Error: claude native binary not installed.';
  const command = writeLauncher(project.path('.broken'), ['sh -c', `'echo "${cause}" >&2; exit 126'`]);
  project.configure({ routes: { main: ['/a', '/b'] }, claude: { command } });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining(cause) });
  expect(project.events('attempt-started')).toHaveLength(1);
  project.write('flows/home.flow.md', '1. Expect: the home page.\n');
  expect(await project.run('record')).toMatchObject({ code: 3, stderr: expect.stringContaining(cause) });
});

test("a secret in claude's settings is masked when claude's error quotes it", async () => {
  await using project = await puppetProject({ routes: { main: ['/a'] } });
  const command = writeLauncher(project.path('.broken'), ['sh -c', `'echo "No answer from $HTTPS_PROXY" >&2; exit 1'`]);
  project.configure({ routes: { main: ['/a'] }, claude: { command } });
  project.write('other/settings.json', JSON.stringify({ env: { HTTPS_PROXY: 'http://ada:t0ps3cret@127.0.0.1:1' } }));
  const { stderr } = await project.start([], { env: { CLAUDE_CONFIG_DIR: project.path('other') } }).done;
  expect(stderr).toContain('No answer from http://ada:[secret]@127.0.0.1:1');
});

test('claude under an API key gets the default cap from its first spawn on', async () => {
  await using project = await puppetProject(
    { routes: { main: ['/a', '/b', '/c'] }, claude: { browserServer: 'other' } },
    (spawn) => spawn.print(events.init({ mcp_servers: undefined }), events.result({ total_cost_usd: 10 })),
  );
  const { code, stderr } = await project.start([], { env: { ANTHROPIC_API_KEY: 'made-up-key' } }).done;
  expect([code, stderr]).toEqual([3, expect.stringContaining('default cap of $20')]);
  expect(project.puppet.spawns.map(({ args }) => args.slice(-2).join(' '))).toEqual([
    '--max-budget-usd 20',
    '--max-budget-usd 10',
  ]);
});

test('claude is stopped in the middle of a task when the budget is spent, and the flow stays pending', async () => {
  async function* model() {
    while (true) yield* call('look');
  }
  const flows = { help: flowText('/help', 'Expect: the help.') };
  await using project = reviewProject({
    model,
    flows,
    config: { routes: {}, budget: { maxCostUsd: 0.006 } },
    claude: 'real',
  });
  expect(await project.run()).toMatchObject({ code: 3, stderr: expect.stringContaining('budget.maxCostUsd') });
  expect([project.api.requests.length, project.flowVerdicts()]).toEqual([3, {}]);
});

test("the runner's tools are given their own timeout, which lifts claude's limit of 5 silent minutes", async () => {
  await using server = serveTools([], 3_600_000);
  expect(server.mcpConfig).toMatchObject({ mcpServers: { runner: { timeout: 3_600_000 } } });
});
