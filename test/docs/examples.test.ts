// Each page's opening example, read from the page and run as written. Pages share a sweep where they can, to save CPU.
import { afterAll, describe, expect, test } from 'bun:test';
import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { scripts } from '../../package.json';
import { devServerApp, freePort, html, redirect, serveApp, serveGuardedApp } from '../rig/app.ts';
import { call, submit } from '../rig/claude/flow-models.ts';
import { shellQuote, writeLauncher } from '../rig/claude/launcher.ts';
import { audits } from '../rig/claude/puppet.ts';
import { flowProject, ORDER } from '../rig/flow-project.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { SMTP_PASSWORD, startMailbox } from '../rig/mail.ts';
import { Project, ROOT } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';
import { byTask, reviewProject } from '../rig/review-project.ts';
import { workflowNamed } from '../rig/workflows.ts';
import { standInOpener } from './opener.ts';
import { openingExample, PAGES, parseExample, runExample } from './opening-example.ts';

const APP_URL = 'http://localhost:3000';
/** Page -> the test file that runs its example. */
const RUN_ELSEWHERE = {
  'compare.md': 'test/e2e/compare.test.ts',
  'export.md': 'test/e2e/export.test.ts',
  'explore.md': 'test/e2e/explore.test.ts',
  'fix.md': 'test/e2e/fix.test.ts',
  'copy.md': 'test/e2e/fix-sandbox.test.ts',
};

const SHOP_SERVER = `const script = await Bun.file('src/orders.js').text();
const page = () => new Response('<h1>Shop</h1><script type="module">' + script + '</script>', { headers: { 'content-type': 'text/html' } });
Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, fetch: page });`;

const tested = new Set<string>();
function testPages(pages: string[], story: string, body: () => Promise<void>) {
  for (const page of pages) tested.add(page);
  test(`${pages.join(', ')}: ${story}`, body);
}

const shared = new AsyncDisposableStack();
afterAll(() => shared.disposeAsync());

/** A set-up that several tests share. The first to ask for it makes it, so each test can also run alone. */
function once(setUp) {
  let made: Promise<unknown> | undefined;
  return () => {
    made ??= setUp();
    return made;
  };
}

const codesOf = (results) => results.map(({ code }) => code);

