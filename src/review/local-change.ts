import { visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { SetupError } from '../system/errors.ts';
import { commitNamed, entriesOf, git } from '../system/git.ts';
import { changedFiles } from '../system/git-diff.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { some } from '../system/text.ts';
import { branchOf, type Change, commitsAfter, keyOfBranch } from './change.ts';

const USUAL_BASES = ['main', 'master', 'origin/HEAD'];

/** The checked-out branch as it is now, with its uncommitted edits, since those are what the app runs. */
export function localChange(repository: Repository, typedBase?: string): Change {
  const { root, head } = repository;
  const base = typedBase ?? USUAL_BASES.find((name) => commitNamed(name, root));
  if (!base) throw new SetupError('There is no branch main or master to compare with. Give --base, or --pr.');
  // A clone in CI has few local branches.
  const latest = commitNamed(base, root) ?? commitNamed(`origin/${base}`, root);
  if (!latest)
    throw new SetupError(`--base ${base} is no branch, tag or commit of this repository. Check the name, or fetch it.`);
  const start = git(root, 'merge-base', latest, head)?.trim();
  if (!start) throw new SetupError(`This branch shares no commit with ${base}. In a shallow clone, fetch the history.`);

  const branch = branchOf(repository);
  const messages = entriesOf(git(root, 'log', '-z', '--reverse', '--no-merges', '--format=%B', `${start}..${head}`));
  const files = changedFiles(root, start);
  const untracked = entriesOf(
    git(root, 'ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'),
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
    ownCommits: commitsAfter(start, repository),
    filesSince: async (commit) => (commitNamed(commit, root) ? changedFiles(root, commit) : undefined),
    notes: untracked.length > 0 ? [`git does not track ${some(untracked)}, so claude cannot read that.`] : [],
  };
}
