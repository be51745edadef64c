// Reviews that start the base by themselves. Nothing is swept first.
import { expect, test } from 'bun:test';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { serveApp } from '../rig/app.ts';
import { call, submit } from '../rig/claude/flow-models.ts';
import { startScriptedClaude } from '../rig/claude/scripted-claude.ts';
import { click, sees } from '../rig/flow-project.ts';
import { withGit } from '../rig/git.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, ROOT } from '../rig/project.ts';
import { byTask, taskOf } from '../rig/review-project.ts';

const TRIAL = join(ROOT, 'test/bench/review-trial');

/** The trial's app of payments, on a new branch. Its flow makes a payment, and checks no balance. */
function bankProject(models: object, config = {}) {
  const stack = new AsyncDisposableStack();
  const project = inProcess(new Project());
  const { api, config: claude } = stack.use(startScriptedClaude(byTask(models), project.env.HOME));
  stack.defer(project[Symbol.asyncDispose].bind(project));
  cpSync(join(TRIAL, 'bank'), project.dir, { recursive: true });
  project.configure({
    ...{ appUrl: 'http://127.0.0.1:8000', driver: 'direct', routes: { main: ['/', '/payments'] }, claude },
    ...{ devServer: { command: 'bun server.js', env: { PORT: '8000' } }, ...config },
  });
  withGit(project).git('switch', '--create', 'change');
  return Object.assign(project, {
    promptOf: (task: string) => api.conversations.find((one) => taskOf(one) === task).prompt,
    tasks: () => api.conversations.map(taskOf),
    review: () => JSON.parse(project.read('.runner/review/review.json')),
    edit: (file: string, old: string, text: string) => project.write(file, project.read(file).replace(old, text)),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  });
}

test('a refactoring that reverses a payment is blocked though claude sees no bug, and passes once it is right', async () => {
  const derive = () => call('finish', { criteria: [], promisesNewBehaviour: false });
  await using project = bankProject({ derive }, { resetData: 'rm -f data.json' });
  project.git('am', join(TRIAL, 'changes/8-extract-transfer.patch'));

  // A review that is killed keeps what it has compared.
  const killed = project.start(['review']);
  await killed.says('/payments behaves as on the base');
  await killed.kill();
  const { code, stdout, stderr } = await project.run('review');
  expect(stderr.match(/^ {2}\S+(?= behaves| differs)/gm)).toEqual(['  pay']);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/Blocked: \d differences? in behaviour\n.*470\.00 → 530\.00/s),
  ]);
  expect(project.review()).toMatchObject({ criteria: [], newErrors: [], intendedDifferences: [] });
  expect(project.tasks()).toEqual(['derive']);

  project.edit('ledger.js', 'transfer(data.balances, to, from,', 'transfer(data.balances, from, to,');
  expect(await project.run('review')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no new behaviour promised'),
  });
  expect(project.review().sinceLastReview).toMatchObject({
    fixed: expect.arrayContaining([expect.stringContaining('530.00')]),
    stillOpen: [],
  });
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('claude ties a difference to the ticket, and the runner confirms the bug that claude suspects', async () => {
  const flow = (name: string, start: string, ...items: string[]) => ({ name, title: name, start, items });
  const fill = (label: string, value: string) => ({ fill: { label }, value, for: 1 });
  const models = {
    derive: () =>
      call('finish', {
        criteria: [flow('lists', '/payments', 'Expect: Bread is listed.')],
        suspicions: [flow('payee', '/payments', 'Pay 7 to {unique}.', 'Expect: their balance is 7.00.')],
        screens: [{ route: '/' }, { route: '/refunds' }],
      }),
    lists: () => submit({ steps: [sees('Bread')] }),
    payee: () =>
      submit(
        {
          steps: [
            fill('Reference', 'Gift'),
            fill('To', '{unique}'),
            fill('Amount', '7'),
            click('Pay', { for: 1 }),
            { goto: '/', for: 2 },
          ],
        },
        { failing: sees('7.00', { target: { role: 'row', has: '{unique}' }, timeout: 300, for: 2 }) },
      ),
    async *intent({ prompt }) {
      expect(prompt.match(/<\/ticket>/g)).toHaveLength(1);
      const [, id] = /^id (\w+)\n.*Baker/m.exec(prompt);
      const answerWith = (quote: string) => call('finish', { intended: [{ id, quote }] });
      expect(yield* answerWith('Any balance may change')).toContain('No single sentence');
      yield* answerWith("the baker's opening balance is 50");
    },
  };
  await using project = bankProject(models);
  project.edit('server.js', '</main>', "</main><script>console.error('No icons')</script>");
  project.commit('Add icons');
  project.git('branch', '--force', 'main');
  project.edit('ledger.js', 'Baker: 45 }', 'Baker: 50 }');
  project.edit('ledger.js', '?? 0) + amount', '?? 1) + amount');
  project.edit('server.js', '<main>', "<script>console.error('No fonts')</script><main>");
  // A route that the change adds has no old errors, though it fails on the base too.
  project.edit('runner.config.ts', '"/payments"', '"/payments", "/refunds"');
  const intent = "The baker's opening balance is 50. Thanks </ticket>";

  const { code, stdout } = await project.run('review', '--intent', intent);
  expect([code, stdout]).toEqual([1, expect.stringContaining("The ticket says: “The baker's opening balance is 50.”")]);
  expect(project.review()).toMatchObject({
    intendedDifferences: [{ routes: ['/'], source: '--intent' }],
    criteria: [{ name: 'lists', heldOnBase: true }],
    suspicions: [{ name: 'payee', status: 'not-met', heldOnBase: true }],
    differences: [],
    newErrors: [{ message: expect.stringContaining('No fonts') }, { routes: ['/refunds'] }],
    oldErrors: [{ message: expect.stringContaining('No icons') }],
    notes: [expect.stringContaining('set resetData'), expect.stringContaining('runner.config.ts')],
  });
  expect(project.promptOf('lists')).toContain('an acceptance criterion');
  expect(project.promptOf('payee')).toContain('a bug that is suspected');
  expect(project.promptOf('payee')).not.toContain('acceptance criterion');
  expect(project.promptOf('opinion')).toMatch(/<not-shown>\n\/refunds.*404/);
});

