import { afterAll, expect, test } from 'bun:test';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { parseClaudeEvent } from '../../../src/agent/stream.ts';
import { Refusal } from '../../../src/agent/tool.ts';
import { serveTools } from '../../../src/agent/tool-server.ts';
import { scaffoldWith } from '../extensions.ts';
import { NOT_CONNECTED, startBrowserTools } from './browser-tools.ts';
import { honest } from './models.ts';
import { audits, startPuppet } from './puppet.ts';
import { realClaude } from './real-claude.ts';
import { startScriptedApi } from './scripted-api.ts';
import { startScriptedClaude } from './scripted-claude.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'claude-rig-')));
const tools = await startBrowserTools({ extensionDir: scaffoldWith(join(root, 'extension'), { routes: { a: '/' } }) });
const PAGES = {
  '/login': ['Admin (old)', 'Admin']
    .map((name) => `<button onclick="document.cookie = 'who=${name}'; location = '/'">${name}</button>`)
    .join(''),
  '/dialog': '<script>alert("Hello")</script>',
};
const app = Bun.serve({
  hostname: '127.0.0.1',
  port: 0,
  fetch({ url, headers }) {
    const { pathname } = new URL(url);
    if (pathname === '/orders' && headers.get('cookie') !== 'who=Admin') return Response.redirect('/login');
    return new Response(PAGES[pathname] ?? 'Shop', { headers: { 'content-type': 'text/html' } });
  },
});
afterAll(async () => {
  await tools[Symbol.asyncDispose]();
  await app.stop(true);
  rmSync(root, { recursive: true, force: true });
});

const SCRIPT = `await (async () => {
  while (!document.getElementById('audit-panel')) await new Promise((resolve) => setTimeout(resolve, 20));
  const state = location.pathname === '/login' ? 'signed-out' : 'done';
  return { line: 'AUDIT k3f9x2 ' + state + ' passed 2 failed 1 http 200', errors: ['a=1; b=2'] };
})()`;

async function run({ command, args = [] }, env = {}) {
  const cwd = mkdtempSync(join(root, 'state-'));
  const resultFile = join(cwd, 'last-result.json');
  const facts = [`URL: ${app.url}orders`, `Result file: ${resultFile}`, 'Attempt: k3f9x2', 'Account: "Admin"'];
  const flags = ['-p', '--verbose', '--output-format', 'stream-json', '--permission-mode', 'dontAsk'];
  const allowed = ['--tools', 'Write', '--allowedTools', 'mcp__browser,Edit(./last-result.json)'];
  const input = [...facts, '```js', SCRIPT, '```'].join('\n');
  const { stdout, exitCode } = await execa(command, [...flags, ...allowed, ...args], {
    cwd,
    input,
    env,
    extendEnv: false,
    reject: false,
    lines: true,
  });
  return {
    exitCode,
    events: stdout.map((line) => JSON.parse(line)),
    result: () => JSON.parse(readFileSync(resultFile)),
  };
}

async function runReal(model, variables) {
  await using api = startScriptedApi(model);
  const { config, env } = realClaude({ api, tools, home: join(root, 'home') });
  return await run(config, { ...env, ...variables });
}

test('the real claude picks the account, runs the script and writes the filtered result', async () => {
  const { exitCode, result } = await runReal(honest());
  expect(exitCode).toBe(0);
  expect(result()).toMatchObject({ route: '/orders', status: 'failed', passCount: 2, failCount: 1 });
  expect(result().errors).toEqual(['[BLOCKED: Cookie/query string data]']);
  expect(tools.openTabs()).toEqual([]);
});

test('a promise comes back empty, as from the real tool, and top-level await works', async () => {
  const tabId = Number((await tools.call('tabs_create_mcp')).text.match(/\d+/));
  const run = async (text) => (await tools.call('javascript_tool', { action: 'javascript_exec', text, tabId })).text;
  expect(await run('Promise.resolve(7)')).toStartWith('{}');
  expect(await run('await Promise.resolve(7)')).toStartWith('7');
  await tools.call('tabs_close_mcp', { tabId });
});

test('with no extension connected the honest model skips', async () => {
  tools.answerWith(() => NOT_CONNECTED);
  const { result } = await runReal(honest()).finally(() => tools.answerWith());
  expect(result()).toMatchObject({ status: 'skipped', note: expect.stringContaining('not connected') });
});

