import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { call } from '../rig/claude/flow-models.ts';
import { edit, editing, finish, fixProject, inTurn, logging, MEND_ORDERS } from '../rig/fix-project.ts';
import { until } from '../rig/project.ts';

const loggingPages = (...names) => Object.fromEntries(names.map((name) => [name, logging(name)]));
const pageOf = ({ prompt }) => /On \/(\w+)/.exec(prompt)[1];

async function* mendPage(conversation) {
  const name = pageOf(conversation);
  yield* edit({ path: `pages/${name}.html`, content: `<h1>Page ${name}</h1>\n` });
  yield* finish(`Mend ${name}`);
}

test('after kill -9 at ten seeded moments, the checkout is as it was, no process is left, and the next start goes on', async () => {
  const names = ['tea', 'milk', 'rice'];
  await using project = fixProject({
    pages: loggingPages(...names),
    config: { fix: { setup: 'sleep 0.3', verify: 'sleep 0.2' } },
    model: mendPage,
  });
  await project.run();
  project.write('notes.txt', 'Not committed.');
  const before = project.checkout();

  // Each moment is a seeded time after the start of a phase, so that every phase is hit on a machine of any speed.
  const phases = [
    'Setting up',
    'Starting the app',
    'Reproducing',
    'Sweeping all',
    'Asking',
    'Asking',
    'Proving',
    'Proving',
    '✓',
    'Going on',
  ];
  const delays = await fc.sample(fc.nat(300), { seed: 15, numRuns: phases.length, unbiased: true });
  let committed = [];
  for (const [index, phase] of phases.entries()) {
    const running = project.start(['fix']);
    await running.says(phase);
    await Bun.sleep(delays[index]);
    expect((await running.kill()).code).toBe(137);

    await until(() => project.processes().length === 0, `the processes of a kill in "${phase}" to end`, 30_000);
    expect(project.checkout()).toEqual(before);
    const commits = project.fix().items.flatMap(({ commit }) => commit ?? []);
    expect(commits).toEqual(expect.arrayContaining(committed));
    committed = commits;
  }
  expect((await project.run('status')).stdout).toContain('interrupted');

  expect((await project.run('fix')).code).toBe(0);
  expect(project.branches()).toHaveLength(1);
  expect(project.commits().sort()).toEqual(names.map((name) => `Mend ${name}`).sort());
  expect(project.fix().items.map(({ tries }) => tries.length)).toEqual([1, 1, 1]);
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(project.checkout()).toEqual(before);
}, 240_000);

test('it holds the lock, follows pause, stop and the budget, and halts after three that it could not fix', async () => {
  const asked = Promise.withResolvers();
  const mayAnswer = Promise.withResolvers();
  async function* givingUp() {
    yield* call('give_up', { reason: 'The cause is in another service.' });
  }
  await using project = fixProject({
    pages: loggingPages('tea', 'milk', 'rice', 'salt', 'oats'),
    async *model(conversation) {
      if (conversation.index > 0) return yield* givingUp();
      asked.resolve();
      await mayAnswer.promise;
      yield* mendPage(conversation);
    },
  });
  await project.run();
  const statuses = () => project.fix().items.map(({ status }) => status);

  const running = project.start(['fix']);
  await asked.promise;
  expect((await project.run()).code).toBe(2);
  await project.run('pause');
  mayAnswer.resolve();
  await running.says('Paused');
  expect(JSON.parse((await project.run('status', '--json')).stdout)).toMatchObject({
    state: 'paused',
    passed: 1,
    pending: 4,
  });
  await project.run('stop');
  expect((await running.done).code).toBe(0);
  expect(project.fix().state).toBe('stopped');

  project.configure({ budget: { maxCostUsd: project.fix().items[0].usage.costUsd } });
  expect(await project.run('fix')).toMatchObject({ code: 3, stderr: expect.stringContaining('budget.maxCostUsd') });
  expect(project.api.conversations).toHaveLength(1);

  project.configure({});
  expect(await project.run('fix')).toMatchObject({ code: 3, stderr: expect.stringContaining('3 in a row') });
  expect(statuses()).toEqual(['fixed', 'not-fixed', 'not-fixed', 'not-fixed', 'pending']);
  expect(project.fix().items[1].reason).toContain('another service');
  expect(project.commits()).toHaveLength(1);
});

