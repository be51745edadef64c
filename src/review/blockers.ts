// Remembers the unmet criteria, confirmed suspicions, differences and new errors that blocked a change, from one review to the next.

import type { ReviewPost } from '../github/post-review.ts';
import type { Criterion, Review, ReviewError, ReviewVerdict } from '../results/review.ts';
import { type LastReview, readLastReview, updateLastReview } from '../state/last-review.ts';
import { errorText } from './verdict/verdict.ts';

type Results = NonNullable<LastReview['results']>;

export function storeResults(dir: string, review: Review, isFinished: boolean): void {
  const blocks = review.verdict === 'block';
  if (!isFinished && !blocks) return;
  const { results, hasBlocked } = readLastReview(dir);
  updateLastReview(dir, {
    results: isFinished ? resultsOf(review, results) : withBlockersOf(review, results),
    hasBlocked: hasBlocked || blocks,
  });
}

/** Adds an unfinished review's blockers to the stored ones. None is removed, so a resume can still report it fixed. */
function withBlockersOf(review: Review, earlier: Results = { criteria: [], errors: [] }): Results {
  const { criteria, errors } = checkedBy(review);
  const unmet = criteria.flatMap(({ name, title, status }) => (status === 'not-met' ? { name, title, status } : []));
  return {
    criteria: [...unmet, ...earlier.criteria.filter(({ name }) => !unmet.some((one) => one.name === name))],
    errors: [...errors, ...earlier.errors.filter(({ id }) => !errors.some((one) => one.id === id))],
  };
}

/** The results to store for a finished review. An earlier blocker that was not checked this time is kept. */
function resultsOf(review: Review, earlier?: Results): Results {
  const { criteria, errors } = checkedBy(review);
  const notChecked = (earlier?.errors ?? []).filter(
    (error) =>
      review.sinceLastReview?.stillOpen.includes(errorText(error)) && !errors.some(({ id }) => id === error.id),
  );
  return {
    criteria: criteria.map(({ name, title, status, before }) => ({
      name,
      title,
      status: status === 'unchecked' && before === 'not-met' ? before : status,
    })),
    errors: [...errors, ...notChecked],
  };
}

/** A suspicion is remembered as a criterion is, and a difference as an error is. */
function checkedBy(review: Review): { criteria: Criterion[]; errors: ReviewError[] } {
  return { criteria: [...review.criteria, ...review.suspicions], errors: [...review.newErrors, ...review.differences] };
}

/** Whether to request changes on GitHub or withdraw that request. Withdrawing needs proof that no blocker is left. */
export function stanceOf(
  verdict: ReviewVerdict,
  isFinished: boolean,
  { hasBlocked, results }: LastReview,
): ReviewPost['stance'] {
  if (verdict === 'block') return 'blocks';
  const isGone = results?.errors.length === 0 && results.criteria.every(({ status }) => status !== 'not-met');
  return verdict === 'pass' || (isFinished && hasBlocked && isGone) ? 'clear' : 'undecided';
}
