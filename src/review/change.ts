import type { Repository } from '../agent/repository.ts';
import type { PromptDiff } from '../criteria/derive-prompt.ts';
import type { TicketPart } from '../criteria/ticket.ts';
import { git } from '../git/run-git.ts';
import type { Diff } from '../github/diff.ts';
import type { ReviewedChange } from '../results/review.ts';
import { fileName } from '../state/snapshots.ts';

/** The code change under review: a pull request, or a local branch compared with its base. */
export interface Change extends PromptDiff {
  facts: ReviewedChange;
  /** Set if the checkout has a fork's commits: all that its pull request changes, with the files that claude may not see. */
  forkDiff?: Diff;
  /** The name of the folder that holds this change's criteria, such as `pr-12`. */
  key: string;
  /** For a pull request: the criteria folder name of the checked-out branch, if that is at the pull request's head. */
  branchKey?: string;
  /** The command-line flag that selects this change, such as `--pr 12`. */
  flag: string;
  ticket: TicketPart[];
  /** A message saying which linked issues could not be read. */
  gap?: string;
  /** `start` is the merge base, which a shallow clone may not know. `latest` is the tip of the base branch. */
  base: { start?: string; latest: string };
  ownCommits: string[];
  notes: string[];
}

export function branchOf({ root }: Repository): Promise<string | undefined> {
  return git(root, 'branch', '--show-current');
}

/** The two parents of the checked-out commit, if it is a merge. In a shallow clone, only the raw commit object names them. */
export async function mergeParentsOf(root: string): Promise<string[]> {
  const commit = (await git(root, 'cat-file', 'commit', 'HEAD')) ?? '';
  return /^tree \w+\nparent (\w+)\nparent (\w+)/.exec(commit)?.slice(1) ?? [];
}

export function keyOfBranch(branch: string): string {
  return `branch-${fileName(branch)}`;
}

export async function commitsAfter(commit: string, { root, head }: Repository): Promise<string[]> {
  return (await git(root, 'rev-list', `${commit}..${head}`))?.split('\n').filter(Boolean) ?? [];
}
