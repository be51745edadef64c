import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { call } from '../rig/claude/flow-models.ts';
import { finish, fixProject, logging } from '../rig/fix-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { until } from '../rig/project.ts';

const loggingPages = (...names) => Object.fromEntries(names.map((name) => [name, logging(name)]));
const pageOf = ({ prompt }) => /On \/(\w+)/.exec(prompt)[1];

async function* fixPage(conversation) {
  const name = pageOf(conversation);
  // Not `edit`, which throws: claude outlives a killed runner by a moment, and then finds no tools.
  yield* call('write', { path: `pages/${name}.html`, content: `<h1>Page ${name}</h1>\n` });
  yield* finish(`Fix ${name}`);
}

test('after kill -9 in each phase, the checkout is as it was, no process is left, and the next start goes on', async () => {
  const names = ['tea', 'milk'];
  const [handedOver, killed] = [Promise.withResolvers(), Promise.withResolvers()];
  const answered = [];
  let mayAnswer = false;
  await using project = fixProject({
    usesBrowser: false,
    pages: loggingPages(...names),
    // With these, no phase is over before its kill.
    config: { fix: { setup: 'sleep 0.3', verify: 'sleep 0.3' } },
    async *model(conversation) {
      // An earlier kill may come so late that claude has been asked.
      if (!mayAnswer) yield { stall: true };
      yield* fixPage(conversation);
      answered.push(pageOf(conversation));
      handedOver.resolve();
      await killed.promise;
    },
  });
  await project.run();
  project.write('notes.txt', 'Not committed.');
  const before = project.checkout();

  // Each kill comes a seeded time after the start of a phase, so that every phase is hit on a machine of any speed.
  const phases = [
    'Setting up',
    'Starting the app',
    'Reproducing',
    'Sweeping all',
    'hand-over',
    'Proving',
    '✓',
    'Asking',
    'Resuming',
  ];
  const delays = await fc.sample(fc.nat(300), { seed: 15, numRuns: phases.length, unbiased: true });
  let committed = [];
  for (const [index, phase] of phases.entries()) {
    mayAnswer ||= phase === 'hand-over';
    const running = project.start(['fix'], { usesBrowser: phase === 'Reproducing' });
    // A patch that was stored just before the last kill is proved without asking claude.
    const line = phase === 'Asking' ? /Asking|Proving/ : phase;
    await (phase === 'hand-over' ? handedOver.promise : running.says(line));
    await Bun.sleep(delays[index]);
    expect((await running.kill()).code).toBe(137);
    if (phase === 'hand-over') killed.resolve();

    await until(() => project.processes().length === 0, `the processes of a kill in "${phase}" to end`, 30_000);
    expect(project.checkout()).toEqual(before);
    const commits = project.fix().items.flatMap(({ commit }) => commit ?? []);
    expect(commits).toEqual(expect.arrayContaining(committed));
    committed = commits;
  }
  expect((await project.run('status')).stdout).toContain('interrupted');

  expect((await project.run('fix')).code).toBe(0);
  expect(project.branches()).toHaveLength(1);
  expect(project.commits().sort()).toEqual(names.map((name) => `Fix ${name}`).sort());
  expect(project.fix().items.map(({ tries }) => tries.length)).toEqual([1, 1]);
  // The first patch was kept from the moment that claude handed it over.
  const [first, ...later] = answered;
  expect(later).not.toContain(first);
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
    usesBrowser: false,
    pages: loggingPages('tea', 'milk', 'rice', 'salt', 'oats'),
    async *model(conversation) {
      if (conversation.index > 0) return yield* givingUp();
      asked.resolve();
      await mayAnswer.promise;
      yield* fixPage(conversation);
    },
  });
  await project.run();
  // Only the commands that sweep need a process of their own, in which no browser is used.
  inProcess(project);
  const fix = () => project.start(['fix']).done;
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
  expect(await fix()).toMatchObject({ code: 3, stderr: expect.stringContaining('budget.maxCostUsd') });
  expect(project.api.conversations).toHaveLength(1);

  project.configure({});
  expect(await fix()).toMatchObject({ code: 3, stderr: expect.stringContaining('3 items in a row') });
  expect(statuses()).toEqual(['fixed', 'not-fixed', 'not-fixed', 'not-fixed', 'pending']);
  expect(project.fix().items[1].reason).toContain('another service');
  expect(project.commits()).toHaveLength(1);
});

test('an app that does not work in its copy is a fault of the set-up, and costs no model', async () => {
  await using project = fixProject({ usesBrowser: false, pages: loggingPages('tea') });
  project.git('rm', '--cached', 'pages/index.html');
  project.git('commit', '--message', 'Leave the home page untracked');
  await project.run();

  const { code, stderr } = await project.run('fix', `[${project.summary.findings[0].id}]`);

  expect(stderr).toContain('Use devServer.setup to install or copy');
  expect({ code, asked: project.api.conversations.length }).toEqual({ code: 2, asked: 0 });
  expect(project.fix().items).toMatchObject([{ status: 'pending' }]);
  await inProcess(project).run('reset');
  expect(project.has('.runner/fix')).toBe(false);
});
