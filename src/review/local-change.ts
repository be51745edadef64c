import { visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { commitNamed } from '../git/commits.ts';
import { changedFiles } from '../git/diff.ts';
import { findBaseBranch } from '../git/merge-base.ts';
import { entriesOf, git } from '../git/run-git.ts';
import { SetupError } from '../system/errors.ts';
import { hashOf } from '../system/hash.ts';
import { shellQuote, shortList } from '../system/text.ts';
import { branchOf, type Change, commitsAfter, keyOfBranch } from './change.ts';

/**
 * The checked-out branch as a change to review. Includes uncommitted edits, since the running app has them too. Its
 * ticket is `intent`, or else the commit messages.
 */
export async function localChange(repository: Repository, typedBase?: string, intent?: string): Promise<Change> {
  if (intent?.trim() === '')
    throw new SetupError(
      '--intent is empty. Say what the change is meant to do, such as --intent "Show totals with tax".',
    );
  const { root, head } = repository;
  const { name: base, start, latest } = await findBaseBranch(repository, typedBase, '--pr');

  const branch = await branchOf(repository);
  const messages = entriesOf(
    await git(root, 'log', '-z', '--reverse', '--no-merges', '--format=%B', `${start}..${head}`),
  );
  const files = await changedFiles(root, start);
  const untracked = entriesOf(
    await git(root, 'ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'),
  ).filter((path) => !/(^|\/)\./.test(path) && !repository.isHidden(path) && !repository.isRunnersOwn(path));
  const name = branch ? `the branch "${branch}"` : 'the checkout';
  const ticket = intent
    ? [{ source: '--intent', text: intent.trim() }]
    : messages.map((text, index) => ({ source: `commit message ${index + 1}`, text }));
  const title = ticket[0]?.text.split('\n')[0] ?? 'Uncommitted changes';
  // With no branch, only the intent tells one uncommitted change from the next.
  const keyOfCommit = `commit-${head.slice(0, 12)}${intent ? `-${hashOf(intent)}` : ''}`;
  return {
    facts: { name, title, base, commit: head, files: files.length },
    key: branch && branch !== base ? keyOfBranch(branch) : keyOfCommit,
    flag: `--base ${shellQuote(base)}${intent ? ` --intent ${shellQuote(intent)}` : ''}`,
    ticket,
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
