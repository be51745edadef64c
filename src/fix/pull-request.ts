import { countUnpushed, push } from '../git/push.ts';
import { type GitOwner, git } from '../git/run-git.ts';
import type { GitHub } from '../github/client.ts';
import { openDraftPullRequest } from '../github/draft-pull-request.ts';
import { fixMarkdown } from '../report/fix-markdown.ts';
import type { Fix } from '../results/fix.ts';
import { SetupError } from '../system/errors.ts';
import { plural } from '../system/text.ts';

export interface PullRequestTarget {
  github: GitHub;
  /** The name of the git remote to push to. */
  remote: string;
}

/** Pushes the fix branch, opens a draft pull request, and returns its URL. */
export async function publish(
  root: string,
  fix: Fix,
  { github, remote }: PullRequestTarget,
  owner: GitOwner,
): Promise<string> {
  const { branch, base, head } = fix;
  await push(root, remote, head, branch, owner);
  const subjects = (await git(root, 'log', '--format=%s', `${base.commit}..${head}`))?.split('\n') ?? [];
  const title =
    subjects.length === 1 ? `${subjects[0]}` : `${plural(subjects.length, 'proved commit')} to ${fix.appName}`;
  const remoteHasBase =
    base.branch && (await git(root, 'rev-parse', '--verify', '--quiet', `refs/remotes/${remote}/${base.branch}`));
  return openDraftPullRequest(github, {
    branch,
    title,
    base: remoteHasBase ? base.branch : undefined,
    body: fixMarkdown(fix),
  });
}

/** Rejects with a `SetupError` if a branch that builds on `base` would publish the user's unpushed commits. */
export async function checkIsPushed(root: string, base: string, { remote }: PullRequestTarget): Promise<void> {
  const count = await countUnpushed(root, remote, base);
  if (count === 0) return;
  throw new SetupError(
    `--pr would publish ${plural(count, 'commit')} of yours that ${remote} does not have. Push your branch first, or run git fetch if it is pushed already. Or leave out --pr.`,
  );
}
