// What one review of a change leaves for the next, beside its criteria.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import type { Review } from '../results/review.ts';
import { criterionStatusSchema, opinionSchema, reviewErrorSchema } from '../results/review.ts';
import { readJson, replaceJson } from '../system/files.ts';
import { errorText } from './verdict/verdict.ts';

const FILE = 'last-review.json';

/** Each `code` and `ticket` is a hash: of the diff, and of what people have written about it. */
const lastReviewSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.lastReview),
  /** What criteria have been derived from. */
  derived: z.object({ commit: z.string(), code: z.string(), ticket: z.string() }).optional(),
  /** The screens that claude has named as changed. */
  screens: z.array(z.object({ route: z.string(), as: z.string().optional() })),
  /** The parts of the ticket that claude says no flow can observe. */
  notTested: z.array(z.string()).optional(),
  results: z
    .object({
      criteria: z.array(z.object({ name: z.string(), title: z.string(), status: criterionStatusSchema })),
      errors: z.array(reviewErrorSchema),
    })
    .optional(),
  /** Whether any review of this change has blocked. */
  hasBlocked: z.boolean().optional(),
  opinion: opinionSchema.extend({ code: z.string() }).optional(),
});

export type LastReview = z.infer<typeof lastReviewSchema>;
type Results = NonNullable<LastReview['results']>;

export function readLastReview(dir: string): LastReview {
  return readJson(join(dir, FILE), lastReviewSchema) ?? { version: FORMAT_VERSIONS.lastReview, screens: [] };
}

export function updateLastReview(dir: string, fields: Partial<LastReview>): void {
  mkdirSync(dir, { recursive: true });
  replaceJson(join(dir, FILE), { ...readLastReview(dir), ...fields });
}

export function storeResults(dir: string, review: Review, isFinished: boolean): void {
  const blocks = review.verdict === 'block';
  if (!isFinished && !blocks) return;
  const { results, hasBlocked } = readLastReview(dir);
  updateLastReview(dir, {
    results: isFinished ? resultsOf(review, results) : withBlockersOf(review, results),
    hasBlocked: hasBlocked || blocks,
  });
}

/** An unfinished review only adds what blocks. What it saw fixed is left for the run that resumes it to report. */
function withBlockersOf({ criteria, newErrors }: Review, earlier: Results = { criteria: [], errors: [] }): Results {
  const unmet = criteria.flatMap(({ name, title, status }) => (status === 'not-met' ? { name, title, status } : []));
  return {
    criteria: [...unmet, ...earlier.criteria.filter(({ name }) => !unmet.some((one) => one.name === name))],
    errors: [...newErrors, ...earlier.errors.filter(({ id }) => !newErrors.some((one) => one.id === id))],
  };
}

/** What blocked before stays open until a review has seen it fixed. */
function resultsOf(review: Review, earlier?: Results): Results {
  const { criteria, newErrors, sinceLastReview } = review;
  const notChecked = (earlier?.errors ?? []).filter(
    (error) => sinceLastReview?.stillOpen.includes(errorText(error)) && !newErrors.some(({ id }) => id === error.id),
  );
  return {
    criteria: criteria.map(({ name, title, status, before }) => ({
      name,
      title,
      status: status === 'unchecked' && before === 'not-met' ? before : status,
    })),
    errors: [...newErrors, ...notChecked],
  };
}
