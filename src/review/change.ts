import type { Repository } from '../agent/repository.ts';
import type { ChangedFile } from '../git/diff.ts';
import { git } from '../git/run-git.ts';
import type { ReviewedChange } from '../results/review.ts';
import { fileName } from '../state/snapshots.ts';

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
  /** It is only a ticket so far, and has no code. */
  isUnwritten?: boolean;
  /** Why a part of the ticket is missing. */
  gap?: string;
  /** The commit that it starts from, and the latest of its base. A shallow clone may not know the first. */
  base: { start?: string; latest: string };
  ownCommits: string[];
  /** Undefined if that commit is no longer known. */
  filesSince(commit: string): Promise<ChangedFile[] | undefined>;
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
