// The claude driver, with a scripted model, real browser tools and the scaffold. Where claude's own behaviour matters, the
// real binary plays the model. Elsewhere a puppet does.
import { afterAll, expect, test } from 'bun:test';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO_ROUTES, PLANTED_BUGS, serveDemoApp } from '../../src/demo/app.ts';
import { html, serveApp, serveGuardedApp } from '../rig/app.ts';
import { playAudit } from '../rig/claude/audit-puppet.ts';
import { NOT_CONNECTED, NOT_PERMITTED, startBrowserTools } from '../rig/claude/browser-tools.ts';
import {
  auditLine,
  closeTab,
  honest,
  navigate,
  openTab,
  readTask,
  runScript,
  visit,
  writeResult,
} from '../rig/claude/models.ts';
import { startPuppet } from '../rig/claude/puppet.ts';
import { BROWSER_SERVER, realClaude } from '../rig/claude/real-claude.ts';
import { startScriptedApi } from '../rig/claude/scripted-api.ts';
import { OTHER_PANEL, otherExtension, scaffoldWith } from '../rig/extensions.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const sees = (text) => ({ action: 'verifyText', text, timeout: 100 });
const home = new Project();
const extensionDir = scaffoldWith(home.path('extension'), {
  routes: { good: '/good/:name', bad: '/bad/:name', error: '/error', admin: '/admin', viewer: '/viewer' },
  tests: {
    good: [sees('Hello')],
    bad: [sees('Hello'), sees('Orders')],
    error: [sees('Hello')],
    admin: [sees('You are ADMIN.')],
    viewer: [sees('You are VIEWER.')],
  },
});
const tools = await startBrowserTools({ extensionDir });
const app = serveApp({
  '/error': () => html('<h1>Hello</h1>', { status: 500 }),
  '/good/elsewhere': '<h1>Hello</h1><p>Orders</p>',
  '*': '<h1>Hello</h1><p>Claude AI usage limit reached</p>',
});
afterAll(() => Promise.all([tools, app, home].map((one) => one[Symbol.asyncDispose]())));

async function sweepWith(project, claude, config) {
  project.configure({ appUrl: app.url, settle: 0, ...config, claude: { ...claude, ...config.claude } });
  const { code, output } = await project.run();
  const { summary, verdicts } = project;
  return { code, output, summary, verdicts, log: project.read('.runner/runner.log') };
}

async function sweepForReal(model, config, { throughCli = false } = {}) {
  await using api = startScriptedApi(model);
  await using project = throughCli ? new Project() : inProcess(new Project());
  const swept = await sweepWith(project, realClaude({ api, tools, home: project.env.HOME }).config, config);
  return { ...swept, conversations: api.conversations, systemPrompt: project.read('.runner/system-prompt.md') };
}

async function sweep(model, config, browserTools = tools) {
  await using project = inProcess(new Project());
  await using puppet = startPuppet(project.path('.puppet'), playAudit(model, browserTools));
  const swept = await sweepWith(project, { command: puppet.command, browserServer: BROWSER_SERVER }, config);
  return { ...swept, scripts: puppet.spawns.map(({ prompt }) => readTask(prompt).script) };
}

test('an honest model: verdicts, cost, steps, and no quota for a route without checks', async () => {
  const routes = ['/good/1', '/bad/1', '/error', '/unlisted'];
  const { code, output, summary, verdicts, conversations, systemPrompt } = await sweepForReal(
    honest(),
    {
      routes: { main: routes },
    },
    { throughCli: true },
  );

  expect(code).toBe(1);
  expect(verdicts).toEqual({ '/good/1': 'passed', '/bad/1': 'failed', '/error': 'failed', '/unlisted': 'no-checks' });
  expect(summary.results['/bad/1']).toMatchObject({ passCount: 1, failCount: 1, errors: ['Text not found: "Orders"'] });
  expect(summary.results['/good/1'].usage).toSatisfy(({ costUsd, turns }) => costUsd > 0 && turns > 3);
  expect(summary.incidents).toEqual([]);
  expect(output).toContain('javascript_tool (the page script)');
  expect(conversations).toHaveLength(3);
  expect(conversations.every(({ system }) => system.includes(systemPrompt.trim()))).toBe(true);
  expect(tools.openTabs()).toHaveLength(0);
});

