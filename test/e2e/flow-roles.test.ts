// A flow that changes its role.
import { expect, test } from 'bun:test';
import { parseRecording } from '../../src/flows/files/recording-file.ts';
import { account } from '../rig/app.ts';
import { call, submit } from '../rig/claude/flow-models.ts';
import { flowProject, flowText, sees } from '../rig/flow-project.ts';

const KEEPS =
  '<h1>Draft</h1><script>document.write(localStorage.seen ?? "first"); localStorage.seen = "again"</script>';

test.concurrent('a goto opens its page as its own role, with nothing of the last one, and an ended session is renewed', async () => {
  const steps = [
    ...[{ goto: '/keeps' }, sees('first')],
    ...[{ goto: '/', as: 'boss' }, { reload: true }, sees('You are boris')],
    ...[{ goto: '/keeps', as: 'boss' }, sees('first')],
    ...[{ goto: '/end' }, sees('Ended by carla')],
    ...[{ goto: '/', as: 'boss' }, sees('You are boris')],
    ...[
      { goto: '/', as: 'public' },
      { expect: 'url', value: '/login' },
    ],
  ];
  let hasEnded = false;
  const pages = {
    '/keeps': KEEPS,
    '/end'({ user }) {
      for (const [id, session] of project.shop.sessions)
        if (session.user === 'boris' && !hasEnded) project.shop.sessions.delete(id);
      hasEnded = true;
      return `<h1>Ended by ${user}</h1>`;
    },
  };
  const flows = { roles: steps, locked: [{ goto: '/' }, { goto: '/', as: 'wrong' }, sees('Welcome')] };
  const logins = {
    clerk: account('carla'),
    boss: account('boris'),
    wrong: { username: 'wanda', password: 'not-hers' },
  };
  await using project = flowProject({ pages, flows, config: { routes: { public: [] }, auth: { logins } } });

  await project.sweep();
  expect(project.flowVerdicts()).toEqual({ roles: 'passed', locked: 'signed-out' });
  expect(project.shop.logins.toSorted()).toEqual(['boris', 'boris', 'carla']);
});

test.concurrent('claude gets what the team knows, and can change only to a role that the text names', async () => {
  const steps = [{ goto: '/help', for: 1 }, { goto: '/', as: 'boss', for: 2 }, sees('You are boris', { for: 3 })];
  async function* model({ prompt }) {
    expect(prompt).toContain('send a goto with "as": "boss".');
    expect(prompt).toMatch(/Close the banner.*An old fault \(the team says: A vendor's script\)/s);
    expect(yield* call('act', { steps: [{ goto: '/', as: 'admin' }] })).toContain('No item of the flow says');
    expect(yield* submit({ steps })).toStartWith('Accepted');
  }
  const flows = { boss: flowText('/', 'Open the help.', 'As boss, open the home page.', 'Expect: it names the boss.') };
  const logins = { clerk: account('carla'), boss: account('boris'), admin: account('ada') };
  await using project = flowProject({ model, flows, config: { auth: { logins } } });
  project.write('runner.knowledge.md', '- Close the banner.');
  project.write(
    'runner.known.json',
    JSON.stringify({ findings: [{ id: 'a', message: 'An old fault', reason: "A vendor's script" }] }),
  );

  expect(await project.sweep()).toMatchObject({ code: 0 });
  expect(parseRecording(project.read('flows/boss.flow.yaml')).steps).toEqual(steps);
});
