import { z } from 'zod';

export const severitySchema = z.enum(['error', 'warning']);
const failureKindSchema = z.enum(['network', 'timeout', 'element', 'assertion', 'script']);

/** How two versions of the app differ, for a person to judge. */
const differenceSchema = z.object({
  /** What to do to see it, such as `Open /invoices.` */
  steps: z.array(z.string()),
  /** The first few values that differ. */
  changes: z.array(
    z.object({ label: z.string().optional(), before: z.string().optional(), after: z.string().optional() }),
  ),
  /** The names of the job's attachments that show each version's page, with the difference marked. */
  attachments: z.object({ base: z.string().optional(), head: z.string().optional() }).optional(),
});

/** One page or step that shows a difference. With `mayBeCut`, more values may differ there than `changes` lists. */
const sightingSchema = z.object({
  message: z.string(),
  changes: differenceSchema.shape.changes,
  mayBeCut: z.boolean(),
});

export const failureSchema = z.object({
  /** The check that failed: a `pageChecks` key or `extension`, or for a flow `flow` (a step), `repair` or `proof`. */
  check: z.string(),
  kind: failureKindSchema,
  /** Text for people. Unlike `key`, it can be reworded freely. */
  message: z.string(),
  /** The text that identifies the fault. Never reword a key: finding ids are hashes of it, and users commit those. */
  key: z.string(),
  /** The key that an earlier release gave this fault, so that dismissals of the old id still apply. */
  formerKey: z.string().optional(),
  /** Precomputed finding ids. Stored only if a secret was masked in `key`, since the masked key hashes differently. */
  ids: z.tuple([z.string()], z.string()).optional(),
  /** `key` is the same for any cause, as with an HTTP 500. The route is then added to it, to keep pages apart. */
  isGeneric: z.boolean().optional(),
  /** A hash of a flow step's actual value or of a screenshot. It tells apart different failures with the same `key`. */
  seen: z.string().optional(),
  /** The page's own text that `message` is about, such as its error message. */
  quote: z.string().optional(),
  /** Missing means `error`. */
  severity: severitySchema.optional(),
  /** Whether the failure may be temporary, so that a retry could pass. */
  retryable: z.boolean().optional(),
  step: z.string().optional(),
  /** Set for `check: 'compare'`. */
  difference: differenceSchema.optional(),
  /** In a review, every page and step of the job that this difference stands for. */
  sightings: z.array(sightingSchema).optional(),
  /** Details for debugging, such as a stack trace or a full URL. */
  evidence: z.string().optional(),
});

export type Severity = z.infer<typeof severitySchema>;
export type FailureKind = z.infer<typeof failureKindSchema>;

export type ShownDifference = z.infer<typeof differenceSchema>;

/** One error or warning that a check reported in one attempt. */
export type Failure = z.infer<typeof failureSchema>;

export function isError({ severity }: { severity?: Severity }): boolean {
  return severity !== 'warning';
}

/** Whether the failure is a change from a stored snapshot or flow recording, which the user may have intended. */
export function canBeApproved({ check }: { check?: string }): boolean {
  return check === 'outline' || check === 'visual' || check === 'repair';
}
