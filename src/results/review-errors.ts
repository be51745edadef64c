// Says of each error on a route or on one of the team's flows whether the change has caused it.
import { isError } from './failure.ts';
import { allResults, entryOf } from './lookup.ts';
import { pastJobsOf } from './past.ts';
import type { PastResult } from './past-result.ts';
import type { ReviewError, ReviewPlan } from './review-plan.ts';
import type { Review } from './review-types.ts';
import type { Finding, Summary } from './summary-types.ts';

type Baseline = Record<string, PastResult>;
type List = 'newErrors' | 'unattributedErrors' | 'oldErrors';

export function judgeErrors(
  summary: Summary,
  plan: ReviewPlan,
  baseline: Baseline | undefined,
): Pick<Review, List | 'notChecked'> {
  const criteria = new Set(plan.criteria.map(({ route }) => route));
  const oldIds = findingIdsIn(baseline);
  const listOf = ({ id, newOn }: Finding, route: string): List => {
    const before = baseline && entryOf(baseline, route);
    if (!baseline || before?.status === 'skipped' || plan.baseline?.pending.includes(route))
      return 'unattributedErrors';
    // The baseline only carries this one over from an earlier sweep, which may have been of the change.
    if (before && idsIn([before], true).has(id)) return 'unattributedErrors';
    // A route that the change adds is not at fault for an error that other routes had already.
    return (before ? newOn.includes(route) : !oldIds?.has(id)) ? 'newErrors' : 'oldErrors';
  };
  const errorsIn = (list: List): ReviewError[] =>
    summary.findings.filter(isError).flatMap((finding) => {
      const open = finding.routes.filter((route) => !criteria.has(route) && !finding.knownOn?.routes.includes(route));
      const routes = open.filter((route) => listOf(finding, route) === list);
      return routes.length > 0 ? [{ id: finding.id, message: finding.message, routes }] : [];
    });

  const notChecked = [...skippedIn(summary), ...grownIn(summary), ...summary.pending]
    .map(({ why, routes }) => ({ why, routes: routes.filter((route) => !criteria.has(route)) }))
    .filter(({ routes }) => routes.length > 0);
  return {
    newErrors: errorsIn('newErrors'),
    unattributedErrors: errorsIn('unattributedErrors'),
    oldErrors: errorsIn('oldErrors'),
    notChecked,
  };
}

/** Of the findings that the baseline itself has seen. */
export function findingIdsIn(baseline: Baseline | undefined): Set<string> | undefined {
  return baseline && idsIn(Object.values(baseline), false);
}

function idsIn(results: PastResult[], areCarriedOver: boolean): Set<string> {
  const findings = pastJobsOf(results).flatMap(({ findings = [] }) => findings);
  return new Set(findings.filter(({ change }) => (change === 'not-checked') === areCarriedOver).map(({ id }) => id));
}

/** Apart from those that the baseline has skipped too. */
function skippedIn(summary: Summary): Review['notChecked'] {
  const results = allResults(summary);
  const whyOf = (route: string): string => {
    const result = entryOf(results, route);
    const { reason, errors } = result?.runs?.find(({ isNewlySkipped }) => isNewlySkipped) ?? result ?? {};
    return `Skipped (${reason}). ${errors?.[0] ?? ''}`.trim();
  };
  return [...Map.groupBy(summary.changes.newlySkipped, whyOf)].map(([why, routes]) => ({ why, routes }));
}

/** A result keeps only its first failures, so a new one may show in nothing but their number. */
function grownIn({ changes, findings }: Summary): Review['notChecked'] {
  const named = new Set(findings.flatMap(({ newOn }) => newOn));
  const routes = changes.newlyFailing.filter((route) => !named.has(route));
  return [{ why: 'It has more failures than in the baseline, and too many to compare.', routes }];
}
