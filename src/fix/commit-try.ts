import { commitTree } from '../git/commits.ts';
import type { FixItem } from '../results/fix.ts';
import { checkMayMove, updateBranch } from './branch.ts';
import { commitMessage } from './commit-message.ts';
import type { FixContext } from './context.ts';
import type { Baseline } from './proof/baseline.ts';
import { jobsOf, showing } from './proof/observation.ts';
import type { Proved } from './proof/prove.ts';
import { keepScreenshot } from './screenshots.ts';
import { diffOf, tryOf, type Unjudged } from './try-record.ts';

/** Puts a proved try on the branch, and marks each item that it has fixed. */
export async function commitTry(
  context: FixContext,
  { item, baseline, unjudged }: { item: FixItem; baseline: Baseline; unjudged: Unjudged },
  proved: Proved,
): Promise<void> {
  const { config, record, root, redactor, signal, children } = context;
  const { tree, flags, seen, alsoFixed } = proved;
  const items = [item, ...alsoFixed];
  await checkMayMove(root, record.fix);
  const checks = [config.fix.verify].flat();
  const message = commitMessage(unjudged, items, { checks, flags });
  const head = await commitTree(
    root,
    { tree, parent: record.fix.head, message: redactor.redact(message) },
    { signal, mark: children.mark },
  );
  const committed = tryOf({ ...unjudged, diff: await diffOf(context, tree) }, []);

  const fixed = (one: FixItem): Partial<FixItem> => {
    const [before] = showing(one, baseline.seen);
    const after = jobsOf(one, seen).find(({ label }) => label === before?.label);
    return {
      status: 'fixed',
      commit: head,
      reason: undefined,
      unjudged: undefined,
      tries: one === item ? [...item.tries, committed] : [],
      flags: [...one.flags, ...(one === item ? flags.map(redactor.redact) : [])],
      before: keepScreenshot(context, 'before', before),
      after: keepScreenshot(context, 'after', after),
    };
  };
  record.update(
    { head, isBranchBehind: true, verified: checks },
    items.map((one) => [one, fixed(one)]),
  );
  await updateBranch(root, record);
  for (const { kind, id } of items) record.say(`✓ ${kind} ${id} is fixed: ${head.slice(0, 7)} ${unjudged.subject}`);
  for (const flag of flags) record.say(`    ${flag}`);
}
