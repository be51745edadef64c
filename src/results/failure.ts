import { z } from 'zod';

export const severitySchema = z.enum(['error', 'warning']);
const failureKindSchema = z.enum(['network', 'timeout', 'element', 'assertion', 'script']);

export const failureSchema = z.object({
  /** A key of `pageChecks`, or `extension`. For a flow also `flow` (a step), `repair` or `proof`. */
  check: z.string(),
  kind: failureKindSchema,
  /** Text for people. Unlike `key`, it can be reworded freely. */
  message: z.string(),
  /** Says which fault this is. The finding's id is a hash of it, and teams commit those, so never reword one. */
  key: z.string(),
  /** The key that an earlier release gave this fault, whose dismissals still hold. */
  formerKey: z.string().optional(),
  /** The finding's ids. Stored only if a secret of this machine was masked in `key`, which would change them. */
  ids: z.tuple([z.string()], z.string()).optional(),
  /** `key` says only that the page is broken, in the same words for any cause. The route is then added to the key. */
  isGeneric: z.boolean().optional(),
  /** A hash of what the page showed, where `key` only names the place: a step's actual value, or a screenshot. */
  seen: z.string().optional(),
  /** The page's own text that `message` is about, such as its error message. */
  quote: z.string().optional(),
  /** Missing means `error`. */
  severity: severitySchema.optional(),
  /** Another attempt could end differently. */
  retryable: z.boolean().optional(),
  step: z.string().optional(),
  /** Details for debugging, such as a stack or a full address. */
  evidence: z.string().optional(),
});

export type Severity = z.infer<typeof severitySchema>;
export type FailureKind = z.infer<typeof failureKindSchema>;

/** One thing that a check found in one attempt. */
export type Failure = z.infer<typeof failureSchema>;

export function isError({ severity }: { severity?: Severity }): boolean {
  return severity !== 'warning';
}

/** Whether the failure is a difference from a snapshot or a recording, which the user may have intended. */
export function canBeApproved({ check }: { check?: string }): boolean {
  return check === 'outline' || check === 'visual' || check === 'repair';
}
