import { join } from 'node:path';
import { Repository } from '../agent/repository.ts';
import { BrowserPools } from '../browser/browser-pools.ts';
import { AppCopy } from '../copy/app-copy.ts';
import { recipeOfFix } from '../copy/recipe.ts';
import type { FixItem } from '../results/fix.ts';
import { updateBranch } from './branch.ts';
import { checkCopyWorks } from './check-setup.ts';
import { type FixContext, Halt } from './context.ts';
import { fixItem } from './fix-item.ts';
import { undoPatch } from './proof/without-patch.ts';
import { confirmDifferences, confirmItems, reproduce } from './reproduce.ts';

export type ContextWithoutCopy = Omit<FixContext, 'repository' | 'app' | 'browserPools'>;

const MAX_UNFIXED_IN_A_ROW = 3;
const GONE_AFTER_OTHER_FIX = 'Gone after an earlier fix. Not verified separately.';

/** Fixes the pending items in a temporary copy of the app. Removes the copy and its processes at the end. */
export async function workThrough(parts: ContextWithoutCopy): Promise<void> {
  const { run, config, root, record, protection } = parts;
  const { redactor, signal, children } = run;
  await updateBranch(root, record);
  if (record.pending.length === 0) return;
  await run.control.untilMayStart();
  await using app = await AppCopy.open({
    ...{ config, root, redactor, signal, children },
    recipe: recipeOfFix(config),
    commit: record.fix.base.commit,
    logFile: join(run.state.dir, 'dev-server.log'),
    say: (text) => record.begin(text),
    firstProtected: (paths, tree) => protection.firstProtected(paths, tree),
  });
  await using browserPools = new BrowserPools();
  const repository = await Repository.open(config, 'fix', app.worktree.dir);
  const context = { ...parts, app, browserPools, repository };
  // The copy was set up at the user's commit. Only now switch to the fix branch, as claude's code must run sandboxed.
  await undoPatch(context);
  await checkCopyWorks(context);

  let baseline = await reproduce(context);
  let unfixedInARow = 0;
  for (const item of record.pending) {
    if (!baseline || item.status !== 'pending') continue;
    if (unfixedInARow >= MAX_UNFIXED_IN_A_ROW)
      throw new Halt(
        `${unfixedInARow} items in a row could not be fixed. To go on with the rest, run the same command again.`,
      );
    if (item.isDifference)
      baseline.compared = await confirmDifferences(context, [item], baseline.compared, GONE_AFTER_OTHER_FIX);
    else baseline.seen = await confirmItems(context, [item], baseline.seen, () => GONE_AFTER_OTHER_FIX);
    baseline = await fixItem(context, item, baseline);
    unfixedInARow = item.commit ? 0 : unfixedInARow + Number(hasFailed(item));
  }
}

function hasFailed({ status }: FixItem): boolean {
  return status === 'not-fixed';
}
