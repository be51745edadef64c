import { join } from 'node:path';
import { Repository } from '../agent/repository.ts';
import { AppCopy } from '../copy/app-copy.ts';
import { recipeOfFix } from '../copy/recipe.ts';
import type { FixItem } from '../results/fix.ts';
import { updateBranch } from './branch.ts';
import { checkWorktree } from './check-worktree.ts';
import { type FixContext, Halt } from './context.ts';
import { fixItem } from './fix-item.ts';
import { undoTry } from './proof/baseline.ts';
import { reproduce, settleIfAbsent } from './reproduce.ts';

/** What a run has before there is a worktree. */
export type RunParts = Omit<FixContext, 'worktree' | 'repository' | 'app'>;

const MAX_UNFIXED_IN_A_ROW = 3;
const NOT_SEEN_TO_GO = 'It no longer shows after the commits before it, but no proof saw it go.';

/** Works through the pending items. When it returns, all that it has started has ended, and the worktree is gone. */
export async function workThrough(parts: RunParts): Promise<void> {
  const { config, state, root, record, control, protection } = parts;
  await updateBranch(root, record);
  if (record.pending.length === 0) return;
  await control.untilMayStart();
  await using app = await AppCopy.open({
    ...parts,
    recipe: recipeOfFix(config),
    commit: record.fix.base.commit,
    logFile: join(state.dir, 'dev-server.log'),
    say: (text) => record.begin(text),
    firstProtected: (paths, tree) => protection.firstProtected(paths, tree),
  });
  const { worktree } = app;
  const context = { ...parts, worktree, app, repository: await Repository.open(config, 'fix', worktree.dir) };
  // The commits of an earlier start are claude's code, which is set up only in the sandbox.
  await undoTry(context);
  await checkWorktree(context);

  let baseline = await reproduce(context);
  let unfixedInARow = 0;
  for (const item of record.pending) {
    if (!baseline || item.status !== 'pending') continue;
    if (unfixedInARow >= MAX_UNFIXED_IN_A_ROW)
      throw new Halt(`${unfixedInARow} in a row could not be fixed, so the rest is left for you to decide on.`);
    settleIfAbsent(context, item, baseline.seen, NOT_SEEN_TO_GO);
    baseline = await fixItem(context, item, baseline);
    unfixedInARow = item.commit ? 0 : unfixedInARow + Number(hasFailed(item));
  }
}

function hasFailed({ status }: FixItem): boolean {
  return status === 'not-fixed';
}
