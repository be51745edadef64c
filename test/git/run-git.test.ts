import { expect, test } from 'bun:test';
import { existsSync, readFileSync } from 'node:fs';
import { runGit } from '../../src/git/run-git.ts';
import { Worktree } from '../../src/git/worktree.ts';
import { endTrees, identify } from '../../src/system/processes.ts';
import { withGit } from '../rig/git.ts';
import { Project, until } from '../rig/project.ts';

/** Its checkout hangs in a filter, as it does when a Git LFS server stalls. */
function stallingProject() {
  const project = withGit(new Project());
  const head = project.commit('Add a video', { '.gitattributes': '*.mp4 filter=stall', 'intro.mp4': 'video' });
  const pidFile = project.path('.tmp/fix/filter');
  project.write('.tmp/fix/log', '');
  project.git('config', 'filter.stall.smudge', `echo $$ > '${pidFile}'; exec sleep 300`);
  const filterPid = () => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8'));
  return Object.assign(project, { head, filterPid });
}

test('a git command that hangs ends at its deadline', async () => {
  await using project = stallingProject();

  const checkout = runGit(project.dir, ['worktree', 'add', '--detach', '.tmp/copy'], { timeout: 1000 });

  await expect(checkout).rejects.toThrow('git worktree did not finish within 1.0 s.');
});

test('a signal ends a checkout that hangs, and its filter too', async () => {
  await using project = stallingProject();
  const interrupt = new AbortController();
  const checkout = Worktree.create(project.dir, project.path('.tmp/copy'), project.head, { signal: interrupt.signal });
  await until(project.filterPid);
  expect(identify(project.filterPid())).toBeDefined();

  interrupt.abort();

  await expect(checkout).rejects.toThrow('git read-tree failed');
  await until(() => !identify(project.filterPid()));
});

test('a checkout that hangs is found by its mark, as it is after a kill -9', async () => {
  await using project = stallingProject();
  const mark = crypto.randomUUID();
  const checkout = Worktree.create(project.dir, project.path('.tmp/copy'), project.head, { mark }).catch(String);
  await until(project.filterPid);

  await endTrees([], `${mark}.`);

  expect(identify(project.filterPid())).toBeUndefined();
  expect(await checkout).toContain('git read-tree failed');
});
