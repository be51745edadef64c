// The checks that run on the copy of the app while a patch is applied.

import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { FixItem } from '../../results/fix.ts';
import { hasLinkOnPath } from '../../system/paths.ts';
import { compareWithBase } from '../comparison/against-base.ts';
import type { Compared } from '../comparison/compared.ts';
import { whyStillDiffers } from '../comparison/difference-rules.ts';
import type { FixContext } from '../context.ts';
import { firstPageOf, flowsNamed } from '../item-flows.ts';
import { type CopySweep, type CopySweepRequest, sweepCopy } from '../sweep-copy.ts';
import { findRegressions } from './compare.ts';
import { whyNotFixed } from './item-status.ts';
import { type CopyObservation, findJob, mergeObservations } from './observation.ts';
import { blocks, type Problem, routesOf } from './problem.ts';
import { type Baseline, runVerify } from './without-patch.ts';

/** A patch waiting to be verified, with the item that it should fix. */
export interface Candidate {
  item: FixItem;
  /** The git tree hash of the project's files with the patch applied. */
  tree: string;
  baseline: Baseline;
}

export interface CheckResult {
  problems: Problem[];
  /** The results of the swept jobs. May be incomplete if a blocking problem ended the check early. */
  seen: CopyObservation[];
  /** The comparison of the patched code with the base. */
  compared?: Compared;
}

interface Options {
  /** Problems found the last time that this check ran. Their routes are swept first. */
  suspects?: Problem[];
  /** Problems that also occur without the patch, and so do not count against it. */
  excused?: Problem[];
  /** Sweeps only the routes of the item being fixed, and records no flow. */
  isQuick?: boolean;
}

/** Checks a patch by running the set-up commands, `fix.verify`, a sweep of the item's routes, and then a full sweep. */
export async function checkApp(
  context: FixContext,
  candidate: Candidate,
  { suspects = [], excused = [], isQuick }: Options,
): Promise<CheckResult> {
  const { app, record, criteria } = context;
  const { item, tree, baseline } = candidate;
  const setupFailure = await app.switchTo(tree);
  if (setupFailure) return failedCheck('setup', setupFailure);
  const { failure: verifyFailure } = await runVerify(context);
  // If `fix.verify` also failed before the patch, an outage is not the cause, so the patch is refused at once.
  if (verifyFailure) return failedCheck('verify', verifyFailure, baseline.verifyFailure ? 'refuse' : 'confirm');

  const pages = pagesBeforeFlows(context, item, suspects);
  const early: CopySweep =
    pages.length > 0 ? await sweepWithPatch(context, candidate, { routes: pages }) : { seen: [] };
  if (early.down !== undefined) return appIsDown(early.down);

  const regressionsIn = (seen: CopyObservation[]): Problem[] =>
    findRegressions(item, baseline.seen, seen).filter(({ key }) => !excused.some((other) => other.key === key));
  const sweepAndJudge = async (request: CopySweepRequest): Promise<CheckResult> => {
    const swept = await sweepWithPatch(context, candidate, request);
    if (swept.down !== undefined) return appIsDown(swept.down);
    const later = regressionsIn(swept.seen).filter(({ job, isLoss }) => !(isLoss && findJob(early.seen, job)));
    const regressions = new Map([...regressionsIn(early.seen), ...later].map((problem) => [problem.key, problem]));
    return {
      problems: [...whyNotFixed(item, swept.seen, baseline.seen), ...regressions.values()],
      seen: mergeObservations(swept.seen, early.seen),
    };
  };
  if (isQuick) return sweepAndJudge({ routes: item.routes });

  // The recording of another item's flow may have stopped at the same bug, so try to finish those recordings too.
  const unrecorded = record.fix.items.flatMap(({ routes }) => routes.filter((name) => criteria.standsFor(name)));
  const own = await sweepAndJudge({ routes: [...item.routes, ...routesOf(suspects), ...unrecorded], mayRecord: true });
  return own.problems.some(blocks) ? own : sweepAndJudge({});
}

/** Compares the patched code with the base, to see whether the item's difference is gone. */
export async function checkAgainstBase(context: FixContext, { item, tree, baseline }: Candidate): Promise<CheckResult> {
  const earlier = baseline.compared as Compared;
  const compared = await compareWithBase(context, tree, { earlier, mustFinish: true });
  if (compared.failure !== undefined) return appIsDown(compared.failure);
  return { problems: whyStillDiffers(item, earlier, compared), seen: [], compared };
}

/** A quick check of the patch for claude's `verify` tool. Returns the text of each blocking problem. */
export async function checkQuickly(context: FixContext, candidate: Candidate): Promise<string[]> {
  const violations = await context.protection.violations(context.record.fix.head, candidate.tree);
  if (violations.length > 0) return violations;
  const { problems, seen } = await checkApp(context, candidate, { isQuick: true });
  if (candidate.item.isDifference && !problems.some(blocks)) {
    // claude goes on editing the copy, and a comparison that fails can leave the base's files there.
    const compared = await checkAgainstBase(context, candidate).finally(() => context.app.switchTo(candidate.tree));
    problems.push(...compared.problems);
  }
  // A partly recorded flow is no problem here if its recorded steps pass. The full verification records the rest.
  const unrecorded = seen.flatMap(({ name, result }) => (result.reason === 'not-recorded' ? name : []));
  return problems.filter(blocks).flatMap(({ route = '', text }) => (unrecorded.includes(route) ? [] : text));
}

export function sweepWithPatch(
  context: FixContext,
  { baseline }: Candidate,
  request: CopySweepRequest,
): Promise<CopySweep> {
  return sweepCopy(context, { ...request, baseline: baseline.seen, failFast: true });
}

export function failedCheck(key: string, text: string, effect: Problem['effect'] = 'confirm'): CheckResult {
  return { problems: [{ key, text, effect }], seen: [] };
}

export function appIsDown(detail: string): CheckResult {
  return failedCheck('down', `With this patch the app is down. ${detail}`);
}

/** The pages to check before the item's flows run, because a newly working flow changes the data that pages show. */
function pagesBeforeFlows(context: FixContext, item: FixItem, suspects: Problem[]): string[] {
  const flows = flowsNamed(context, item.routes);
  if (flows.length === 0) return [];
  const suspectFlows = flowsNamed(context, routesOf(suspects)).map(({ name }) => name);
  const suspectPages = routesOf(suspects).filter((name) => !suspectFlows.includes(name));
  return [...flows.flatMap((flow) => firstPageOf(flow) ?? []), ...suspectPages];
}

/** Adds newly finished flow recordings to the patched code, and checks that the set-up and `fix.verify` still pass. */
export async function checkWithRecordings(
  { config, app, root }: FixContext,
  patchedTree: string,
  recordings: { file: string; content: Buffer }[],
): Promise<CheckResult & { tree?: string }> {
  const { worktree } = app;
  const setupFailure = await app.switchTo(patchedTree);
  if (setupFailure) return failedCheck('setup', setupFailure);
  for (const { file, content } of recordings) {
    const folder = relative(root, realpathSync(dirname(file)));
    // The set-up ran the patched code, which could have left a symbolic link to one of the user's folders.
    if (folder.startsWith('..') || hasLinkOnPath(worktree.dir, join(folder, basename(file)))) continue;
    mkdirSync(join(worktree.dir, folder), { recursive: true });
    writeFileSync(join(worktree.dir, folder, basename(file)), content);
  }
  const tree = await worktree.snapshot();
  const { failure } = await app.check([config.fix.verify].flat());
  return failure ? failedCheck('verify', `fix.verify fails: ${failure}`) : { tree, problems: [], seen: [] };
}
