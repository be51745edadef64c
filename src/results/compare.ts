// The one comparison. The terminal, the report, mail, JUnit and --fail-on new all read what it says about each job.
import type { Dismissals } from './dismissals.ts';
import { dismissalOf } from './dismissals.ts';
import { idsOf } from './finding-id.ts';
import { wasCutShort } from './flow-steps.ts';
import type { Job, JobResult } from './job.ts';
import type { PastFinding, PastJob } from './past.ts';
import { isSameJob } from './past.ts';
import type { JobFinding } from './summary-types.ts';

/** No key of `pageChecks` turns these off. */
const ALWAYS_ON = ['extension', 'flow', 'repair'];

export interface RouteComparison {
  /** The route's earlier verdicts, newest first. */
  pastJobs: PastJob[];
  dismissals: Dismissals;
  /** The `since` of a new finding. */
  now: string;
}

/** What a job shows now, and what it showed at its last verdict, each with what became of it. */
export function compareJob(job: Job, result: JobResult | undefined, comparison: RouteComparison): JobFinding[] {
  const { pastJobs, dismissals, now } = comparison;
  const own = lastVerdictOf(job, result, pastJobs);
  // A device or role that is new to the sweep does not make an old fault new.
  const before = own ? [own] : latestOfEachJob(pastJobs);
  const isCauseUnknown = before.some(({ findings }) => !findings);
  const earlier = before.flatMap(({ findings = [] }) => findings);

  const current = new Map<string, JobFinding>();
  const seenIds = new Set<string>();
  for (const failure of result?.failures ?? []) {
    const ids = idsOf(failure);
    const [id] = ids;
    const match = earlier.find((finding) => ids.includes(finding.id));
    const change = match || isCauseUnknown ? 'still' : 'new';
    const { check, message, severity = 'error' } = failure;
    const known = dismissalOf(ids, job.subject.name, dismissals);
    current.getOrInsert(id, {
      id,
      check,
      message,
      severity,
      change,
      since: change === 'new' ? now : match?.since,
      known,
    });
    for (const one of ids) seenIds.add(one);
  }

  const wasChecked = result && result.status !== 'skipped' && !result.incomplete && !wasCutShort(result.steps);
  const isOff = ({ check = 'extension' }: PastFinding): boolean =>
    !ALWAYS_ON.includes(check) && result?.pageChecks?.includes(check) === false;
  const gone = (own?.findings ?? [])
    .filter(({ id }) => !seenIds.has(id))
    // The findings of a check that was turned off are listed once as not checked, and then forgotten.
    .filter((finding) => !(wasChecked && isOff(finding) && finding.change === 'not-checked'))
    .map((finding) => withChange(finding, wasChecked && !isOff(finding) ? 'fixed' : 'not-checked'));
  return [...current.values(), ...gone];
}

/** The open findings of jobs that are no longer planned, as when a device was dropped. */
export function findingsOfDroppedJobs(jobs: Job[], pastJobs: PastJob[]): JobFinding[] {
  const isDropped = (past: PastJob): boolean => !jobs.some((job) => isSameJob(past, { ...job, target: job }));
  return latestOfEachJob(pastJobs.filter(isDropped))
    .flatMap(({ findings = [] }) => findings)
    .map((finding) => withChange(finding, 'not-checked'));
}

export function lastVerdictOf(job: Job, result: JobResult | undefined, pastJobs: PastJob[]): PastJob | undefined {
  // Sections that share an account are separate jobs, so a verdict of the same section goes first.
  const same = pastJobs.filter((past) => isSameJob(past, { ...job, target: result ?? job }));
  return same.find(({ section }) => section === job.section) ?? same[0];
}

/** Whether the job shows it now. */
export function isCurrent({ change }: JobFinding): boolean {
  return change === 'new' || change === 'still';
}

function latestOfEachJob(pastJobs: PastJob[]): PastJob[] {
  const latest: PastJob[] = [];
  for (const past of pastJobs) if (!latest.some((newer) => isSameJob(past, newer))) latest.push(past);
  return latest;
}

function withChange({ id, check, message, severity, since }: PastFinding, change: JobFinding['change']): JobFinding {
  return { id, check, message, severity, change, since };
}
