import { commitTree } from '../git/commits.ts';
import type { FixItem } from '../results/fix.ts';
import { checkMayMove, updateBranch } from './branch.ts';
import { commitMessage } from './commit-message.ts';
import type { FixContext } from './context.ts';
import { diffForReports, keepScreenshot, toStoredPatch, type UnjudgedPatch } from './patches.ts';
import type { Candidate } from './proof/check-patch.ts';
import { findJob, jobsOf, jobsShowing } from './proof/observation.ts';
import type { Proved } from './proof/prove.ts';

/** Commits a verified patch to the fix branch, and marks every finding, flow or issue that it resolves as fixed. */
export async function commitPatch(
  context: FixContext,
  { item, baseline }: Candidate,
  patch: UnjudgedPatch,
  { tree, flags, seen, alsoFixed }: Proved,
): Promise<void> {
  const { run, config, record, root } = context;
  const { redact } = run.redactor;
  const items = [item, ...alsoFixed];
  await checkMayMove(root, record.fix);
  const checks = [config.fix.verify].flat();
  const message = redact(commitMessage(patch, items, { checks, flags }));
  const owner = { signal: run.signal, mark: run.children.mark };
  const head = await commitTree(root, { tree, parent: record.fix.head, message }, owner);
  const committed = toStoredPatch({ ...patch, diff: await diffForReports(context, tree) });

  const fieldsOfFixed = (fixed: FixItem): Partial<FixItem> => {
    const [before] = (fixed.isDifference ? jobsOf : jobsShowing)(fixed, baseline.seen);
    return {
      status: 'fixed',
      commit: head,
      reason: undefined,
      unjudged: undefined,
      tries: fixed === item ? [...item.tries, committed] : [],
      flags: [...fixed.flags, ...(fixed === item ? flags.map(redact) : [])],
      before: keepScreenshot(context, 'before', before),
      after: keepScreenshot(context, 'after', findJob(seen, before?.job.id)),
    };
  };
  record.update(
    { head, isBranchBehind: true, verified: checks },
    items.map((fixed) => [fixed, fieldsOfFixed(fixed)]),
  );
  await updateBranch(root, record);
  for (const { kind, id } of items) run.say(`✓ ${kind} ${id} is fixed: ${head.slice(0, 7)} ${patch.subject}`);
  for (const flag of flags) run.say(`    ${flag}`);
}
