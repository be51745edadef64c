// Fixes one item (a finding, flow or issue): claude writes a patch, which is verified, then committed or undone.
import { join, relative } from 'node:path';
import { git } from '../git/run-git.ts';
import type { FixItem } from '../results/fix.ts';
import { cut, oneLine } from '../system/text.ts';
import { askForPatch, type Proposal } from './claude/ask-for-patch.ts';
import { commitPatch } from './commit.ts';
import type { FixContext } from './context.ts';
import { diffForReports, refusedPatch, type UnjudgedPatch } from './patches.ts';
import { prove } from './proof/prove.ts';
import type { Baseline } from './proof/without-patch.ts';

const MAX_STORED_REASONS = 30;
const MAX_SHOWN_REASONS = 5;

/** Tries patches until the item is fixed or given up. Returns the baseline to compare the next item's patches with. */
export async function fixItem(context: FixContext, item: FixItem, baseline: Baseline): Promise<Baseline> {
  const { config, record, root, criteria } = context;
  const { maxTries } = config.fix;
  // If a saved patch has waited for weeks, git's garbage collection may have deleted its tree.
  if (item.unjudged && !(await git(root, 'ls-tree', '-r', item.unjudged.tree)))
    record.updateItem(item, { unjudged: undefined });

  while (item.status === 'pending' && (item.unjudged || item.tries.length < maxTries)) {
    const name = `patch ${item.tries.length + 1} of ${maxTries} for the ${item.kind} ${item.id}`;
    const patch = item.unjudged ?? (await getPatch(context, item, baseline, name));
    if (!patch) continue;

    record.begin(`Proving ${name}.`);
    criteria.backUpRecordings();
    const candidate = { item, baseline, tree: patch.tree };
    const verdict = await prove(context, candidate);
    if (verdict.do === 'commit') {
      await commitPatch(context, candidate, patch, verdict);
      criteria.keepRecordings();
      return { seen: verdict.seen, compared: verdict.compared };
    }
    criteria.restoreRecordings();
    await refuse(context, item, patch, verdict.do === 'refuse' ? verdict.reasons : [verdict.reason]);
    if (verdict.do === 'drop-item') record.updateItem(item, { status: 'not-reproduced', reason: verdict.reason });
  }
  if (item.status === 'pending') giveUp(context, item, `The last patch was refused. ${item.tries.at(-1)?.refusals[0]}`);
  return baseline;
}

/** Asks claude for a patch, and saves it so that it survives a kill. Undefined if claude gave up or changed nothing. */
async function getPatch(
  context: FixContext,
  item: FixItem,
  baseline: Baseline,
  name: string,
): Promise<UnjudgedPatch | undefined> {
  const { run, record } = context;
  await run.control.untilMayStart();
  record.begin(`Asking claude for ${name}: ${cut(oneLine(item.title), 100)}`);
  const store = async ({ tree, subject, explanation, transcript, gaveUp }: Proposal): Promise<UnjudgedPatch> => {
    const diff = await diffForReports(context, tree);
    const patch = { tree, explanation, transcript, diff, subject: subject ?? `Fix the ${item.kind} ${item.id}` };
    if (diff && !gaveUp) record.updateItem(item, { unjudged: patch });
    return patch;
  };
  const proposal = await askForPatch(context, item, baseline, store);
  const patch = await store(proposal);
  const { gaveUp, problem } = proposal;
  if (gaveUp) {
    const reason = `claude gave up: ${gaveUp}`;
    giveUp(context, item, reason, [...item.tries, await refusedPatch(context, patch, [reason])]);
    return undefined;
  }
  if (patch.diff) return patch;
  await refuse(context, item, patch, [`No file was changed. ${problem ?? ''}`.trim()]);
  return undefined;
}

async function refuse(context: FixContext, item: FixItem, patch: UnjudgedPatch, reasons: string[]): Promise<void> {
  const { run, record } = context;
  const refused = await refusedPatch(context, patch, [...new Set(reasons)].slice(0, MAX_STORED_REASONS));
  record.updateItem(item, { unjudged: undefined, tries: [...item.tries, refused] });
  const savedAs = refused.file && relative(process.cwd(), join(run.state.dir, refused.file.path));
  const lines = refused.refusals.slice(0, MAX_SHOWN_REASONS).map((text) => `    ${cut(oneLine(text), 300)}`);
  run.say([`The patch is refused${savedAs ? `, and saved as ${savedAs}` : ''}.`, ...lines].join('\n'));
}

function giveUp({ run, record }: FixContext, item: FixItem, reason: string, tries = item.tries): void {
  record.updateItem(item, { status: 'not-fixed', reason, tries });
  run.say(`✗ ${item.kind} ${item.id} is not fixed. ${cut(oneLine(reason), 300)}`);
}
