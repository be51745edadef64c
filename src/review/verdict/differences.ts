// Sorts the findings of a review's comparison with the base, and says what the comparison left out.
import { isError } from '../../results/failure.ts';
import type { Review } from '../../results/review.ts';
import type { Summary } from '../../results/summary-types.ts';
import type { Sweep } from '../../results/sweep.ts';

export interface ComparisonResults extends Pick<Review, 'differences' | 'intendedDifferences'> {
  /** The routes and flows that were compared in every one of their jobs. */
  compared: Set<string>;
  /** The routes and flows that pass on the change, and that the comparison skipped. */
  skipped: Review['notChecked'];
}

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
  const leftOut = new Set([...skipped.map(([id]) => nameOf(id)), ...pending]);
  const byCause = Map.groupBy(
    skipped.filter(([id]) => results.get(id)?.status === 'passed'),
    ([, { errors }]) => `Not compared with the base. ${errors[0] ?? ''}`.trim(),
  );
  return {
    differences: open.flatMap(({ error, blocks }) => (blocks ? error : [])),
    intendedDifferences: open.flatMap(({ error, intent }) => (intent ? { ...error, ...intent } : [])),
    compared: new Set([...compared.keys()].map(nameOf).filter((name) => !leftOut.has(name))),
    skipped: [...byCause].map(([why, group]) => ({ why, routes: [...new Set(group.map(([id]) => nameOf(id)))] })),
  };
}