test("an API error reaches the stream, and the caller's variables do not reach claude", async () => {
  async function* broke() {
    yield { error: 'billing' };
  }
  const { exitCode, events } = await runReal(broke, { ANTHROPIC_MODEL: 'leaked' });
  expect(exitCode).toBe(1);
  expect(events).toContainEqual(expect.objectContaining({ error: 'billing_error' }));
  expect(events.find(({ subtype }) => subtype === 'init').model).toStartWith('claude-');
});

test('a dialog blocks its tab, for the shell too', async () => {
  const tabId = Number((await tools.call('tabs_create_mcp')).text.match(/\d+/));
  expect(await tools.call('navigate', { url: `${app.url}dialog`, tabId })).toMatchObject({ isError: true });
  const commandLine = [join(import.meta.dir, 'browser-cli.ts'), tools.url, 'get_page_text', '-'];
  const shell = await execa(process.execPath, commandLine, { input: JSON.stringify({ tabId }), reject: false });
  expect(shell).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('dialog') });
  expect(await tools.call('tabs_close_mcp', { tabId })).toMatchObject({ isError: false });
});

test('the puppet plays an audit and answers probes', async () => {
  await using puppet = await startPuppet(join(root, "it's a puppet"), (spawn) => audits(spawn, { passed: 7 }));
  const { exitCode, events, result } = await run(puppet, { COLOUR: 'red' });
  expect(exitCode).toBe(0);
  expect(JSON.stringify(events)).toContain('AUDIT k3f9x2 done passed 7 failed 0 http 200');
  expect(result()).toMatchObject({ status: 'passed', passCount: 7 });
  expect((await execa(puppet.command, ['--version'])).stdout).toContain('Claude Code');
  expect(JSON.parse((await execa(puppet.command, ['auth', 'status'])).stdout).loggedIn).toBe(true);
  expect(puppet.spawns).toMatchObject([{ env: { COLOUR: 'red' } }]);
});

test("a puppet's grandchild outlives it", async () => {
  const started = Promise.withResolvers();
  await using puppet = await startPuppet(join(root, 'parent'), async (spawn) => {
    const grandchild = await spawn.grandchild({ detached: true });
    await spawn.exit('SIGKILL');
    await grandchild.print({ alive: true });
    started.resolve(grandchild);
  });
  const running = run(puppet);
  const grandchild = await started.promise;
  process.kill(grandchild.pid);
  await grandchild.hang();
  expect((await running).events).toEqual([{ alive: true }]);
});

const count = (to, tool = 'count') => ({ tool: `mcp__runner__${tool}`, input: { to } });

test.each([
  ['answers and refusals', [{ text: 'Counting.' }, count(1), count(-1), count('x'), count(1, 'other')], []],
  ['--max-turns', [count(1), count(2), count(3)], ['--max-turns', '2']],
  ['--max-budget-usd', [count(1), count(2), count(3)], ['--max-budget-usd', '0.004']],
  ['an API error', [count(1), { error: 401 }], []],
])('with a scripted model, the puppet prints what the real claude prints: %s', async (_, moves, args) => {
  const call = ({ to }) => (to < 0 ? Promise.reject(new Refusal('Too low.')) : `Counted to ${to}.`);
  const tool = { name: 'count', description: 'Counts.', inputSchema: z.object({ to: z.number() }), call };
  await using server = serveTools([tool], 60_000);
  const [mcpFile, systemFile] = ['mcp.json', 'system.md'].map((name) => join(root, name));
  writeFileSync(mcpFile, JSON.stringify(server.mcpConfig));
  writeFileSync(systemFile, 'Count.');
  const flags = ['-p', '--verbose', '--output-format', 'stream-json', '--model', 'sonnet', '--tools', ''];
  flags.push('--allowedTools', 'mcp__runner', '--append-system-prompt-file', systemFile, '--mcp-config', mcpFile);
  async function* model() {
    for (const move of moves) yield move;
  }

  async function printedBy(which) {
    await using claude = startScriptedClaude(model, join(root, 'home'), which);
    const options = { input: 'Go.', cwd: root, extendEnv: false, reject: false, lines: true };
    const { stdout, exitCode } = await execa(claude.config.command, [...flags, ...args], options);
    const events = stdout.flatMap((line) => parseClaudeEvent(line) ?? []);
    const ignored = /^(id|tool_use_id|modelUsage|usage|model)$/;
    return JSON.parse(JSON.stringify({ exitCode, events }, (key, value) => (ignored.test(key) ? undefined : value)));
  }
  expect(await printedBy('puppet')).toEqual(await printedBy('real'));
});
