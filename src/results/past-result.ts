// The part of a stored summary's results that a comparison reads. A journal holds it too, as a run's baseline.
// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';
import { severitySchema } from './failure.js';
import { statusSchema, targetSchema } from './job.js';

const pastFindingSchema = z.object({
  id: z.string(),
  check: z.string().optional(),
  message: z.string(),
  severity: severitySchema,
  seen: z.string().optional(),
  change: z.enum(['new', 'still', 'fixed', 'not-checked']),
  since: z.string().optional(),
});

const pastJobSchema = targetSchema.extend({
  status: statusSchema,
  section: z.string().optional(),
  role: z.string().optional(),
  /** The release that wrote it did not record the browser and the device. */
  isTargetUnknown: z.boolean().optional(),
  errors: z.array(z.string()).optional(),
  failCount: z.number().optional(),
  incomplete: z.boolean().optional(),
  durationMs: z.number().optional(),
  findings: z.array(pastFindingSchema).optional(),
});

/** By route or flow. One with a single job has that job's fields itself, and one with several has `runs`. */
export const pastResultsSchema = z.record(
  z.string(),
  pastJobSchema.extend({ failingSince: z.string().optional(), runs: z.array(pastJobSchema).optional() }),
);

export type PastJobResult = z.infer<typeof pastJobSchema>;
export type PastResults = z.infer<typeof pastResultsSchema>;
