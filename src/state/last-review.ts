// `last-review.json`: what one review of a change stores for the next. It lies beside the change's criteria.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { criterionStatusSchema, opinionSchema, reviewErrorSchema } from '../results/review.ts';
import { readJson, replaceJson } from '../system/files.ts';

const FILE = 'last-review.json';

/** `code` is always a hash of the diff, and `ticket` a hash of the ticket's text. */
const lastReviewSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.lastReview),
  /** The code and the ticket that criteria were last derived from. */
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

export function readLastReview(dir: string): LastReview {
  return readJson(join(dir, FILE), lastReviewSchema) ?? { version: FORMAT_VERSIONS.lastReview, screens: [] };
}

export function updateLastReview(dir: string, fields: Partial<LastReview>): void {
  mkdirSync(dir, { recursive: true });
  replaceJson(join(dir, FILE), { ...readLastReview(dir), ...fields });
}
