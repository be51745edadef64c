// Applies `diff` to a review and its baseline: which errors on routes and on the team's flows has the change caused?
import { diff, type JobDiff } from '../../results/diff.ts';
import { isError } from '../../results/failure.ts';
import type { Fault, JobObservation, PastObservation } from '../../results/observation.ts';
import type { Review, ReviewError } from '../../results/review.ts';
import type { Summary } from '../../results/summary-types.ts';

/** The sweep that a review is compared with. */
export interface BaselineResults {
  jobs: PastObservation[];
  /** The ids of the faults that it saw itself, on any job. */
  faultIds: Set<string>;
  /** The routes and flows that it did not get to. */
  pending: string[];
}

type ReviewDiff = JobDiff<PastObservation, JobObservation>;

/** The most serious first. A route with several jobs is listed under the most serious verdict of any of them. */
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
    for (const shown of job.shown.filter(({ fault }) => isError(fault)))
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
  // The baseline only kept this error open from a still earlier sweep, which may have been of the change.
  if (earlier?.isCarriedOver) return 'unattributedErrors';
  // A page that the change adds or repairs is not to blame for an error that other pages had already.
  const isOld = change === 'kept' || (change === 'revealed' && isInBaseline(fault, baseline));
  return isOld ? 'oldErrors' : 'newErrors';
}

/** By its current id only: the former id of an HTTP 500 is the same for every route. */
export function isInBaseline({ id }: Pick<Fault, 'id'>, baseline: BaselineResults | undefined): boolean {
  return baseline?.faultIds.has(id) ?? false;
}

function newlySkipped({ results }: Summary): Review['notChecked'] {
  const skipped = results.filter(({ isNewlySkipped }) => isNewlySkipped);
  const byCause = Map.groupBy(skipped, ({ reason, errors }) => `Skipped (${reason}). ${errors[0] ?? ''}`.trim());
  return [...byCause].map(([why, jobs]) => ({ why, routes: jobs.map(({ subject }) => subject.name) }));
}

/** A result keeps only its first failures, so a new one may show in nothing but their number. */
function tooManyToCompare(diffs: ReviewDiff[]): Review['notChecked'][number] {
  const grown = diffs.filter((job) => job.hasMoreFailures && job.shown.every(({ change }) => change === 'kept'));
  const why = 'There are more failures than in the baseline, and too many to compare one by one.';
  return { why, routes: grown.flatMap(({ after }) => after?.name ?? []) };
}
