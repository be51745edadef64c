import type { Failure, Severity } from './failure.ts';
import { idsOf } from './finding-id.ts';
import { withSharedKeys } from './firefox.ts';
import { wasCutShort } from './flow-steps.ts';
import type { Job, JobResult, Status, Target } from './job.ts';
import { MAX_ERRORS } from './outcome.ts';
import type { PastJobResult, PastResults } from './past-result.ts';

/** An error or a warning of one job, with the id of the finding that it belongs to. */
export interface Fault extends Pick<Failure, 'message' | 'seen'> {
  id: string;
  /** `id`, and then the ids that earlier releases gave the same fault. */
  ids: string[];
  check?: string;
  severity: Severity;
}

/** The status and faults of one job in one sweep, in the form that `diff` compares. */
export interface Observation<OwnFault extends Fault = Fault> {
  /** The name of the job's route or flow. */
  name: string;
  /** Stored results may lack `section` or `target`. A missing value matches any job in a comparison. */
  section?: string;
  target?: Target;
  role: string;
  status: Status | 'pending';
  /** All the job's checks finished, so a fault that is not listed in `faults` really was absent. */
  isComplete: boolean;
  /** The keys of the page checks that ran, if that was recorded. */
  pageChecks?: string[];
  /** The job's errors and warnings, with one entry for each finding id. */
  faults: OwnFault[];
  failCount: number;
  /** The job had more failures than a result stores, so `faults` is incomplete. */
  isTruncated?: boolean;
}

/** A job's observation built from the journal. Unlike a stored summary, it has the full result and its evidence. */
export interface JobObservation extends Observation<Fault & Omit<Failure, 'ids'>> {
  job: Job;
  /** Missing while the job is pending. */
  result?: JobResult;
}

interface PastFault extends Fault {
  /** The start time of the sweep that first found the fault. */
  since?: string;
  /** The stored sweep did not check for this fault, and only carried it over from an earlier sweep. */
  isCarriedOver: boolean;
}

/** A job's observation read from the stored summary of an earlier sweep. */
export interface PastObservation extends Observation<PastFault> {
  durationMs?: number;
}

export function observe(job: Job, result: JobResult | undefined): JobObservation {
  const { failures = [], failCount = 0, pageChecks } = result ?? {};
  const faults = new Map<string, JobObservation['faults'][number]>();
  for (const failure of failures) {
    const ids = idsOf(failure);
    faults.getOrInsert(ids[0], { ...failure, id: ids[0], ids, severity: failure.severity ?? 'error' });
  }
  const { browser, device } = result ?? job;
  return {
    job,
    result,
    name: job.subject.name,
    section: job.section,
    role: job.role,
    target: { browser, device },
    status: result?.status ?? 'pending',
    isComplete: result !== undefined && result.status !== 'skipped' && !result.incomplete && !wasCutShort(result.steps),
    pageChecks,
    faults: [...faults.values()],
    failCount,
    isTruncated: failures.length >= MAX_ERRORS && failCount > failures.length,
  };
}

/** Builds the observations of all jobs at once, so that a fault worded differently by two browsers gets one id. */
export function observeAll(jobs: Job[], results: ReadonlyMap<string, JobResult>): JobObservation[] {
  const jobsByName = Map.groupBy(jobs, ({ subject }) => subject.name);
  return jobs.map((job) => {
    const siblings = jobsByName.get(job.subject.name) ?? [];
    const result = withSharedKeys(job, siblings, ({ id }) => results.get(id));
    return observe(job, result);
  });
}

export function observePast(results: PastResults): PastObservation[] {
  return Object.entries(results).flatMap(([name, result]) =>
    (result.runs ?? [result]).map((job) => observePastJob(name, job)),
  );
}

export function observePastJob(name: string, job: PastJobResult): PastObservation {
  const { section, role = '', browser, device, status, failCount = 0, durationMs, findings = [] } = job;
  const open = findings.filter(({ change }) => change !== 'fixed');
  return {
    name,
    section,
    role,
    target: job.isTargetUnknown ? undefined : { browser, device },
    status,
    isComplete: status !== 'skipped' && !job.incomplete,
    faults: open.map(({ change, ...fault }) => ({
      ...fault,
      ids: [fault.id],
      isCarriedOver: change === 'not-checked',
    })),
    failCount,
    durationMs,
  };
}
