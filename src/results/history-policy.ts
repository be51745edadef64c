// Compares a sweep with its history: each job is compared with its own latest passed or failed result.
import { isCurrent } from './by-subject.ts';
import { diff, isSameJob, isTurnedOff, type JobDiff } from './diff.ts';
import { type Dismissals, dismissalOf } from './dismissals.ts';
import { isError } from './failure.ts';
import type { JobObservation, PastObservation } from './observation.ts';
import type { JobFinding, JobSummary } from './summary-types.ts';

/** One earlier sweep's jobs, by the name of their route or flow. */
export type PastJobs = Map<string, PastObservation[]>;

export interface History {
  /** Newest first. */
  sweeps: PastJobs[];
  dismissals: Dismissals;
  /** The start time of the current sweep. It becomes the `since` of each new finding. */
  startedAt: string;
}

export interface ComparedJob {
  name: string;
  /** Missing for a job that is no longer planned, as when a device was dropped. */
  observation?: JobObservation;
  /** Missing for a job that is pending or no longer planned. */
  result?: JobSummary;
  findings: JobFinding[];
}

type HistoryDiff = JobDiff<PastObservation, JobObservation>;

export function compareWithHistory(observations: JobObservation[], history: History): ComparedJob[] {
  return [...Map.groupBy(observations, ({ name }) => name)].flatMap(([name, jobs]) => {
    const past = history.sweeps.map((sweep) => sweep.get(name)).filter((pastJobs) => pastJobs !== undefined);
    const verdicts = lastVerdicts(past.flat(), jobs);
    return diff(verdicts, jobs).map((job): ComparedJob => {
      const findings = [...shownFindings(job, name, verdicts, history), ...goneFindings(job)];
      return { name, observation: job.after, findings, result: summaryOfJob(job, findings, past[0] ?? []) };
    });
  });
}

/** The newest earlier result of each job, ignoring results that were skipped. */
function lastVerdicts(newestFirst: PastObservation[], jobs: JobObservation[]): PastObservation[] {
  // Two sections with the same account look like one renamed section. Keep both results if the older section still
  // exists.
  const replaces = (newer: PastObservation, older: PastObservation): boolean =>
    isSameJob(newer, older) &&
    (newer.section === older.section || !jobs.some(({ section }) => section === older.section));
  const verdicts: PastObservation[] = [];
  for (const past of newestFirst)
    if (past.status !== 'skipped' && !verdicts.some((newer) => replaces(newer, past))) verdicts.push(past);
  return verdicts;
}

function shownFindings(job: HistoryDiff, name: string, verdicts: PastObservation[], history: History): JobFinding[] {
  // A job with no history, such as a new device, is compared with the route's other jobs, so old faults are not "new".
  const ofOtherJobs = job.before ? [] : verdicts.flatMap(({ faults }) => faults);
  return job.shown.map(({ change, fault, earlier }) => {
    const { id, ids, check, message, severity, seen } = fault;
    const old = change === 'kept' ? earlier : ofOtherJobs.find((other) => ids.includes(other.id));
    const known = dismissalOf(fault, name, history.dismissals);
    const since = old ? old.since : history.startedAt;
    return { id, check, message, severity, seen, change: old ? 'still' : 'new', since, known };
  });
}

function goneFindings({ gone, after }: HistoryDiff): JobFinding[] {
  // A criterion is meant to fail on the base, so what it showed there was no fault.
  if (after?.job.subject.kind === 'criterion') return [];
  return gone.flatMap(({ change, fault }) => {
    // The findings of a check that was turned off are listed once as not checked, and then forgotten.
    if (fault.isCarriedOver && after?.isComplete && isTurnedOff(fault, after)) return [];
    const { id, check, message, severity, seen, since } = fault;
    return { id, check, message, severity, seen, since, change: change === 'removed' ? 'fixed' : 'not-checked' };
  });
}

function summaryOfJob(
  { after, hasMoreFailures }: HistoryDiff,
  findings: JobFinding[],
  lastSweep: PastObservation[],
): JobSummary | undefined {
  if (!after?.result) return undefined;
  const { failures: _failures, pageChecks: _pageChecks, ...result } = after.result;
  const { id: jobId, subject, section, role } = after.job;
  const summary: JobSummary = { ...result, jobId, subject, section, role: role || undefined, findings };
  if (result.status === 'passed') return summary;
  if (result.status === 'skipped') {
    const wasSkipped = lastSweep.some((past) => past.status === 'skipped' && isSameJob(past, after));
    return { ...summary, isNewlySkipped: !wasSkipped || undefined };
  }

  const errors = findings.filter((finding) => isCurrent(finding) && isError(finding));
  const newErrors = errors.filter(({ change }) => change === 'new');
  // A truncated result is never "known": the failures that were cut off have no id, so nobody can have dismissed them.
  const isKnown = !after.isTruncated && errors.length > 0 && errors.every(({ known }) => known);
  const isNew = hasMoreFailures || newErrors.length === errors.length || newErrors.some(({ known }) => !known);
  return { ...summary, known: isKnown || undefined, isNew: isNew || undefined };
}