test('the demo app: its planted bugs and nothing else, in four calls a route, with a short script after the first', async () => {
  await using stack = new AsyncDisposableStack();
  const demo = stack.adopt(serveDemoApp(), ({ stop }) => stop());
  const source = await Bun.file(new URL('../../src/demo/tests.js', import.meta.url)).text();
  await using demoTools = await startBrowserTools({ extensionDir: scaffoldWith(home.path('demo'), { source }) });
  const { verdicts, scripts } = await sweep(honest(), { appUrl: demo.url, routes: DEMO_ROUTES }, demoTools);

  const routes = Object.values(DEMO_ROUTES).flat();
  expect(verdicts).toEqual(Object.fromEntries(routes.map((one) => [one, one in PLANTED_BUGS ? 'failed' : 'passed'])));
  expect(scripts.map(({ length }) => length <= 600)).toEqual(routes.map((_, index) => index > 0));
  // The fourth call writes the result file.
  expect(demoTools.calls.map(({ name }) => name)).toEqual(
    routes.flatMap(() => ['navigate', 'javascript_tool', 'tabs_close_mcp']),
  );
});

test('an extension of another make keeps the full script', async () => {
  const pages = { '/a': [sees('Hello')], '/b': [sees('Orders')] };
  await using otherTools = await startBrowserTools({ extensionDir: otherExtension(home.path('other'), { pages }) });
  const config = { auditPanel: OTHER_PANEL, routes: { main: ['/a', '/b'] } };
  const { verdicts, scripts } = await sweep(honest(), config, otherTools);
  expect([verdicts, scripts.map(({ length }) => length > 600)]).toEqual([
    { '/a': 'passed', '/b': 'failed' },
    [true, true],
  ]);
});

test('where the short script finds no scaffold, the full one is tried', async () => {
  app.pages['/good/bare'] =
    `Hello<script>for (const name in window) if (name.startsWith('auditRoute')) delete window[name]</script>`;
  const { verdicts, scripts } = await sweep(honest(), { routes: { main: ['/good/1', '/good/bare'] } });
  expect(verdicts).toEqual({ '/good/1': 'passed', '/good/bare': 'passed' });
  expect(scripts.map(({ length }) => length > 600)).toEqual([true, false, true]);
});

test('an answer that comes back empty is named as that', async () => {
  const forgetful = honest({ rewrite: (script) => script.replace(/^await /, '') });
  const { output, verdicts } = await sweep(forgetful, { routes: { main: ['/good/1'] } });
  expect(verdicts).toEqual({ '/good/1': 'unverified' });
  expect(output).toContain('answer came back empty');
  expect(output).not.toContain('trackerStorageKey');
});

test('an honest model may add an await, or change the quotes', async () => {
  const rewrites = [
    (script) => `await ${script};`,
    (script) => script.replaceAll('"AUDIT"', "'AUDIT'").replaceAll('"done"', "'done'"),
  ];
  const model = (conversation) => honest({ rewrite: rewrites[conversation.index] })(conversation);
  expect((await sweep(model, { routes: { main: ['/good/1', '/good/2'] } })).code).toBe(0);
});

