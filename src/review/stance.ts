import type { ReviewPost } from '../github/post-review.ts';
import type { ReviewVerdict } from '../results/review.ts';
import type { LastReview } from './last-review.ts';

/** A request for changes is withdrawn only when what blocked is known to be gone. An outage or a lost folder shows nothing. */
export function stanceOf(
  verdict: ReviewVerdict,
  isFinished: boolean,
  { hasBlocked, results }: LastReview,
): ReviewPost['stance'] {
  if (verdict === 'block') return 'blocks';
  const isGone = results?.errors.length === 0 && results.criteria.every(({ status }) => status !== 'not-met');
  return verdict === 'pass' || (isFinished && hasBlocked && isGone) ? 'clear' : 'undecided';
}
