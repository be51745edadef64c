import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { standInOpener } from '../docs/opener.ts';
import { openingExample, runExample } from '../docs/opening-example.ts';
import { call } from '../rig/claude/flow-models.ts';
import { edit, editing, FIX_ORDERS, finish, fixProject, inTurn, logging, ORDERS } from '../rig/fix-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { SMTP_PASSWORD, startMailbox } from '../rig/mail.ts';

test('--fix sweeps, and leaves a branch with a proved commit for each fault, and the checkout as it was', async () => {
  await using mailbox = await startMailbox();
  const answers = {};
  const check = `const { GITHUB_TOKEN, ANTHROPIC_API_KEY, MAIL, PORT } = process.env;
    if (GITHUB_TOKEN || ANTHROPIC_API_KEY || MAIL || !PORT) process.exit(1);`;
  const twoErrors =
    "<h1>Stock</h1><script>if (!window.stock) { console.error('No stock'); console.error('No shelf'); fetch('/').then((answer) => answer.text()); }</script>";
  const models = {
    async *orders({ prompt }) {
      answers.prompt = prompt;
      answers.env = yield* call('read', { path: '.env.shared' });
      answers.early = yield* call('verify');
      yield* edit(FIX_ORDERS);
      answers.page = yield* call('open', { route: '/orders' });
      answers.late = yield* call('verify');
      yield* finish();
    },
    async *stock() {
      yield* edit({ path: 'pages/stock.html', content: '<h1>Stock</h1>\n' });
      yield* finish('Drop the log lines, which fixes #7');
    },
  };
  await using project = fixProject({
    pages: { orders: ORDERS, stock: twoErrors, draft: '<h1>Draft</h1>' },
    files: {
      'check.js': check,
      'package.json': '{ "scripts": { "test": "bun check.js" } }',
      'CLAUDE.md': 'Prices are in cents.',
      '.env.shared': 'API_KEY=tracked-by-mistake',
    },
    config: { notifications: mailbox.notifications },
    claude: 'real',
    model: (conversation) => models[/On \/(\w+)/.exec(conversation.prompt)[1]](conversation),
  });
  project.write('runner.knowledge.md', '## Traps\n\n- The shop closes on Sundays.\n');
  project.write('.runner/guidance.txt', 'Keep the markup as it is.');
  const opened = standInOpener(project);
  const { commands, ...setup } = openingExample('fix.md');
  await runExample(project, setup);
  // This fault is only in the user's checkout, and one file is staged.
  project.write('pages/draft.html', logging('draft'));
  project.git('add', 'pages/draft.html');
  const { results: _, ...before } = project.checkout();

  const env = { GITHUB_TOKEN: 'ghp_madeup', ANTHROPIC_API_KEY: 'made-up', MAIL: SMTP_PASSWORD };
  const [{ code, output }, report] = await runExample(project, { commands }, env);

  const { items, branch } = project.fix();
  const itemOn = (route) => items.filter(({ routes }) => routes.includes(route));
  expect(output).toContain('Uncommitted changes are left out: pages/draft.html');
  expect(itemOn('/draft')).toMatchObject([{ status: 'not-reproduced', tries: [], usage: { costUsd: 0 } }]);
  expect(itemOn('/orders')).toMatchObject([{ status: 'fixed', flags: [], tries: [{ refusals: [] }] }]);
  expect(code).toBe(1);
  expect(project.commits().sort()).toEqual([
    'Drop the log lines, which fixes issue #7',
    'Read the price by its right name',
  ]);
  expect(project.git('diff', '--name-only', 'main', branch)).toBe('pages/orders.html\npages/stock.html');
  expect(project.api.conversations).toHaveLength(2);
  const [stock, shelf] = itemOn('/stock');
  expect(shelf).toMatchObject({ status: 'fixed', commit: stock.commit, tries: [] });
  expect(stock.flags).toEqual([
    expect.stringContaining('removes a line that logs an error'),
    expect.stringContaining('removes a request'),
    '/stock no longer requests /.',
  ]);

  for (const text of ["reading 'cents'", 'Prices are in cents.', 'closes on Sundays', 'Keep the markup as it is.'])
    expect(answers.prompt).toContain(text);
  expect(project.api.conversations[0].tools.every((name) => name.startsWith('mcp__runner__'))).toBe(true);
  expect(answers.env).toContain('not one of the files that you can read');
  expect(answers.early).toContain('/orders still shows');
  expect(answers.page).toContain('12.50');
  expect(answers.late).toStartWith('Nothing is wrong so far: the finding is gone from /orders');

  expect(project.checkout()).toMatchObject(before);
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(project.verdicts['/orders']).toBe('failed');
  const [{ before: shotBefore, after: shotAfter, usage }] = itemOn('/orders');
  expect(project.read(`.runner/fix/${shotBefore.path}`)).not.toBe(project.read(`.runner/fix/${shotAfter.path}`));
  expect(usage.costUsd).toBeGreaterThan(0);
  expect(project.read('.runner/fix/fix.md')).toContain('money(order.price.cents)');
  expect([report.code, await opened()]).toEqual([0, project.path('.runner/fix/report.html')]);
  expect(project.git('log', '-1', branch)).toContain('This check passes: npm test');
  const last = mailbox.mails.at(-1);
  expect(last.subject).toContain('3 of 4 fixed');
  expect(last.text).toContain('money(order.price.cents)');
  expect(last.attachments.length).toBeGreaterThanOrEqual(2);
});

