import type { ReviewPost } from '../github/post-review.ts';
import type { Review } from '../results/review-types.ts';

/** A request for changes is withdrawn only when what blocked is seen to be gone. An outage or a lost folder shows nothing. */
export function stanceOf({
  verdict,
  sinceLastReview,
}: Pick<Review, 'verdict' | 'sinceLastReview'>): ReviewPost['stance'] {
  if (verdict === 'block') return 'blocks';
  const { fixed = [], stillOpen = [] } = sinceLastReview ?? {};
  return verdict === 'pass' || (fixed.length > 0 && stillOpen.length === 0) ? 'clear' : 'undecided';
}
