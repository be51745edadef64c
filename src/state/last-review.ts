// Reads and writes `last-review.json`, which a review saves next to its criteria for the next review of the same
// change.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { criterionStatusSchema, intentSchema, opinionSchema, reviewErrorSchema } from '../results/review.ts';
import { readJson, replaceJson } from '../system/files.ts';

const FILE = 'last-review.json';

/** `code` is always a hash of the diff, and `ticket` a hash of the ticket's text. */
const lastReviewSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.lastReview),
  /** The code and the ticket that criteria were last derived from. */
  derived: z.object({ commit: z.string(), code: z.string(), ticket: z.string() }).optional(),
  /** Whether, according to claude, that ticket promises any behaviour that the base lacks. */
  promisesNewBehaviour: z.boolean().optional(),
  /** claude's last answer on which differences are intended. `question` is a hash of the ticket and the differences. */
  intent: z.object({ question: z.string(), intended: z.array(intentSchema) }).optional(),
  /** The pages that claude listed as affected by the change. */
  screens: z.array(z.object({ route: z.string(), as: z.string().optional() })),
  /** The requirements in the ticket that, according to claude, a browser flow cannot test. */
  notTested: z.array(z.string()).optional(),
  results: z
    .object({
      criteria: z.array(z.object({ name: z.string(), title: z.string(), status: criterionStatusSchema })),
      errors: z.array(reviewErrorSchema),
    })
    .optional(),
  /** Whether any review of this change has had the verdict `block`. */
  hasBlocked: z.boolean().optional(),
  opinion: opinionSchema.extend({ code: z.string() }).optional(),
});

export type LastReview = z.infer<typeof lastReviewSchema>;

export function readLastReview(dir: string): LastReview {
  return readJson(join(dir, FILE), lastReviewSchema) ?? { version: FORMAT_VERSIONS.lastReview, screens: [] };
}

export function updateLastReview(dir: string, fields: Partial<LastReview>): void {
  mkdirSync(dir, { recursive: true });
  replaceJson(join(dir, FILE), { ...readLastReview(dir), ...fields });
}
