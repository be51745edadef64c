import type { Repository } from '../agent/repository.ts';
import type { PromptDiff } from '../criteria/derive-prompt.ts';
import type { TicketPart } from '../criteria/ticket.ts';
import { git } from '../git/run-git.ts';
import type { ReviewedChange } from '../results/review.ts';
import { fileName } from '../state/snapshots.ts';

/** What is reviewed: a pull request, or a branch against its base. */
export interface Change extends PromptDiff {
  facts: ReviewedChange;
  /** The name of its folder of criteria. */
  key: string;
  /** For a pull request: the key of the checked-out branch, if that branch is at the pull request's head. */
  branchKey?: string;
  /** The command-line flag that selects this change, such as `--pr 12`. */
  flag: string;
  ticket: TicketPart[];
  /** Says which part of the ticket could not be read. */
  gap?: string;
  /** `start` is the merge base, which a shallow clone may not know. `latest` is the tip of the base branch. */
  base: { start?: string; latest: string };
  ownCommits: string[];
  notes: string[];
}

export function branchOf({ root }: Repository): Promise<string | undefined> {
  return git(root, 'branch', '--show-current');
}

export function keyOfBranch(branch: string): string {
  return `branch-${fileName(branch)}`;
}

export async function commitsAfter(commit: string, { root, head }: Repository): Promise<string[]> {
  return (await git(root, 'rev-list', `${commit}..${head}`))?.split('\n').filter(Boolean) ?? [];
}
