import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { FixItem } from '../results/fix.ts';
import { type FixContext, Halt } from './context.ts';
import { checkMayMove, updateBranch } from './git/branch.ts';
import { commitMessage } from './git/commit-message.ts';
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
  const { config, record, root, worktree, redactor } = context;
  const { seen, alsoFixed } = proved;
  const items = [item, ...alsoFixed];
  checkMayMove(root, record.fix);
  const { tree, flag } = await withRecordings(context, unjudged.tree, items);
  const flags = [...proved.flags, ...(flag ? [flag] : [])];
  const checks = [config.fix.verify].flat();
  const message = commitMessage(unjudged, items, { checks, flags });
  const head = await worktree.commit(tree, record.fix.head, redactor.redact(message));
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

/** Adds the recordings that the proof has completed for the team's flows, unless `fix.verify` objects to them. */
async function withRecordings(
  context: FixContext,
  proved: string,
  items: FixItem[],
): Promise<{ tree: string; flag?: string }> {
  const { criteria, app, worktree, root } = context;
  const recordings = items.flatMap(({ routes }) => routes.flatMap((route) => criteria.recordingOf(route) ?? []));
  if (recordings.length === 0) return { tree: proved };
  const ofSetup = await app.switchTo(proved);
  if (ofSetup) throw new Halt(`With a try that has passed, fix.setup now fails: ${ofSetup}`);
  for (const { file, content } of recordings) {
    const folder = relative(root, realpathSync(dirname(file)));
    if (folder.startsWith('..')) continue;
    mkdirSync(join(worktree.dir, folder), { recursive: true });
    writeFileSync(join(worktree.dir, folder, basename(file)), content);
  }
  const tree = await worktree.snapshot();
  const failureOn = async (files: string): Promise<string | undefined> => {
    await worktree.restore(files);
    return (await app.verify()).failure;
  };
  if (!(await failureOn(tree))) return { tree };
  // The recording is to blame only if the check passes without it, and then fails with it again.
  const without = await failureOn(proved);
  if (without) throw new Halt(`With a try that has passed, fix.verify now fails: ${without}`);
  if (!(await failureOn(tree))) return { tree };
  return {
    tree: proved,
    flag: 'The recording is left out, as fix.verify fails with it. After the merge, run: claude-runner record',
  };
}
