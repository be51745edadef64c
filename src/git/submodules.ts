import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../system/errors.ts';
import { removeFolder } from '../system/files.ts';
import { commitNamed } from './commits.ts';
import { entriesOf, type GitOwner, runGit } from './run-git.ts';

/**
 * Fills the submodules of a tree in `target`, as plain files. They come from the user's own clones in `root`, so this needs
 * no network and changes no repository. One that the user has not cloned stays empty. Gives the paths of all.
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
