import { relative } from 'node:path';
import type { StoredCriterion } from '../criteria/folder.ts';
import { isTicketCut } from '../criteria/ticket.ts';
import type { ReviewPlan } from '../results/review.ts';
import type { TaskResult } from '../run/ask-with-retries.ts';
import { readLastReview } from '../state/last-review.ts';
import { hashOf } from '../system/hash.ts';
import { isWithin } from '../system/paths.ts';
import { cut, oneLine, shellQuote, shortList } from '../system/text.ts';
import type { ReviewBaseline } from './baseline.ts';
import type { ReviewContext } from './open-review.ts';
import { changedScreens, touchedSubjects } from './touched.ts';

interface Parts {
  criteria: StoredCriterion[];
  baseline: ReviewBaseline;
  /** The outcome of having claude derive criteria. Missing if the user gave the criteria with `--criteria`. */
  derived?: TaskResult;
}

export function planReview(context: ReviewContext, { criteria, baseline, derived }: Parts): ReviewPlan {
  const { run, policy, change, source } = context;
  const { dir, storeDir } = policy;
  const { results: earlier, notTested = [] } = readLastReview(storeDir);
  const dropped = (earlier?.criteria ?? []).filter(
    ({ name, status }) => status !== 'met' && !criteria.some((one) => one.name === name),
  );
  // Recordings made by claude are left out of the plan's id, so that a review which has added one can still be resumed.
  const contents = criteria.map(({ name, flow }) => [
    name,
    flow?.text?.hash,
    flow?.recording?.source ? undefined : flow?.recording,
  ]);

  return {
    id: hashOf([change.key, change.facts.commit, source.hashes.code, contents]),
    change: { ...change.facts, title: cut(oneLine(run.redactor.redact(change.facts.title)), 200) },
    baseline: baseline.facts,
    criteria: criteria.map(({ flow: _, ...criterion }) => ({
      ...criterion,
      before: earlier?.criteria.find(({ name }) => name === criterion.name)?.status,
    })),
    command: `claude-runner review ${change.flag} --criteria ${shellQuote(relative('.', dir) || '.')}`,
    touched: touchedSubjects(context, changedScreens(context, criteria)),
    earlierErrors: earlier?.errors,
    gap: derived?.problem
      ? `No ${criteria.length > 0 ? 'further ' : ''}criteria were derived. ${derived.problem}`
      : derived && change.gap,
    notes: [
      ...dropped.map(({ title }) => `A criterion that was not met in the last review has been removed: ${title}`),
      ...notTested.map((text) => `claude says that this was not tested: ${text}`),
      ...(isTicketCut(change.ticket) ? ['The ticket is too long, and claude has read only a part of it.'] : []),
      ...editsToRunner(context),
      ...change.notes,
      ...baseline.notes,
    ],
    usage: derived?.usage,
  };
}

/** A note if the change edits the runner's files, as it could pass by dismissing its own error or removing a route. */
function editsToRunner({ policy, change, repository }: ReviewContext): string[] {
  const isOfRunner = (path: string): boolean =>
    repository.isRunnersOwn(path) || isWithin(path, repository.pathOf(policy.dir));
  // Adding a flow or a snapshot is harmless. Adding a dismissals file or a knowledge file is not.
  const addsTest = (path: string, status: string): boolean => status === 'added' && !/runner\.know\w+\.\w+$/.test(path);
  const edited = change.files.flatMap(({ path, formerPath = path, status }) =>
    isOfRunner(formerPath) && !addsTest(path, status) ? formerPath : [],
  );
  return edited.length > 0
    ? [
        `The change edits the runner's config or tests, which could hide a failure: ${shortList(edited, 5)}. Read those edits.`,
      ]
    : [];
}
