import { relative } from 'node:path';
import type { ReviewPlan } from '../results/review-plan.ts';
import type { Asked } from '../scheduler/ask-with-retries.ts';
import { knowledgePath } from '../state/knowledge.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { some } from '../system/text.ts';
import type { Baseline } from './baseline.ts';
import type { ReviewContext } from './context.ts';
import type { StoredCriterion } from './criteria-folder.ts';
import { readLastReview } from './last-review.ts';
import { hashOf } from './open-review.ts';
import { changedScreens, touchedSubjects } from './touched.ts';

interface Parts {
  criteria: StoredCriterion[];
  baseline: Baseline;
  /** Missing if the criteria are the user's own. */
  derived?: Asked;
}

export function planReview(context: ReviewContext, { criteria, baseline, derived }: Parts): ReviewPlan {
  const { config, change, hashes } = context;
  const { dir, storeDir } = config.criteria;
  const { results: earlier } = readLastReview(storeDir);
  const dropped = (earlier?.criteria ?? []).filter(
    ({ name, status }) => status === 'not-met' && !criteria.some((one) => one.name === name),
  );
  // A recording that claude adds during the review leaves it the same review.
  const contents = criteria.map(({ name, flow }) => [
    name,
    flow?.text?.hash,
    flow?.recording?.source ? undefined : flow?.recording,
  ]);

  return {
    id: hashOf([change.key, change.facts.commit, hashes.code, contents]),
    change: change.facts,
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
      ...dropped.map(({ title }) => `A criterion that was not met has been deleted: ${title}`),
      ...editsToRunner(context),
      ...change.notes,
      ...baseline.notes,
    ],
    usage: derived?.usage,
  };
}

/** A change could get past its review by dismissing its own error, or by removing the route that shows it. */
function editsToRunner({ config, change, repository }: ReviewContext): string[] {
  const isHarmless = (path: string, status: string): boolean =>
    path === repository.pathOf(knowledgePath(config.configDir)) ||
    (status === 'added' && !path.endsWith('.known.json'));
  const edited = change.files.flatMap(({ path, formerPath = path, status }) =>
    repository.isRunnersOwn(formerPath) && !isHarmless(path, status) ? formerPath : [],
  );
  return edited.length > 0 ? [`The change edits what it is tested by: ${some(edited, 5)}. Read those edits.`] : [];
}
