// The fields of a stored summary that are needed to compare with it. The journal stores a `--baseline` in this form
// too.
// Import values from .js paths here: users compile this file for its public types, and their tsc may reject .ts paths.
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
  /** The result was stored by a release that did not record the browser and the device. */
  isTargetUnknown: z.boolean().optional(),
  errors: z.array(z.string()).optional(),
  failCount: z.number().optional(),
  incomplete: z.boolean().optional(),
  durationMs: z.number().optional(),
  findings: z.array(pastFindingSchema).optional(),
});

/** Results by route or flow name. An entry with one job has that job's fields; one with several lists `runs`. */
export const pastResultsSchema = z.record(
  z.string(),
  pastJobSchema.extend({ failingSince: z.string().optional(), runs: z.array(pastJobSchema).optional() }),
);

export type PastJobResult = z.infer<typeof pastJobSchema>;
export type PastResults = z.infer<typeof pastResultsSchema>;
