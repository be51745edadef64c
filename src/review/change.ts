// The change under review: what it is meant to do, and what it does to the code.
import { visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { isLocal } from '../config/dev-command.ts';
import type { Config } from '../config/resolve.ts';
import type { GitHub } from '../github/client.ts';
import { readDiff, readDiffBetween } from '../github/diff.ts';
import { readPullRequest, type Ticket } from '../github/pull-request.ts';
import type { ReviewedChange } from '../results/review-plan.ts';
import { fileName } from '../state/snapshots.ts';
import { SetupError } from '../system/errors.ts';
import { commitNamed, entriesOf, git } from '../system/git.ts';
import { type ChangedFile, changedFiles } from '../system/git-diff.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { plural, some } from '../system/text.ts';

export interface Change {
  facts: ReviewedChange;
  /** Names its folder of criteria. */
  key: string;
  /** For a pull request: that of the checked-out branch, if the branch is at its head. */
  branchKey?: string;
  /** The flag that has it reviewed. */
  flag: string;
  /** All that people have written about it. */
  ticket: { source: string; text: string }[];
  /** Those that claude may see. */
  files: ChangedFile[];
  /** It has more files than could be listed. */
  isCut?: boolean;
  /** Why a part of the ticket is missing. */
  gap?: string;
  /** The commit that it starts from, and the latest of its base. A shallow clone may not know the first. */
  base: { start?: string; latest: string };
  ownCommits: string[];
  /** Undefined if that commit is no longer known. */
  filesSince(commit: string): Promise<ChangedFile[] | undefined>;
  notes: string[];
}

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

/** With `needsApp`, the app has to be one that runs this pull request. */
export async function pullRequestChange(
  github: GitHub,
  number: number,
  repository: Repository,
  { config, needsApp }: { config: Config; needsApp: boolean },
): Promise<Change> {
  const { root, head } = repository;
  const pull = await readPullRequest(github, number);
  const { title, url, baseRef, baseCommit, headCommit } = pull;
  const isOwnApp = needsApp && isLocal(config.appUrl);
  // By default, CI checks out a merge of the pull request into its base. A shallow clone has its parents only in its text.
  const [, first, second] =
    /^tree \w+\nparent (\w+)\nparent (\w+)/.exec(git(root, 'cat-file', 'commit', head) ?? '') ?? [];
  const mergedInto = second === headCommit ? first : undefined;
  if (isOwnApp && head !== headCommit && !mergedInto) {
    const cause = `Pull request ${number} is at ${headCommit.slice(0, 7)}, and this checkout at ${head.slice(0, 7)}`;
    throw new SetupError(
      `${cause}, so the app would run other code. Check it out or push, or give its preview as --url.`,
    );
  }

  const edited = isOwnApp ? changedFiles(root, head).map(({ path }) => path) : [];
  const start = mergedInto ?? git(root, 'merge-base', baseCommit, headCommit)?.trim();
  const listed = await readDiff(github, number);
  const isTooLarge = listed.isCut || listed.files.some(({ patch }) => patch === undefined);
  const isInClone = start !== undefined && [start, headCommit].every((commit) => commitNamed(commit, root));
  const { files, isCut } =
    isTooLarge && isInClone ? { files: changedFiles(root, start, headCommit), isCut: false } : listed;
  const unread = pull.unreadIssues.map((one) => `issue ${one}`);
  const branch = branchOf(repository);
  const textOf = (ticket: Ticket): string => `${ticket.title}\n\n${ticket.body}`;
  return {
    facts: {
      name: `pull request ${number}`,
      title,
      number,
      url,
      base: baseRef,
      commit: headCommit,
      files: files.length,
    },
    key: `pr-${number}`,
    branchKey: branch && head === headCommit ? keyOfBranch(branch) : undefined,
    flag: `--pr ${number}`,
    ticket: [
      { source: 'the pull request', text: textOf(pull) },
      ...pull.linkedIssues.map((issue) => ({ source: `the linked issue ${issue.number}`, text: textOf(issue) })),
    ],
    files: visibleFiles(files, repository),
    isCut,
    gap: unread.length > 0 ? `The linked ${some(unread)} was not read, so criteria may be missing.` : undefined,
    base: { start, latest: baseCommit },
    ownCommits: [headCommit, ...commitsAfter(baseCommit, repository)],
    async filesSince(commit) {
      const diff = await readDiffBetween(github, commit, headCommit);
      return diff?.isCut ? undefined : diff?.files;
    },
    notes: [
      ...(isCut ? [`The diff is too large for GitHub, which lists only ${plural(files.length, 'file')} of it.`] : []),
      ...(edited.length > 0 ? [`The app ran with edits that are not in the pull request: ${some(edited)}.`] : []),
    ],
  };
}

function branchOf({ root }: Repository): string | undefined {
  return git(root, 'branch', '--show-current')?.trim();
}

function keyOfBranch(branch: string): string {
  return `branch-${fileName(branch)}`;
}

function commitsAfter(commit: string, { root, head }: Repository): string[] {
  return git(root, 'rev-list', `${commit}..${head}`)?.split('\n').filter(Boolean) ?? [];
}
