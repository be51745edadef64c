import type { Failure, Severity } from './failure.ts';
import { idsOf } from './finding-id.ts';
import { withSharedKeys } from './firefox.ts';
import { wasCutShort } from './flow-steps.ts';
import type { Job, JobResult, Status, Target } from './job.ts';
import { MAX_ERRORS } from './outcome.ts';

/** An error or a warning of one job, with the id of the finding that it belongs to. */
export interface Fault extends Pick<Failure, 'message' | 'seen'> {
  id: string;
  /** `id`, and then the ids that earlier releases gave the same fault. */
  ids: string[];
  check?: string;
  severity: Severity;
}

/** What one job showed in one sweep, in the form that `diff` compares. */
export interface Observation<OwnFault extends Fault = Fault> {
  /** The name of the job's route or flow. */
  name: string;
  /** A stored result may lack the section or the target. It then matches any. */
  section?: string;
  target?: Target;
  role: string;
  status: Status | 'pending';
  /** All its checks ran to their end, so a fault that is not listed was not there. */
  isComplete: boolean;
  /** The keys of the page checks that ran, if that was recorded. */
  pageChecks?: string[];
  /** One for each finding. */
  faults: OwnFault[];
  failCount: number;
  /** It had more failures than a result keeps, so `faults` lacks some. */
  isTruncated: boolean;
}

/** An observation from a journal, which still has each failure's evidence and the whole result. */
export interface JobObservation extends Observation<Fault & Omit<Failure, 'ids'>> {
  job: Job;
  /** Missing while the job is pending. */
  result?: JobResult;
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

/** Observes jobs together, so that a fault that Chrome and Firefox word differently gets one id. */
export function observeAll(jobs: Job[], results: ReadonlyMap<string, JobResult>): JobObservation[] {
  const jobsByName = Map.groupBy(jobs, ({ subject }) => subject.name);
  return jobs.map((job) => {
    const siblings = jobsByName.get(job.subject.name) ?? [];
    const result = withSharedKeys(job, siblings, ({ id }) => results.get(id));
    return observe(job, result);
  });
}
