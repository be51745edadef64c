// A route's results in earlier sweeps, as far as a comparison needs them.

import { z } from 'zod';
import type { Severity } from './failure.ts';
import { severitySchema } from './failure.ts';
import { findingId } from './finding-id.ts';
import type { Target } from './job.ts';
import { statusSchema, targetSchema } from './job.ts';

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

export interface PastFinding {
  id: string;
  message: string;
  severity: Severity;
  since?: string;
}

/** One job's verdict in an earlier sweep. */
export interface PastJob {
  section?: string;
  role?: string;
  /** Undefined where the file does not say. */
  target?: Target;
  failCount: number;
  /** Those that were open after it. Undefined if it failed, and the file does not say why. */
  findings?: PastFinding[];
}

/** The verdicts in a route's earlier results, newest first. A skip is no verdict. */
export function pastJobsOf(past: PastResult[]): PastJob[] {
  return past.flatMap((result) =>
    (result.runs ?? [result])
      .filter(({ status }) => status !== 'skipped')
      .map((run) => ({
        section: run.section,
        role: run.role ?? '',
        // The first release named the target only where a route had several jobs.
        target: result.runs || run.findings ? { browser: run.browser, device: run.device } : undefined,
        failCount: run.failCount ?? 0,
        findings: openFindings(run, result.failingSince),
      })),
  );
}

/** A job stays the same one when its section is renamed, or when its section gets another account. */
export function isSameJob(past: PastJob, job: Omit<PastJob, 'failCount'>): boolean {
  const spelled = ({ browser, device }: Target): string => `${browser ?? ''}|${device?.toLowerCase() ?? 'desktop'}`;
  const isSameTarget = !past.target || !job.target || spelled(past.target) === spelled(job.target);
  return isSameTarget && (past.section === undefined || past.section === job.section || past.role === job.role);
}

function openFindings(run: z.infer<typeof pastRunSchema>, since: string | undefined): PastFinding[] | undefined {
  if (run.findings) return run.findings.filter(({ change }) => change !== 'fixed');
  if (run.status === 'passed') return [];
  return run.errors?.map((message) => ({ id: findingId(message), message, severity: 'error', since }));
}