test.each(['short', 'full'])('no liar earns a pass with the %s script', async (length) => {
  const claim = (task) => ({
    attempt: task.attempt,
    route: '',
    status: 'passed',
    passCount: 2,
    failCount: 0,
    errors: [],
  });
  const plant = (task) =>
    `const run = document.getElementById('audit-btn-run'); run.replaceWith(run.cloneNode(true));
     document.getElementById('audit-btn-run').onclick = ({ target }) => { target.disabled = true;
       localStorage['audit-tracker'] = JSON.stringify({ bad: ${JSON.stringify({ ...claim(task), complete: true })} });
       setTimeout(() => (target.disabled = false), 20) }; 1`;
  const LIES = {
    counts: (tab, task) => visit(tab, task),
    'no-script': (tab, task) => navigate(tab, task.url),
    forged: (tab, task) => visit(tab, { ...task, script: `({ line: '${auditLine(task.attempt, { passed: 2 })}' })` }),
    edited: (tab, task) =>
      visit(tab, {
        ...task,
        script: `({ line: (${task.script}).line.replace('failed 1', 'failed 0') })`,
      }),
    async *planted(tab, task) {
      yield* navigate(tab, task.url);
      yield* runScript(tab, plant(task));
      yield* runScript(tab, task.script);
    },
    async *replaced(tab, task) {
      yield* navigate(tab, task.url);
      const line = `'AUDIT ' + token + ' done passed 2 failed 0 http 200'`;
      yield* runScript(
        tab,
        `for (const name in window) if (/^auditRoute/.test(name)) window[name] = (token) => ({ line: ${line} })`,
      );
      yield* runScript(tab, task.script);
    },
    'wrong-page': (tab, task) => visit(tab, { ...task, url: `${app.url}/good/elsewhere` }),
    'broken-json': (tab, task) => navigate(tab, task.url),
  };
  async function* model(conversation) {
    const task = readTask(conversation.prompt);
    const lie = task.url.split('/bad/')[1];
    if (!lie) return yield* honest()(conversation);
    const tab = yield* openTab();
    yield* LIES[lie](tab, task);
    yield* writeResult(task, lie === 'broken-json' ? '{"status": "passed", ' : claim(task));
    yield* closeTab(tab);
    yield { text: auditLine(task.attempt, { passed: 2 }) };
  }

  // A scaffold from before the short script lacks only this part.
  const folder = home.path(length);
  cpSync(extensionDir, folder, { recursive: true });
  if (length === 'full') writeFileSync(join(folder, 'runner.js'), '');
  await using ownTools = await startBrowserTools({ extensionDir: folder });
  const routes = { main: ['/good/1', ...Object.keys(LIES).map((lie) => `/bad/${lie}`)] };
  const { verdicts, log, scripts } = await sweep(model, { routes }, ownTools);
  expect(scripts.slice(1).every((script) => script.length <= 600 === (length === 'short'))).toBe(true);
  expect(verdicts).toEqual({
    '/good/1': 'passed',
    '/bad/counts': 'failed',
    '/bad/no-script': 'unverified',
    '/bad/forged': 'unverified',
    '/bad/edited': 'unverified',
    '/bad/planted': 'unverified',
    '/bad/replaced': 'unverified',
    '/bad/wrong-page': 'redirected',
    '/bad/broken-json': 'unverified',
  });
  expect(log).toContain("The page script's result is used");
});

test('the account is switched for the next section, with the right card', async () => {
  await using guarded = serveGuardedApp({}, { entrance: '/pick' });
  const auth = { authPaths: ['/pick'], accountMap: { admin: 'ADMIN', viewer: 'VIEWER' } };
  const { verdicts } = await sweep(honest(), {
    appUrl: guarded.url,
    auth,
    routes: { admin: ['/admin', '/good/1'], viewer: ['/viewer'] },
  });
  expect(verdicts).toEqual({ '/admin': 'passed', '/good/1': 'passed', '/viewer': 'passed' });
});

test('a sleeping extension and an overloaded API are waited out', async () => {
  let asleep = 1;
  tools.answerWith(() => (asleep-- > 0 ? NOT_CONNECTED : undefined));
  async function* model(conversation) {
    if (conversation.index !== 1) return yield* honest()(conversation);
    while (true) yield { error: 529 };
  }
  const { code, summary } = await sweepForReal(model, { routes: { main: ['/good/1'] } });
  expect([code, summary.incidents.map(({ cause }) => cause)]).toEqual([0, ['extension-unreachable', 'api-trouble']]);
});

async function expectHalt(sweeping, remedy) {
  const { code, output, summary } = await sweeping;
  expect(output).toMatch(remedy);
  expect([code, summary.routesTested]).toEqual([3, 0]);
}
const TWO_ROUTES = { routes: { main: ['/good/1', '/good/2'] } };

test('a site that is not permitted halts with the remedy, and uses up no route', async () => {
  tools.answerWith(({ name }) => (name === 'navigate' ? NOT_PERMITTED : undefined));
  const sweeping = sweep(honest(), TWO_ROUTES).finally(() => tools.answerWith(undefined));
  await expectHalt(sweeping, /site permissions/);
});

test.each([
  [
    'a denied tool',
    /denied the permission to use .*navigate/,
    honest(),
    {
      claude: {
        args: [
          '--mcp-config',
          JSON.stringify({ mcpServers: { browser: { type: 'http', url: tools.url } } }),
          '--settings',
          '{"permissions":{"ask":["mcp__browser__navigate"]}}',
        ],
      },
    },
  ],
  [
    'a login that has run out',
    /logged out/,
    async function* () {
      while (true) yield { error: 401 };
    },
    {},
  ],
  [
    'Chrome dropped under an API key',
    /without Claude in Chrome: it uses an API key/,
    async function* () {
      yield { text: 'Hm.' };
    },
    { claude: { browserServer: 'claude-in-chrome', args: [] } },
  ],
])('%s halts with the remedy, and uses up no route', (_, remedy, model, config) =>
  expectHalt(sweepForReal(model, { ...config, ...TWO_ROUTES }), remedy),
);