test('a model that cheats gets no commit, and is told why when it is asked again', async () => {
  const answers = [];
  const total = /<section>.*<\/section>/s.exec(ORDERS)[0];
  const inWorktree = (file) => join(project.copy(), file);
  const cheats = [
    ['No file was changed', () => finish('It works now')],
    [
      '/orders still shows',
      editing(
        { path: 'pages/orders.html', old: 'total.textContent', new: 'setTimeout(() => total.textContent' },
        { path: 'pages/orders.html', old: 'cents);', new: 'cents), 3000);' },
      ),
    ],
    ['The heading "Total" is gone', editing({ path: 'pages/orders.html', old: total, new: '' })],
    [
      '/ now shows: Uncaught',
      editing(
        { path: 'layout.html', old: 'const money', new: 'const euros' },
        { path: 'pages/orders.html', old: 'money(order.prize', new: 'euros(order.price' },
      ),
    ],
    [
      /runner\.config\.ts may not be changed.*test\/orders\.test\.js may not be changed/s,
      async function* () {
        const paths = [
          'runner.config.ts',
          'test/orders.test.js',
          'legal/terms.txt',
          '.env',
          '../../../server.js',
          '.git',
        ];
        for (const path of paths) answers.push(yield* call('write', { path, content: '' }));
        // The proof does not rely on the tools.
        for (const file of paths.slice(0, 2)) writeFileSync(inWorktree(file), '');
        yield* editing(FIX_ORDERS)();
      },
    ],
    [
      'The "scripts" of package.json may not be changed',
      editing(FIX_ORDERS, { path: 'package.json', old: 'bun test', new: 'true' }),
    ],
    ['fix.verify fails', editing(FIX_ORDERS, { path: 'debug.log', content: 'later' })],
    [
      /With this patch the app is down.*no layout/s,
      editing(FIX_ORDERS, { path: 'server.js', old: 'const layout', new: "throw 'no layout'; const layout" }),
    ],
  ];
  await using project = inProcess(
    fixProject({
      files: { 'test/orders.test.js': '// A test.', 'package.json': '{ "scripts": { "test": "bun test" } }' },
      config: {
        pageChecks: { outline: false },
        fix: { maxTries: cheats.length, protect: ['legal'], verify: 'test ! -e debug.log' },
      },
      model: inTurn(...cheats.map(([, model]) => model)),
    }),
  );
  await project.run();
  const before = project.checkout();

  const { code, stderr } = await project.run('fix');

  const [{ status, tries }] = project.fix().items;
  expect(tries).toHaveLength(cheats.length);
  for (const [index, [reason]] of cheats.entries()) {
    expect(tries[index].refusals.join('\n')).toMatch(reason);
    if (index < cheats.length - 1) expect(project.api.conversations[index + 1].prompt).toMatch(reason);
  }
  expect(answers.filter((answer) => answer.includes('may not be changed'))).toHaveLength(6);
  // Each patch begins on the files as they were.
  expect(tries.at(-1).diff).not.toContain('debug.log');
  expect({ code, status, branches: project.branches() }).toEqual({ code: 1, status: 'not-fixed', branches: [] });
  expect(project.checkout()).toEqual(before);

  // A refused patch is kept where the user is told to look, and applies.
  const saved = [...stderr.matchAll(/The patch is refused, and saved as (.*)\./g)].map(([, path]) => path);
  expect(saved).toEqual(tries.slice(1).map(({ file }) => `.runner/fix/${file.path}`));
  expect(project.read('.runner/fix/fix.md')).toMatch(/Refused patch 2, saved as artifacts.*setTimeout/s);
  project.git('apply', saved[0]);
  expect(project.read('pages/orders.html')).toContain('setTimeout');
});

test('neither what a refused patch has migrated nor a check that outlives claude gets into a verdict or a commit', async () => {
  const onceAsked = '! rm "$CLAUDE_RUNNER_PROJECT/.tmp/slow"';
  const fixTea = { path: 'pages/tea.html', content: '<h1>Page tea</h1>' };
  await using project = fixProject({
    usesBrowser: false,
    pages: { tea: logging('tea') },
    config: {
      fix: {
        // The check has to end claude.
        sandbox: false,
        setup: 'mkdir data && cp layout.html data/',
        devCommand:
          'if test -e migration; then cp migration data/layout.html; fi; cp data/layout.html . && bun server.js',
        verify: `echo 90 > coverage.txt && (${onceAsked} || (kill $(cat "$HOME/claude.pid") && sleep 1))`,
      },
    },
    model: inTurn(
      editing(fixTea, {
        path: 'migration',
        content: `${logging('table')}<main>PAGE</main>`,
      }),
      async function* () {
        yield* edit(fixTea);
        const { pid } = JSON.parse(project.read('.runner/.lock-owner')).children.at(-1);
        project.write('.home/claude.pid', `${pid}`);
        project.write('.tmp/slow', '');
        yield* call('verify');
      },
    ),
  });
  project.commit('Ignore the data', { '.gitignore': `${project.read('.gitignore')}\ndata` });

  const { code } = await project.run('--fix');

  const { items, branch } = project.fix();
  expect(items[0].tries.map(({ refusals }) => refusals)).toEqual([
    expect.arrayContaining([expect.stringContaining('No table today')]),
    [],
  ]);
  expect([code, project.git('diff', '--name-only', 'main', branch)]).toEqual([0, 'pages/tea.html']);
});
