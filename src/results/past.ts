// Reads the verdicts of single jobs out of a route's earlier results.

import type { Severity } from './failure.ts';
import { findingId } from './finding-id.ts';
import type { Target } from './job.ts';
import type { PastResult, PastRun } from './past-result.ts';

export interface PastFinding {
  id: string;
  check?: string;
  change?: string;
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
  return past.flatMap((result) => jobsOf(result, ({ status }) => status !== 'skipped'));
}

export function wasSkipped(job: Omit<PastJob, 'failCount'>, result: PastResult | undefined): boolean {
  const skipped = result ? jobsOf(result, ({ status }) => status === 'skipped') : [];
  return skipped.some((past) => isSameJob(past, job));
}

/** A job stays the same one when its section is renamed, or when its section gets another account. */
export function isSameJob(past: PastJob, job: Omit<PastJob, 'failCount'>): boolean {
  const spelled = ({ browser, device }: Target): string => `${browser ?? ''}|${device?.toLowerCase() ?? 'desktop'}`;
  const isSameTarget = !past.target || !job.target || spelled(past.target) === spelled(job.target);
  return isSameTarget && (past.section === undefined || past.section === job.section || past.role === job.role);
}

function jobsOf(result: PastResult, only: (run: PastRun) => boolean): PastJob[] {
  return (result.runs ?? [result]).filter(only).map((run) => ({
    section: run.section,
    role: run.role ?? '',
    // The first release named the target only where a route had several jobs.
    target: result.runs || run.findings ? { browser: run.browser, device: run.device } : undefined,
    failCount: run.failCount ?? 0,
    findings: openFindings(run, result.failingSince),
  }));
}

function openFindings(run: PastRun, since: string | undefined): PastFinding[] | undefined {
  if (run.findings) return run.findings.filter(({ change }) => change !== 'fixed');
  if (run.status === 'passed') return [];
  return run.errors?.map((message) => ({ id: findingId(message), message, severity: 'error', since }));
}
