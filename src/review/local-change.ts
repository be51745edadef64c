import { visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { commitNamed } from '../git/commits.ts';
import { changedFiles } from '../git/diff.ts';
import { entriesOf, git } from '../git/run-git.ts';
import { SetupError } from '../system/errors.ts';
import { shellQuote, shortList } from '../system/text.ts';
import { branchOf, type Change, commitsAfter, keyOfBranch } from './change.ts';

const USUAL_BASES = ['main', 'master', 'origin/HEAD'];

/** The checked-out branch as a change to review. Includes uncommitted edits, since the running app has them too. */
export async function localChange(repository: Repository, typedBase?: string): Promise<Change> {
  const { root, head } = repository;
  const usual = await Promise.all(USUAL_BASES.map((name) => commitNamed(name, root)));
  const base = typedBase ?? USUAL_BASES[usual.findIndex(Boolean)];
  if (!base) throw new SetupError('There is no branch main or master to compare with. Give --base, or --pr.');
  // A clone in CI often has the base branch only under `origin/`.
  const latest = (await commitNamed(base, root)) ?? (await commitNamed(`origin/${base}`, root));
  if (!latest)
    throw new SetupError(
      `--base ${base} is not a branch, tag or commit of this repository. Check the name, or fetch it.`,
    );
  const start = await git(root, 'merge-base', latest, head);
  if (!start) throw new SetupError(`This branch shares no commit with ${base}. In a shallow clone, fetch the history.`);

  const branch = await branchOf(repository);
  const messages = entriesOf(
    await git(root, 'log', '-z', '--reverse', '--no-merges', '--format=%B', `${start}..${head}`),
  );
  const files = await changedFiles(root, start);
  const untracked = entriesOf(
    await git(root, 'ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'),
  ).filter((path) => !/(^|\/)\./.test(path) && !repository.isHidden(path) && !repository.isRunnersOwn(path));
  const name = branch ? `the branch "${branch}"` : 'the checkout';
  const title = messages[0]?.split('\n')[0] ?? 'Uncommitted changes';
  return {
    facts: { name, title, base, commit: head, files: files.length },
    key: branch && branch !== base ? keyOfBranch(branch) : `commit-${head.slice(0, 12)}`,
    flag: `--base ${shellQuote(base)}`,
    ticket: messages.map((text, index) => ({ source: `commit message ${index + 1}`, text })),
    files: visibleFiles(files, repository),
    base: { start, latest },
    ownCommits: await commitsAfter(start, repository),
    filesSince: async (commit) => ((await commitNamed(commit, root)) ? changedFiles(root, commit) : undefined),
    notes:
      untracked.length > 0
        ? [`git does not track ${shortList(untracked)}, so claude cannot read those files. Add them with git add.`]
        : [],
  };
}
