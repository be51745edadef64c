// Sorts the findings of a review's comparison with the base, and says what the comparison left out.
import { isError } from '../../results/failure.ts';
import type { JobResult } from '../../results/job.ts';
import type { Review } from '../../results/review.ts';
import type { Summary } from '../../results/summary-types.ts';
import type { Sweep } from '../../results/sweep.ts';

export interface ComparisonResults extends Pick<Review, 'differences' | 'intendedDifferences'> {
  /** The routes and flows that were compared in every one of their jobs. */
  compared: Set<string>;
  /** The routes and flows that work on the change, and that the comparison skipped. */
  skipped: Review['notChecked'];
  /** The routes and flows that may have a difference which the comparison has not reported. */
  unsettled: Review['notChecked'];
}

const UNSETTLED = 'A difference showed, but it could not be repeated to confirm it, or there were too many to store.';

export function judgeDifferences({ jobs, results, compared, comparison }: Sweep, summary: Summary): ComparisonResults {
  const open = summary.findings.flatMap((finding) => {
    const { id, check, message, knownOn } = finding;
    const routes = finding.routes.filter((route) => !knownOn?.routes.includes(route));
    if (check !== 'compare' || routes.length === 0) return [];
    const intent = comparison?.intended.find((one) => one.id === id);
    return { error: { id, message, routes, isDifference: true }, intent, blocks: isError(finding) && !intent };
  });

  const nameOf = (id: string): string => jobs.get(id)?.subject.name ?? id;
  const skipped = [...compared].filter(([, { status }]) => status === 'skipped');
  const pending = comparison?.pending.flatMap(({ routes }) => routes) ?? [];
  const unsettled = [...new Set([...compared].flatMap(([id, { incomplete }]) => (incomplete ? nameOf(id) : [])))];
  const leftOut = new Set([...skipped.map(([id]) => nameOf(id)), ...unsettled, ...pending]);
  const byCause = Map.groupBy(
    skipped.filter(([id, { incomplete }]) => !incomplete && works(results.get(id))),
    ([, { errors }]) => `Not compared with the base. ${errors[0] ?? ''}`.trim(),
  );
  return {
    differences: open.flatMap(({ error, blocks }) => (blocks ? error : [])),
    intendedDifferences: open.flatMap(({ error, intent }) => (intent ? { ...error, ...intent } : [])),
    compared: new Set([...compared.keys()].map(nameOf).filter((name) => !leftOut.has(name))),
    skipped: [...byCause].map(([why, group]) => ({ why, routes: [...new Set(group.map(([id]) => nameOf(id)))] })),
    unsettled: unsettled.length > 0 ? [{ why: UNSETTLED, routes: unsettled }] : [],
  };
}

/** Whether there was something to compare. A page that has only an old console error still shows its data. */
function works(result: JobResult | undefined): boolean {
  if (result?.status !== 'failed') return result?.status === 'passed';
  const { steps, httpStatus } = result;
  return steps ? steps.every(({ status }) => status !== 'failed') : httpStatus !== undefined && httpStatus < 400;
}
