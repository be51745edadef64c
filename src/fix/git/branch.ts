// The branch follows `fix.json`: a commit is stored there first, so that a kill between the two steps loses nothing.
import type { Fix } from '../../results/fix.ts';
import { SetupError } from '../../system/errors.ts';
import { commitNamed, git } from '../../system/git.ts';
import type { FixRecord } from '../fix-record.ts';
import { runGit } from './run-git.ts';

const FOLDER = 'claude-runner';

/** Such as `claude-runner/fix-20270131-1830`, by the local clock. */
export function newBranchName(root: string, now = new Date()): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stem = `${FOLDER}/fix-${local.slice(0, 16).replace(/[-:]/g, '').replace('T', '-')}`;
  let name = stem;
  for (let count = 2; tipOf(root, name); count++) name = `${stem}-${count}`;
  return name;
}

export function checkCanBranch(root: string): void {
  if (!tipOf(root, FOLDER)) return;
  throw new SetupError(`git can make no branch ${FOLDER}/… while there is one named ${FOLDER}. Rename that branch.`);
}

/** Whether nobody else has moved the branch, and its commits are still there. */
export function isAsLeft(root: string, { branch, base, head, isBranchBehind }: Fix): boolean {
  const tip = tipOf(root, branch) ?? base.commit;
  return (
    commitNamed(head, root) !== undefined &&
    (tip === head || (isBranchBehind === true && tip === commitNamed(`${head}^`, root)))
  );
}

/** Moving a branch that is checked out would change what that checkout shows as modified. */
export function checkMayMove(root: string, fix: Fix): void {
  const { branch } = fix;
  if (git(root, 'worktree', 'list', '--porcelain')?.split('\n').includes(`branch refs/heads/${branch}`))
    throw new SetupError(`The branch ${branch} is checked out, so fix cannot add to it. Switch to another branch.`);
  if (!isAsLeft(root, fix))
    throw new SetupError(`Someone else has changed the branch ${branch}. The next start makes a new one.`);
}

export async function updateBranch(root: string, record: FixRecord): Promise<void> {
  const { branch, head, isBranchBehind } = record.fix;
  if (!isBranchBehind) return;
  await runGit(root, [
    'update-ref',
    '-m',
    'claude-runner fix',
    `refs/heads/${branch}`,
    head,
    tipOf(root, branch) ?? '',
  ]);
  record.update({ isBranchBehind: undefined });
}

function tipOf(root: string, branch: string): string | undefined {
  return commitNamed(`refs/heads/${branch}`, root);
}
