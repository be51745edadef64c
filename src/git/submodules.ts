import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../system/errors.ts';
import { removeFolder } from '../system/files.ts';
import { commitNamed } from './commits.ts';
import { entriesOf, type GitOwner, runGit } from './run-git.ts';

/**
 * Checks out a tree's submodules into `target` as plain files, and returns their paths. They are copied from the user's
 * clones in `root`, so no network is needed and no repository changes. A submodule that the user has not cloned stays
 * empty.
 */
export async function checkOutSubmodules(
  root: string,
  tree: string,
  target: string,
  owner: GitOwner,
): Promise<string[]> {
  const entries = entriesOf(await runGit(root, ['ls-tree', '-r', '-d', '-z', tree], owner));
  const submodules = entries
    .map((entry) => /^160000 commit (\w+)\t(.*)/s.exec(entry))
    .filter((match) => match !== null);
  for (const [, commit = '', path = ''] of submodules) {
    const [clone, folder] = [join(root, path), join(target, path)];
    if (!existsSync(join(clone, '.git'))) continue;
    if (!(await commitNamed(commit, clone)))
      throw new SetupError(
        `The submodule ${path} lacks the commit ${commit.slice(0, 7)}. Run: git submodule update --recursive`,
      );
    await runGit(root, ['clone', '--quiet', '--shared', '--no-checkout', '--', clone, folder], owner);
    await runGit(folder, ['read-tree', '--reset', '-u', commit], owner);
    await removeFolder(join(folder, '.git'));
    await checkOutSubmodules(clone, commit, folder, owner);
  }
  return submodules.map(([, , path = '']) => path);
}
