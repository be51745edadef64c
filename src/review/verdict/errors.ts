// Compares a review's sweep with its baseline, to find the errors that the change caused on routes and flows.
import { diff, type JobDiff } from '../../results/diff.ts';
import { isError } from '../../results/failure.ts';
import type { Fault, JobObservation, PastObservation } from '../../results/observation.ts';
import type { Review, ReviewError } from '../../results/review.ts';
import type { Summary } from '../../results/summary-types.ts';

/** The sweep that a review is compared with. */
export interface BaselineResults {
  jobs: PastObservation[];
  /** The ids of all faults seen in the baseline sweep, excluding those carried over from earlier sweeps. */
  faultIds: Set<string>;
  /** The routes and flows that the baseline sweep did not reach. */
  pending: string[];
}

type ReviewDiff = JobDiff<PastObservation, JobObservation>;

/** A review's error lists, most serious first. If a route's jobs disagree, its error goes into the most serious. */
const LISTS = ['newErrors', 'unattributedErrors', 'oldErrors'] as const;
type List = (typeof LISTS)[number];

export function judgeErrors(
  jobs: JobObservation[],
  baseline: BaselineResults | undefined,
  summary: Summary,
): Pick<Review, List | 'notChecked'> {
  const diffs = diff(baseline?.jobs ?? [], jobs);
  const listsByError = new Map<string, List[]>();
  for (const job of diffs) {
    for (const shown of job.shown.filter(({ fault }) => isError(fault) && fault.check !== 'compare'))
      listsByError.getOrInsert(`${shown.fault.id} ${job.after?.name}`, []).push(listOf(shown, job, baseline));
  }
  const errorsIn = (wanted: List): ReviewError[] =>
    summary.findings.flatMap(({ id, message, routes: all, knownOn }) => {
      const open = all.filter((route) => !knownOn?.routes.includes(route));
      const routes = open.filter(
        (route) => LISTS.find((list) => listsByError.get(`${id} ${route}`)?.includes(list)) === wanted,
      );
      return routes.length > 0 ? [{ id, message, routes }] : [];
    });

  const names = new Set(jobs.map(({ name }) => name));
  const notChecked = [...newlySkipped(summary), tooManyToCompare(diffs), ...summary.pending]
    .map(({ why, routes }) => ({ why, routes: [...new Set(routes)].filter((route) => names.has(route)) }))
    .filter(({ routes }) => routes.length > 0);
  return {
    newErrors: errorsIn('newErrors'),
    unattributedErrors: errorsIn('unattributedErrors'),
    oldErrors: errorsIn('oldErrors'),
    notChecked,
  };
}

function listOf(
  { change, fault, earlier }: ReviewDiff['shown'][number],
  { before, after }: ReviewDiff,
  baseline: BaselineResults | undefined,
): List {
  if (!baseline || before?.status === 'skipped' || baseline.pending.includes(after?.name ?? ''))
    return 'unattributedErrors';
  // The baseline did not see this error, but carried it over from an older sweep, which may have included the change.
  if (earlier?.isCarriedOver) return 'unattributedErrors';
  // On a page that the change adds or repairs, an error that other pages already had in the baseline counts as old.
  const isOld = change === 'kept' || (change === 'revealed' && isInBaseline(fault, baseline));
  return isOld ? 'oldErrors' : 'newErrors';
}

/** Whether the baseline has this fault. Older releases' ids are ignored, as they gave every HTTP 500 the same id. */
export function isInBaseline({ id }: Pick<Fault, 'id'>, baseline: BaselineResults | undefined): boolean {
  return baseline?.faultIds.has(id) ?? false;
}

function newlySkipped({ results }: Summary): Review['notChecked'] {
  const skipped = results.filter(({ isNewlySkipped }) => isNewlySkipped);
  const byCause = Map.groupBy(skipped, ({ reason, errors }) => `Skipped (${reason}). ${errors[0] ?? ''}`.trim());
  return [...byCause].map(([why, jobs]) => ({ why, routes: jobs.map(({ subject }) => subject.name) }));
}

/** The routes with more failures than in the baseline, but no new one among the limited number stored. */
function tooManyToCompare(diffs: ReviewDiff[]): Review['notChecked'][number] {
  const grown = diffs.filter((job) => job.hasMoreFailures && job.shown.every(({ change }) => change === 'kept'));
  const why = 'There are more failures than in the baseline, and too many to compare one by one.';
  return { why, routes: grown.flatMap(({ after }) => after?.name ?? []) };
}
