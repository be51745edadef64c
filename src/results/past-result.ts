// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';
import { severitySchema } from './failure.js';
import { statusSchema, targetSchema } from './job.js';

/** A job's result in an earlier summary, as far as a comparison needs it. */
const pastRunSchema = targetSchema.extend({
  status: statusSchema,
  section: z.string().optional(),
  role: z.string().optional(),
  errors: z.array(z.string()).optional(),
  failCount: z.number().optional(),
  /** The first release did not write these. */
  findings: z
    .array(
      z.object({
        id: z.string(),
        check: z.string().optional(),
        message: z.string(),
        severity: severitySchema,
        change: z.enum(['new', 'still', 'fixed', 'not-checked']),
        since: z.string().optional(),
      }),
    )
    .optional(),
});

export const pastResultSchema = pastRunSchema.extend({
  durationMs: z.number().optional(),
  failingSince: z.string().optional(),
  runs: z.array(pastRunSchema).optional(),
});

export type PastResult = z.infer<typeof pastResultSchema>;
export type PastRun = z.infer<typeof pastRunSchema>;
