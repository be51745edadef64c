// One round of checks on a try: `fix.setup`, `fix.verify`, a sweep of the item's own routes, and a sweep of everything.

import type { FixItem } from '../../results/fix.ts';
import { isFlow } from '../../results/labels.ts';
import type { FixContext } from '../context.ts';
import { firstPageOf, flowsNamed } from '../item-flows.ts';
import { type SweepRequest, type Swept, sweepWorktree } from '../sweep-copy.ts';
import { type Baseline, failureOfVerify } from './baseline.ts';
import { harmDone, type Problem, whyUnmet } from './compare.ts';
import type { Observations } from './observation.ts';

export interface Try {
  item: FixItem;
  tree: string;
  baseline: Baseline;
}

/** It ends at the first check that fails. So only a round in which nothing blocks has seen everything. */
export interface Round {
  problems: Problem[];
  seen: Observations;
}

export function blocks({ mayBeMeant }: Problem): boolean {
  return !mayBeMeant;
}

interface Options {
  /** The routes and flows that an earlier round has found fault with. They are swept early. */
  suspects?: string[];
  /** What shows without the try too. */
  excused?: Problem[];
  /** It ends before the sweep of everything, and records nothing. */
  isQuick?: boolean;
}

export async function runRound(
  context: FixContext,
  one: Try,
  { suspects = [], excused = [], isQuick }: Options,
): Promise<Round> {
  const { app, record, criteria } = context;
  const { item, tree, baseline } = one;
  const ofSetup = await app.switchTo(tree);
  if (ofSetup) return endedBy({ key: 'setup', text: ofSetup });
  const ofVerify = await failureOfVerify(context);
  if (ofVerify) return endedBy({ key: 'verify', text: ofVerify, isCertain: !!baseline.verifyFailure });

  // A flow that works at last changes the data, and with it what pages show. So these are compared before it runs.
  const flows = flowsNamed(context, item.routes);
  const pages =
    flows.length > 0
      ? [...flows.flatMap((flow) => firstPageOf(flow) ?? []), ...suspects.filter((name) => !isFlow(name))]
      : [];
  const early: Swept = pages.length > 0 ? await sweepTry(context, one, { routes: pages }) : { seen: new Map() };
  if (early.down !== undefined) return endedBy(asDown(early.down));
  const harmIn = (seen: Observations): Problem[] =>
    harmDone(item, baseline.seen, seen).filter(({ key }) => !excused.some((other) => other.key === key));
  const judge = async (request: SweepRequest): Promise<Round> => {
    const swept = await sweepTry(context, one, request);
    if (swept.down !== undefined) return endedBy(asDown(swept.down));
    const later = harmIn(swept.seen).filter(({ job = '', isLoss }) => !(isLoss && early.seen.has(job)));
    const harm = new Map([...harmIn(early.seen), ...later].map((problem) => [problem.key, problem]));
    return {
      problems: [...whyUnmet(item, swept.seen, baseline.seen), ...harm.values()],
      seen: new Map([...swept.seen, ...early.seen]),
    };
  };
  if (isQuick) return judge({ routes: item.routes });

  // Another item's recording may have stopped at the same fault, and can then be completed too.
  const stopped = record.fix.items.flatMap(({ routes }) => routes.filter((name) => criteria.standsFor(name)));
  const own = await judge({ routes: [...item.routes, ...suspects, ...stopped], mayRecord: true });
  return own.problems.some(blocks) ? own : judge({});
}

/** What claude is told when it asks. */
export async function checkQuickly(context: FixContext, one: Try): Promise<string[]> {
  const breaches = await context.protection.breaches(context.record.fix.head, one.tree);
  if (breaches.length > 0) return breaches;
  const { problems, seen } = await runRound(context, one, { isQuick: true });
  // If the steps that are recorded pass, the rest is recorded in the proof.
  const unrecorded = [...seen.values()].flatMap(({ route, result }) => (result.reason === 'not-recorded' ? route : []));
  return problems.filter(blocks).flatMap(({ route = '', text }) => (unrecorded.includes(route) ? [] : text));
}

export function sweepTry(context: FixContext, { baseline }: Try, request: SweepRequest): Promise<Swept> {
  return sweepWorktree(context, { ...request, baseline: baseline.seen, isBrief: true });
}

function endedBy(problem: Problem): Round {
  return { problems: [problem], seen: new Map() };
}

function asDown(detail: string): Problem {
  return { key: 'down', text: `With this change the app is down. ${detail}` };
}
