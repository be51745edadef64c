import { z } from 'zod';

export const severitySchema = z.enum(['error', 'warning']);
export const failureKindSchema = z.enum(['network', 'timeout', 'element', 'assertion', 'script']);

export const failureSchema = z.object({
  /** A key of `pageChecks`, or `extension`. For a flow also `flow` (a step), `repair` or `proof`. */
  check: z.string(),
  kind: failureKindSchema,
  /** For people. It can be reworded freely. */
  message: z.string(),
  /** Says which fault this is. The finding's id is a hash of it, and teams commit those, so never reword one. */
  key: z.string(),
  /** The key that an earlier release gave this fault, whose dismissals still hold. */
  formerKey: z.string().optional(),
  /** Its ids, where a secret of the environment was masked in `key` after they were computed. */
  ids: z.tuple([z.string()], z.string()).optional(),
  /** `key` says only that the page is broken, in the same words for any cause. The route is then added to the key. */
  isGeneric: z.boolean().optional(),
  /** A hash of what the page showed, where `key` only names the place: a step's actual value, or a screenshot. */
  seen: z.string().optional(),
  /** An error, unless it says otherwise. */
  severity: severitySchema.optional(),
  /** Another attempt could end differently. */
  retryable: z.boolean().optional(),
  step: z.string().optional(),
  /** What is behind the message, such as a stack or a full address. */
  evidence: z.string().optional(),
});

export type Severity = z.infer<typeof severitySchema>;
export type FailureKind = z.infer<typeof failureKindSchema>;

/** One thing that a check found in one attempt. */
export type Failure = z.infer<typeof failureSchema>;

export function isError({ severity }: { severity?: Severity }): boolean {
  return severity !== 'warning';
}

/** Whether it is a difference from a snapshot or a recording, which may be meant. */
export function canBeApproved({ check }: { check?: string }): boolean {
  return check === 'outline' || check === 'visual' || check === 'repair';
}
