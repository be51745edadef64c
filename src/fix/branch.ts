// The git branch that receives the fixes. Each commit's hash is saved in `fix.json` before the branch moves to it, so
// no commit is lost if the process is killed between the two steps.
import { commitNamed } from '../git/commits.ts';
import { git, runGit } from '../git/run-git.ts';
import type { Fix } from '../results/fix.ts';
import { SetupError } from '../system/errors.ts';
import type { FixRecord } from './fix-record.ts';

const PREFIX = 'claude-runner';

/** An unused branch name with the local date and time, such as `claude-runner/fix-20270131-1830`. */
export async function newBranchName(root: string, now = new Date()): Promise<string> {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stem = `${PREFIX}/fix-${local.slice(0, 16).replace(/[-:]/g, '').replace('T', '-')}`;
  let name = stem;
  for (let count = 2; await tipOf(root, name); count++) name = `${stem}-${count}`;
  return name;
}

export async function checkCanBranch(root: string): Promise<void> {
  if (!(await tipOf(root, PREFIX))) return;
  throw new SetupError(
    `git cannot create a branch ${PREFIX}/… while a branch named ${PREFIX} exists. Rename that branch.`,
  );
}

/** Whether the fix branch still points to the commit where the runner left it, and that commit still exists. */
export async function isBranchUntouched(root: string, { branch, base, head, isBranchBehind }: Fix): Promise<boolean> {
  const tip = (await tipOf(root, branch)) ?? base.commit;
  return (
    (await commitNamed(head, root)) !== undefined &&
    (tip === head || (isBranchBehind === true && tip === (await commitNamed(`${head}^`, root))))
  );
}

/** Rejects if the fix branch was changed by someone else, or is checked out (moving it would show files as changed). */
export async function checkMayMove(root: string, fix: Fix): Promise<void> {
  const { branch } = fix;
  if ((await git(root, 'worktree', 'list', '--porcelain'))?.split('\n').includes(`branch refs/heads/${branch}`))
    throw new SetupError(`The branch ${branch} is checked out, so fix cannot add to it. Switch to another branch.`);
  if (!(await isBranchUntouched(root, fix)))
    throw new SetupError(`Someone else has changed the branch ${branch}. Start again to get a new branch.`);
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
    (await tipOf(root, branch)) ?? '',
  ]);
  record.update({ isBranchBehind: undefined });
}

function tipOf(root: string, branch: string): Promise<string | undefined> {
  return commitNamed(`refs/heads/${branch}`, root);
}
