import { visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { isLocal } from '../config/dev-command.ts';
import type { Config } from '../config/resolve.ts';
import { commitNamed } from '../git/commits.ts';
import { changedFiles } from '../git/diff.ts';
import { git } from '../git/run-git.ts';
import type { GitHub } from '../github/client.ts';
import { readDiff, readDiffBetween } from '../github/diff.ts';
import type { Ticket } from '../github/issue.ts';
import { readPullRequest } from '../github/pull-request.ts';
import { SetupError } from '../system/errors.ts';
import { plural, shortList } from '../system/text.ts';
import { branchOf, type Change, commitsAfter, keyOfBranch, mergeParentsOf } from './change.ts';
import { holdsFork } from './fork.ts';

/** Reads a pull request for review. With `needsApp`, rejects if a local app is not at the pull request's commit. */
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
  // By default, CI checks out a merge of the pull request into its base.
  const [first, second] = await mergeParentsOf(root);
  const mergedInto = second === headCommit ? first : undefined;
  if (isOwnApp && head !== headCommit && !mergedInto) {
    const cause = `Pull request ${number} is at ${headCommit.slice(0, 7)}, and this checkout at ${head.slice(0, 7)}`;
    throw new SetupError(
      `${cause}, so the app would run other code. Check it out or push, or give its preview as --url.`,
    );
  }

  const edited = isOwnApp ? (await changedFiles(root, head)).map(({ path }) => path) : [];
  const start = mergedInto ?? (await git(root, 'merge-base', baseCommit, headCommit));
  const listed = await readDiff(github, number);
  const isTooLarge = listed.isCut || listed.files.some(({ patch }) => patch === undefined);
  const isInClone = start !== undefined && (await commitNamed(start, root)) && (await commitNamed(headCommit, root));
  const { files, isCut } =
    isTooLarge && isInClone ? { files: await changedFiles(root, start, headCommit), isCut: false } : listed;
  const unread = pull.unreadIssues.map((one) => `issue ${one}`);
  const branch = await branchOf(repository);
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
    forkDiff: (await holdsFork(root, pull)) ? { files, isCut } : undefined,
    key: `pr-${number}`,
    branchKey: branch && head === headCommit ? keyOfBranch(branch) : undefined,
    flag: `--pr ${number}`,
    ticket: [
      { source: 'the pull request', text: textOf(pull) },
      ...pull.linkedIssues.map((issue) => ({ source: `the linked issue ${issue.number}`, text: textOf(issue) })),
    ],
    files: visibleFiles(files, repository),
    isCut,
    gap: unread.length > 0 ? `The linked ${shortList(unread)} was not read, so criteria may be missing.` : undefined,
    base: { start, latest: baseCommit },
    ownCommits: [headCommit, ...(await commitsAfter(baseCommit, repository))],
    async filesSince(commit) {
      const diff = await readDiffBetween(github, commit, headCommit);
      return diff?.isCut ? undefined : diff?.files;
    },
    notes: [
      ...(isCut ? [`The diff is too large for GitHub, which lists only ${plural(files.length, 'file')} of it.`] : []),
      ...(edited.length > 0 ? [`The app ran with edits that are not in the pull request: ${shortList(edited)}.`] : []),
    ],
  };
}
