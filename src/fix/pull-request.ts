import type { GitHub } from '../github/client.ts';
import { openDraftPullRequest } from '../github/draft-pull-request.ts';
import { fixMarkdown } from '../report/fix-markdown.ts';
import type { Fix } from '../results/fix.ts';
import { git } from '../system/git.ts';
import { plural } from '../system/text.ts';
import { type GitOwner, runGit } from './git/run-git.ts';

export interface PullRequestTarget {
  github: GitHub;
  /** The name of the git remote to push to. */
  remote: string;
}

/** Pushes the branch, and gives the address of its draft pull request. */
export async function publish(
  root: string,
  fix: Fix,
  { github, remote }: PullRequestTarget,
  owner: GitOwner,
): Promise<string> {
  const { branch, base, head } = fix;
  await runGit(root, ['push', '--no-follow-tags', '--', remote, `${head}:refs/heads/${branch}`], owner);
  const subjects = git(root, 'log', '--format=%s', `${base.commit}..${head}`)?.trim().split('\n') ?? [];
  const title =
    subjects.length === 1 ? `${subjects[0]}` : `${plural(subjects.length, 'proved change')} to ${fix.appName}`;
  const isBaseThere =
    base.branch && git(root, 'rev-parse', '--verify', '--quiet', `refs/remotes/${remote}/${base.branch}`);
  return openDraftPullRequest(github, {
    branch,
    title,
    base: isBaseThere ? base.branch : undefined,
    body: fixMarkdown(fix),
  });
}

/** Says so if the push would also publish commits of the user's. */
export function unpushedCommits(root: string, { base }: Fix, { remote }: PullRequestTarget): string | undefined {
  const count = Number(git(root, 'rev-list', '--count', base.commit, '--not', `--remotes=${remote}`));
  return count > 0
    ? `The branch also holds ${plural(count, 'commit')} of yours that ${remote} does not have.`
    : undefined;
}