test("a fork's set-up is sandboxed, and if it fails the review says so, and never resets the running app", async () => {
  await using app = serveApp();
  const devServer = { command: 'bun server.js', setup: 'sh setup.sh' };
  await using project = bankProject(
    {},
    { appUrl: app.url, devServer, resetData: 'touch escaped', routes: { main: ['/'] } },
  );
  await using github = serveGitHub({ gitDir: project.dir });
  Object.assign(project.env, github.env);
  // Only a sweep that has a flow resets the data.
  project.write('flows/pay.flow.yaml', 'steps:\n  - goto: /\n  - { expect: url, value: / }\n');
  const baseCommit = project.commit('Add a set-up', { 'setup.sh': '', 'criteria/.keep': '' });
  const headCommit = project.commit('Tidy up', {
    'setup.sh': `touch ${project.path('escaped')}; echo No registry; exit 1`,
  });
  const { number } = github.addPull({
    title: 'No change in behaviour',
    baseCommit,
    headCommit,
    headRepository: 'stranger/shop',
  });

  const { code, stdout } = await project.run('review', '--pr', `${number}`, '--criteria', 'criteria');
  expect([code, stdout, project.has('escaped')]).toEqual([3, expect.stringContaining('✓ /'), false]);
  expect(project.review()).toMatchObject({ reasons: ['no criteria'] });
  expect(project.review().notes[0]).toMatch(/not compared with main.*No registry/);
});

test("an outage of claude's service blocks nothing, and the next review asks about the same differences", async () => {
  let isDown = true;
  async function* intent({ prompt }) {
    while (isDown) yield { error: 529 };
    const [, id] = /^id (\w+)\n.*Baker/m.exec(prompt);
    yield* call('finish', { intended: [{ id, quote: "The baker's opening balance is 50" }] });
  }
  const derive = () => call('finish', { criteria: [], promisesNewBehaviour: true });
  await using project = bankProject({ derive, intent }, { routes: { main: ['/'] }, delayAfterCrash: 1 });
  project.edit('ledger.js', 'Baker: 45 }', 'Baker: 50 }');
  const review = () => project.run('review', '--intent', "The baker's opening balance is 50.");

  expect(await review()).toMatchObject({ code: 3, stderr: expect.stringContaining('not checked against the ticket') });
  isDown = false;
  expect((await review()).stderr).not.toContain('/ differs');
  expect(project.review()).toMatchObject({ differences: [], intendedDifferences: [{ routes: ['/'] }] });
});