/** Makes the checkout the project's dev dependency, for imports and for `bunx`. */
function linkPackage(project: Project) {
  mkdirSync(project.path('node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, project.path('node_modules/claude-runner'));
  symlinkSync(join(ROOT, 'bin/cli.ts'), project.path('node_modules/.bin/claude-runner'));
  // Not every install of Bun has this alias.
  writeFileSync(project.path('.bin/bunx'), '#!/bin/sh\nexec bun x "$@"\n', { mode: 0o755 });
}

test('every page opens with an example, and a test runs it', () => {
  for (const page of PAGES) openingExample(page);
  expect(PAGES.filter((page) => !tested.has(page) && !RUN_ELSEWHERE[page])).toEqual([]);
  for (const page of PAGES.filter((one) => RUN_ELSEWHERE[one])) {
    expect(readFileSync(join(ROOT, RUN_ELSEWHERE[page]), 'utf8')).toContain(`openingExample('${page}'`);
  }
});

test.each([
  ['an example under a heading', '# Page\n\nWhat for.\n\n## Use\n\n```sh\nclaude-runner\n```\n'],
  ['an example after a table', '# Page\n\nWhat for.\n\n| A |\n\n```sh\nclaude-runner\n```\n'],
  ['no word on what it is for', '# Page\n\n```sh\nclaude-runner\n```\n'],
  ['only sample output', '# Page\n\nWhat for.\n\n```\n3 passed\n```\n'],
])('a page with %s is refused', (_, markdown) => {
  expect(() => parseExample('page.md', markdown)).toThrow('page.md');
});

describe('a shop with two broken pages', () => {
  const swept = once(async () => {
    const app = shared.use(
      serveApp({
        '/': '<h1>Shop</h1>',
        '/orders': '<h1>Orders</h1><script>loadOrders()</script>',
        '/old-orders': () => redirect('/orders?old'),
        '/nope': () => html('<h1>Not found</h1><script>console.error("No such page")</script>', { status: 404 }),
      }),
    );
    const project = shared.use(new Project());
    await runExample(project, openingExample('configuration.md', { [APP_URL]: app.url }));
    await runExample(project, { configKeys: 'workers: 1,' });
    return { project, results: await runExample(project, openingExample('commands.md')) };
  });

  testPages(['configuration.md', 'commands.md'], 'it is listed and swept', async () => {
    const { project, results } = await swept();
    const [dryRun, , status] = results;

    expect(codesOf(results)).toEqual([0, 1, 0]);
    expect(dryRun.stdout).toContain('/#/cart');
    expect(status.stdout).toContain('5 of 5 done: 2 passed, 3 failed');
    expect(project.summary.findings.map(({ check }) => check).sort()).toEqual(['consoleErrors', 'uncaughtErrors']);
  });

  testPages(['reports.md'], 'its report is opened, and saved as Markdown', async () => {
    const { project } = await swept();
    const opened = standInOpener(project);

    expect(codesOf(await runExample(project, openingExample('reports.md')))).toEqual([0, 0]);
    expect(await opened()).toBe(project.path('.runner/report.html'));
    expect(project.read('sweep.md')).toContain('loadOrders is not defined');
  });

  testPages(['github.md'], 'its findings are filed', async () => {
    const { project } = await swept();
    await using github = serveGitHub();
    const [first, second] = project.summary.findings;
    const example = openingExample('github.md', { '3f9a1c2e': first.id, '77b0d4aa': second.id });

    expect(codesOf(await runExample(project, example, github.env))).toEqual([0]);
    expect(github.issues.map(({ title }) => title)).toEqual(
      [first, second].map(({ message }) => expect.stringContaining(message)),
    );
  });
});

const OF_ONE_SWEEP = ['sign-in.md', 'page-checks.md', 'audit-extension.md', 'browsers.md'];
testPages(OF_ONE_SWEEP, 'a sweep signs in, and runs both kinds of check on both devices', async () => {
  await using app = serveGuardedApp({
    '/admin': '<h1>Admin</h1><input><script>console.error("ResizeObserver loop"); fetch("/api/metrics")</script>',
    '/api/metrics': () => new Response(null, { status: 400 }),
  });
  app.pages['/orders'] = (_, url) => `<h1>Orders</h1><form><input type="search" name="q" aria-label="Search"></form>
    <table>${'<tr><td>Fern'.repeat(url.searchParams.get('q') === 'fern' ? 2 : 9)}</table>`;
  await using project = new Project({ appUrl: app.url, settle: 0, workers: 1, strategy: 'parallel' });
  cpSync(join(ROOT, 'extension-scaffold'), project.path('audit-extension'), { recursive: true });
  const own = { 'sign-in.md': { 'routes: {': "routes: { shop: ['/orders'],", 'correct horse': 'ada-s3cret' } };
  for (const page of OF_ONE_SWEEP) await runExample(project, openingExample(page, own[page]));
  await project.run();

  expect(app.seen).toContain('ada /admin');
  expect(project.summary.findings).toMatchObject([{ check: 'accessibility', routes: ['/admin'] }]);
  expect(project.verdicts).toEqual({ '/admin': 'failed', '/orders': 'passed' });
  expect(app.hits).toContain('/orders?q=fern');
  const targets = project.events('planned')[0].jobs.map(({ browser, device }) => `${browser} ${device}`);
  expect(targets.sort()).toEqual(['chromium desktop', 'chromium iPhone 15']);
});

testPages(['claude.md'], 'claude gets the notes, and the sweep halts at its budget', async () => {
  await using project = await puppetProject({ routes: { main: ['/a', '/b'] } }, (spawn) =>
    audits(spawn, { result: { total_cost_usd: 6 } }),
  );
  // The example's `claude` key replaces the one that names the puppet.
  writeLauncher(project.path('.bin'), [shellQuote(project.puppet.command)]);

  expect(codesOf(await runExample(project, openingExample('claude.md')))).toEqual([3]);
  expect(project.verdicts).toEqual({ '/a': 'passed' });
  expect(project.read('.runner/system-prompt.md')).toContain('Close it with Skip.');
});

testPages(['recovery.md', 'notifications.md'], 'the app is started, and the result goes out both ways', async () => {
  const { appUrl, devServer } = await devServerApp();
  const posts = [];
  await using webhook = serveApp({ '*': async (request) => `${posts.push(await request.json())}` });
  await using mailbox = await startMailbox();
  await using project = await puppetProject({ appUrl, routes: { main: ['/'] } });
  project.write(
    'package.json',
    JSON.stringify({ scripts: { dev: `PORT=${devServer.env.PORT} ${devServer.command}` } }),
  );
  const smtp = { 'smtp.mailgun.org': '127.0.0.1', 'port: 587': `port: ${mailbox.notifications.smtp.port}` };
  await runExample(project, openingExample('notifications.md', smtp));
  // The page's time would halt a test that happens to run then.
  const inTwoHours = new Date(Date.now() + 7_200_000).toTimeString().slice(0, 5);
  await runExample(project, openingExample('recovery.md', { '07:30': inTwoHours }));
  const env = { SMTP_USER: 'runner', SMTP_PASS: SMTP_PASSWORD, SLACK_WEBHOOK_URL: `${webhook.url}/hook` };

  expect(await project.start([], { env }).done).toMatchObject({ code: 0 });
  expect(project.has('server-pids')).toBe(true);
  expect(mailbox.mails.at(-1)).toMatchObject({
    to: { text: 'team@example.com' },
    subject: expect.stringContaining('passed'),
  });
  expect(posts.at(-1)).toMatchObject({ milestone: 'finished', routesPassed: 1 });
});

testPages(['getting-started.md', 'troubleshooting.md'], 'an app goes from no config to a report', async () => {
  await using app = serveApp({ '/': '<h1>Shop</h1>' });
  await using project = new Project();
  const opened = standInOpener(project);
  const example = openingExample('getting-started.md', { [APP_URL]: app.url });

  expect(codesOf(await runExample(project, example))).toEqual([0, 0, 0, 0]);
  expect(project.verdicts).toEqual({ '/': 'passed' });
  expect(await opened()).toBe(project.path('.runner/report.html'));
  expect(example.commands.join()).toContain(openingExample('troubleshooting.md').commands.join());
});

testPages(['discovery.md'], 'a config is written, and gains the page that the app has gained', async () => {
  await using app = serveApp({ '/': '<h1>Wiki</h1><a href="/?do=edit">Edit</a>', '/news': '<h1>News</h1>' });
  await using project = new Project();
  const [init, ...later] = openingExample('discovery.md', { [APP_URL]: app.url }).commands;

  expect(codesOf(await runExample(project, { commands: [init] }))).toEqual([0]);
  app.pages['/'] += '<a href="/news">News</a>';
  expect(codesOf(await runExample(project, { commands: later }))).toEqual([0]);
  expect(project.read('runner.config.ts')).toContain("'/news'");
  expect(app.hits).not.toContain('/?do=edit');
});

testPages(['library.md', 'ci.md'], 'a program prints an error, which as a baseline fails no pull request', async () => {
  const page = '<h1>Shop</h1><script>nope()</script>';
  await using app = serveApp({ '/': page });
  const port = await freePort();
  await using project = new Project({ appUrl: `http://127.0.0.1:${port}`, routes: { main: ['/'] } });
  linkPackage(project);

  const [{ stdout }] = await runExample(project, openingExample('library.md', { [APP_URL]: app.url }));
  expect(stdout).toMatch(/^\/ script .*nope is not defined\nfinished 1\n$/);

  project.write('package.json', JSON.stringify({ scripts: { start: 'bun server.ts' } }));
  project.write(
    'server.ts',
    `import { serveApp } from '${ROOT}/test/rig/app.ts';\nserveApp({ '/': '${page}' }, { port: ${port} });`,
  );
  await runExample(project, openingExample('ci.md'));
  const { steps } = parse(project.read('.github/workflows/sweep.yml')).jobs.sweep;
  const [_install, sweep, keepBaseline] = steps.flatMap(({ run }) => run ?? []);
  const commands = [keepBaseline, 'rm -r .runner', sweep];

  expect(codesOf(await runExample(project, { commands }, { CI: 'true' }))).toEqual([0, 0, 0]);
  expect(project.summary).toMatchObject({ comparedWith: 'baseline', changes: { stillFailing: ['/'] } });
});

testPages(['flows.md'], 'the flow is recorded as the page shows it, and replayed', async () => {
  const { files, commands } = openingExample('flows.md');
  const { 'flows/create-order.flow.yaml': shown, ...text } = files;
  const orders = new Map<string, number>();
  const rowOf = ([customer, total]) =>
    `<tr><td>${customer}<td>${total.toFixed(2)}<td><form method="post" action="/delete?customer=${customer}"
      onsubmit="return confirm('Delete it?')"><button>Delete</button></form>`;
  await using app = serveApp({
    '/orders': () => `<h1>Orders</h1><table>${[...orders].map(rowOf).join('')}</table>
      <form method="post" action="/save"><label>Customer <input name="customer"></label>
      <label>Quantity <input name="quantity"></label><button>Save</button></form>`,
    async '/save'(request) {
      const { customer, quantity } = Object.fromEntries(await request.formData());
      orders.set(customer, quantity * 10);
      return redirect('/orders');
    },
    '/delete'(_, url) {
      orders.delete(url.searchParams.get('customer'));
      return redirect('/orders');
    },
  });
  const recording = parse(shown);
  // The runner itself opens the flow's first page.
  const model = () => submit({ ...recording, steps: recording.steps.slice(1) });
  await using project = flowProject({ config: { appUrl: app.url, auth: {} }, model });

  expect(codesOf(await runExample(project, { files: text, commands }))).toEqual([0]);
  expect(parse(project.read('flows/create-order.flow.yaml'))).toEqual(recording);
  expect([project.flowVerdicts(), project.api.conversations.length]).toEqual([{ 'create-order': 'passed' }, 1]);
});

describe('a shop in git', () => {
  const model = byTask({
    async *learn() {
      const entry = { section: 'screens', name: '/orders', text: 'Lists the orders.', files: ['src/orders.js'] };
      yield* call('write', { entries: [entry] });
      yield* call('draft', { flows: [{ name: 'order', title: 'Order', start: '/orders', items: ORDER.items }] });
      yield* call('finish');
    },
    derive: () => call('finish', { criteria: [] }),
  });
  function shopInGit(app, more = {}) {
    return reviewProject({
      model,
      config: { appUrl: app.url, auth: {}, workers: 1, routes: { main: ['/'] }, ...more },
    });
  }

  testPages(['learn.md'], 'the knowledge file and a draft are written', async () => {
    await using app = serveApp({ '/orders': '<h1>Orders</h1>' });
    await using project = shopInGit(app);

    expect(codesOf(await runExample(project, openingExample('learn.md')))).toEqual([0]);
    expect(project.read('runner.knowledge.md')).toContain('- `/orders`: Lists the orders.');
    expect(project.read('flows/order.flow.md')).toContain('draft: true');
  });

  testPages(['review.md'], 'a branch with a new error is blocked, as is its pull request', async () => {
    const port = await freePort();
    const devServer = { command: 'bun server.js', env: { PORT: `${port}` } };
    await using project = shopInGit({ url: `http://127.0.0.1:${port}` }, { devServer });
    project.commit('Serve the shop', { 'server.js': SHOP_SERVER });
    const baseCommit = project.git('rev-parse', 'HEAD');
    project.git('switch', '--create', 'my-branch');
    const headCommit = project.commit('Show the total', { 'src/orders.js': 'export const total = 3 * prize;\n' });
    const opened = standInOpener(project);

    expect(codesOf(await runExample(project, openingExample('review.md')))).toEqual([1, 0]);
    expect(project.review()).toMatchObject({
      verdict: 'block',
      newErrors: [{ message: expect.stringContaining('prize') }],
    });
    expect(await opened()).toBe(project.path('.runner/review/report.html'));

    // GitHub's own actions cannot run here, so this is the one step of the called workflow that runs the CLI.
    const caller = workflowNamed('review-on-push.yml');
    const called = workflowNamed(caller.jobs.review.uses.replace('./.github/workflows/', ''));
    const { run } = called.jobs.review.steps.find(({ name }) => name === 'Review');
    await using github = serveGitHub({ gitDir: project.dir });
    const { number } = github.addPull({ baseCommit, headCommit });
    project.write('.git/info/exclude', 'node_modules');
    linkPackage(project);
    // A preview has no base beside it, so its review needs the baseline.
    project.git('switch', 'main');
    await project.sweep();
    project.git('switch', 'my-branch');
    project.write('.tmp/baseline/summary.json', project.read('.runner/summary.json'));
    renameSync(project.path('.runner/snapshots'), project.path('.tmp/baseline/snapshots'));
    const PREVIEW_URL = `http://127.0.0.1:${port}`;
    const env = { ...github.env, PR: `${number}`, PREVIEW_URL, RUNNER_TEMP: project.path('.tmp'), CI: 'true' };

    expect(codesOf(await runExample(project, { commands: [run] }, env))).toEqual([1]);
    expect(github.reviews).toMatchObject([{ commit_id: headCommit, state: 'CHANGES_REQUESTED' }]);
    expect(project.has('.runner/snapshots/.latest')).toBe(true);
  });
});

testPages(['changelog.md'], "the first release's config and stopped sweep are read", async () => {
  await using project = new Project();
  linkPackage(project);
  const release = join(ROOT, 'test/state/release-1');
  cpSync(join(release, 'runner.config.ts'), project.path('runner.config.ts'));
  cpSync(join(release, 'state'), project.path('.runner'), { recursive: true });
  await using app = serveApp();
  const results = await runExample(project, openingExample('changelog.md'), { SHOP_URL: app.url });

  expect(results).toMatchObject([
    { code: 0, stdout: expect.stringContaining('/throws') },
    { code: 0, stdout: expect.stringContaining('/error') },
  ]);
});

describe('a clone', () => {
  /** Its `setup` does nothing, as the real one installs from the network. */
  function clone() {
    const project = new Project();
    for (const folder of ['src', 'test']) symlinkSync(join(ROOT, folder), project.path(folder));
    project.write('package.json', JSON.stringify({ scripts: { ...scripts, setup: 'true' } }));
    return project;
  }

  testPages(['architecture.md'], 'the rules for imports are checked', async () => {
    await using project = clone();
    const { commands } = openingExample('architecture.md');

    expect(await runExample(project, { commands })).toMatchObject([
      { code: 0, stderr: expect.stringMatching(/ [1-9]\d* pass/) },
    ]);
  });

  testPages(['performance.md'], 'a part of the benchmark prints its figures', async () => {
    await using project = clone();
    const [{ stdout }] = await runExample(project, openingExample('performance.md'), { ROUNDS: '1' });

    // Beside other tests, a time may miss its bound.
    expect(stdout).toMatch(/50,000 URLs +\d+ ms +(ok|MISS).*\n.*is refused +[\d.]+ ms/);
  });
});