test('an outage costs no try: not an overload, a usage limit, or a check that fails without the change too', async () => {
  const prompts = [];
  await using project = fixProject({
    config: { fix: { maxTries: 1, verify: 'test ! -e "$CLAUDE_RUNNER_PROJECT/.tmp/database-down"' } },
    model: inTurn(
      async function* () {
        yield* edit(MEND_ORDERS);
        while (true) yield { error: 529, headers: { 'x-should-retry': 'false' } };
      },
      async function* () {
        yield { text: `Claude AI usage limit reached|${Math.ceil(Date.now() / 1000) + 1}` };
      },
      async function* ({ prompt }) {
        prompts.push(prompt);
        project.write('.tmp/database-down', '');
        yield* editing()();
      },
    ),
  });
  await project.run();

  const halted = await project.run('fix');
  expect(halted).toMatchObject({ code: 3, stderr: expect.stringContaining('a check that passed before now fails') });
  expect(halted.stderr).toMatch(/overloaded.*Waiting until.*usage limit.*Waiting until/s);
  expect(prompts[0]).toMatch(/You were cut off.*order\.price/s);
  expect(project.fix().items).toMatchObject([{ status: 'pending', tries: [] }]);

  expect((await project.run('fix')).code).toBe(3);

  rmSync(project.path('.tmp/database-down'));
  expect((await project.run('fix')).code).toBe(0);
  // To look at the branch is not to start anew.
  project.git('switch', project.fix().branch);
  expect((await project.run('fix')).stdout).toContain('1 of 1 fixed');
  expect(project.api.conversations).toHaveLength(3);
});

test('an app that does not work in the worktree is a fault of the set-up, and costs no model', async () => {
  await using project = fixProject({});
  project.git('rm', '--cached', 'pages/index.html');
  project.git('commit', '--message', 'Leave the home page untracked');
  await project.run();

  const { code, stderr } = await project.run('fix', `[${project.summary.findings[0].id}]`);

  expect(stderr).toContain('Have fix.setup install or copy');
  expect({ code, asked: project.api.conversations.length }).toEqual({ code: 2, asked: 0 });
  expect(project.fix().items).toMatchObject([{ status: 'pending' }]);
  await project.run('reset');
  expect(project.has('.runner/fix')).toBe(false);
});

test('a page that is down with and without the try halts the fix, and a check that fails only once is flagged', async () => {
  const marker = (name) => `"$CLAUDE_RUNNER_PROJECT/.tmp/${name}"`;
  await using project = fixProject({
    pages: loggingPages('tea'),
    config: {
      fix: {
        maxTries: 1,
        devCommand: `if test -e ${marker('down')}; then rm pages/tea.html; fi; bun server.js`,
        verify: `if grep -q console pages/tea.html; then true; else ! rm ${marker('blip')}; fi`,
      },
    },
    async *model(conversation) {
      project.write('.tmp/down', '');
      yield* mendPage(conversation);
    },
  });
  // The finding keeps its id, though its message has a word that only a fix masks.
  project.write('.env.docker', 'DB_PASSWORD=No tea today');
  await project.run();

  expect(await project.run('fix')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('something else has gone wrong'),
  });
  rmSync(project.path('.tmp/down'));
  project.write('.tmp/blip', '');

  expect((await project.run('fix')).code).toBe(0);
  expect(project.fix().items[0].flags).toContainEqual(expect.stringMatching(/showed only once.*fix.verify fails/));
  expect(project.api.conversations).toHaveLength(1);
});

test('a fault that goes by itself is not called fixed', async () => {
  await using project = fixProject({
    pages: loggingPages('tea'),
    config: { fix: { setup: 'cp "$CLAUDE_RUNNER_PROJECT/pages/tea.html" pages/' } },
    async *model() {
      project.write('pages/tea.html', '<h1>Page tea</h1>');
      yield* editing({ path: 'notes.txt', content: 'Nothing to do with it.' })();
    },
  });

  const { code } = await project.run('--fix');

  expect(project.fix().items).toMatchObject([
    { status: 'not-reproduced', reason: expect.stringContaining('later did not') },
  ]);
  expect({ code, branches: project.branches() }).toEqual({ code: 1, branches: [] });
});
