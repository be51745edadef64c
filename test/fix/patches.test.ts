import { expect, test } from 'bun:test';
import { mkdirSync } from 'node:fs';
import { diffForReports, refusedPatch } from '../../src/fix/patches.ts';
import { Worktree } from '../../src/git/worktree.ts';
import { fixFolder } from '../../src/state/folder.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

test('a refused patch is saved without secrets, and without the content of a file that is hidden from claude', async () => {
  await using project = withGit(new Project());
  const head = project.commit('Add the app', { 'app.js': "connect('hunter2');\nstart();\n" });
  const tree = project.commit('A patch', { 'app.js': "connect('hunter2');\nrun();\n", 'keys.pem': 'private key' });
  const state = fixFolder(project.path('.runner'));
  mkdirSync(state.dir, { recursive: true });
  const context = {
    ...{ root: project.dir, record: { fix: { head } } },
    run: { state, redactor: { redact: (text) => text.replaceAll('hunter2', '[secret]') } },
    app: { worktree: await Worktree.create(project.dir, project.path('.tmp/worktree'), head) },
    repository: { isHidden: (path) => path === 'keys.pem' },
  };

  const patch = await refusedPatch(context, { tree, diff: await diffForReports(context, tree) }, ['No hunter2']);

  const saved = project.read(`.runner/fix/${patch.file.path}`);
  expect(saved).toMatch(/connect\('\[secret\]'\).*\+run\(\).*keys\.pem/s);
  expect(saved + JSON.stringify(patch)).not.toMatch(/hunter2|private key/);
});
