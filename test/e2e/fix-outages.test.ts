import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { edit, editing, fixProject, inTurn, logging, marker, WITH_MARKERS } from '../rig/fix-project.ts';

const FIX_TEA = { path: 'pages/tea.html', content: '<h1>Page tea</h1>' };

test('no outage costs a patch: not one of claude, of a check, of its own page, or of the app and another page', async () => {
  const prompts = [];
  const without = (page) => `if test -e ${marker(`no-${page}`)}; then rm pages/${page}.html; fi`;
  // The outages in .tmp/next begin when the patch is first checked.
  const beginOutages = `grep -q console pages/tea.html || mv ${marker('next')}/* ${marker('')} || true`;
  await using project = fixProject({
    usesBrowser: false,
    pages: { tea: logging('tea'), milk: '<h1>Milk</h1>' },
    config: {
      fix: {
        ...WITH_MARKERS,
        maxTries: 1,
        devCommand: `if rm ${marker('crash')}; then exit 1; fi; ${without('tea')}; ${without('milk')}; bun server.js`,
        verify: [beginOutages, `test ! -e ${marker('no-database')}`],
      },
    },
    model: inTurn(
      async function* () {
        yield* edit(FIX_TEA);
        while (true) yield { error: 529 };
      },
      async function* () {
        yield { text: `Claude AI usage limit reached|${Math.ceil(Date.now() / 1000) - 1}` };
      },
      async function* ({ prompt }) {
        prompts.push(prompt);
        yield* editing()();
      },
    ),
  });
  const fixDuring = (outages, command = 'fix') => {
    for (const name of outages) project.write(`.tmp/next/${name}`, '');
    return project.run(command);
  };
  const halted = (text) => ({ code: 3, stderr: expect.stringMatching(text) });
  // The finding keeps its id, though its message has a word that only a fix masks.
  project.write('.env.docker', 'DB_PASSWORD=No tea today');

  const first = await fixDuring(['no-database'], '--fix');
  expect(first).toMatchObject(halted('a fix.verify command that passed before now fails'));
  expect(first.stderr).toMatch(/overloaded.*Waiting until.*usage limit.*Waiting until/s);
  expect(prompts[0]).toMatch(/You were interrupted.*\+<h1>Page tea/s);
  rmSync(project.path('.tmp/no-database'));

  expect(await fixDuring(['no-tea'])).toMatchObject(halted('something else has gone wrong'));
  expect(await project.run('fix')).toMatchObject(halted('cannot be judged yet'));
  expect(project.fix().items).toMatchObject([{ status: 'pending', tries: [] }]);
  rmSync(project.path('.tmp/no-tea'));

  expect((await fixDuring(['crash', 'no-milk'])).code).toBe(0);
  expect(project.fix().items[0].flags).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/only once.*the app is down/),
      expect.stringMatching(/patch: \/milk.*404/),
    ]),
  );
  // Checking out the branch to look at it does not start a new fix.
  project.git('switch', project.fix().branch);
  expect((await project.run('fix')).stdout).toContain('1 of 1 fixed');
  expect(project.api.conversations).toHaveLength(3);
});

test('a fault that goes by itself is not called fixed', async () => {
  await using project = fixProject({
    usesBrowser: false,
    pages: { tea: logging('tea') },
    config: { fix: { setup: 'cp "$CLAUDE_RUNNER_PROJECT/pages/tea.html" pages/' } },
    async *model() {
      project.write('pages/tea.html', '<h1>Page tea</h1>');
      yield* editing({ path: 'notes.txt', content: 'Nothing to do with it.' })();
    },
  });

  const { code } = await project.run('--fix');

  expect(project.fix().items).toMatchObject([
    { status: 'not-reproduced', reason: expect.stringContaining('later on none of 5 loads') },
  ]);
  expect({ code, branches: project.branches() }).toEqual({ code: 1, branches: [] });
});
