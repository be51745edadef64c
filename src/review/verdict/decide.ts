// The rules that turn a review's results into its verdict.
import { countCriteria, countSubjects, kindsOfNames } from '../../results/labels.ts';
import type { Criterion, CriterionStatus, Review, ReviewPlan } from '../../results/review.ts';
import type { Summary } from '../../results/summary-types.ts';
import { plural } from '../../system/text.ts';

export type Results = Pick<
  Review,
  | 'criteria'
  | 'suspicions'
  | 'differences'
  | 'intendedDifferences'
  | 'compared'
  | 'newErrors'
  | 'unattributedErrors'
  | 'notChecked'
>;

export function decideVerdict(
  results: Results,
  plan: ReviewPlan,
  summary: Summary,
): Pick<Review, 'verdict' | 'reasons'> {
  const { criteria, suspicions, differences, intendedDifferences, compared } = results;
  const { newErrors, unattributedErrors, notChecked } = results;
  const subjects = (list: { routes: string[] }[]): string =>
    countSubjects(
      kindsOfNames(
        list.flatMap(({ routes }) => routes),
        summary,
      ),
    );
  const [unmet, unchecked] = [count(criteria, 'not-met'), count(criteria, 'unchecked')];
  const confirmed = count(suspicions, 'not-met');
  // Where nothing new is promised, the suspicions are what tests the rewritten code.
  const unsettled = plan.promisesNothingNew ? count(suspicions, 'unchecked') : 0;

  const blocks = given([
    unmet > 0 && `${countCriteria(unmet)} not met`,
    differences.length > 0 && `${plural(differences.length, 'difference')} in behaviour`,
    confirmed > 0 && `${plural(confirmed, 'suspected bug')} confirmed`,
    newErrors.length > 0 && plural(newErrors.length, 'new error'),
  ]);
  const gaps = given([
    lacksTest(results, plan) ? 'no criteria' : plan.gap !== undefined && 'criteria may be missing',
    missesThePoint(results, plan, summary) && 'the point of the change was not tested',
    unchecked > 0 && `${countCriteria(unchecked)} unchecked`,
    unsettled > 0 && `${plural(unsettled, 'suspected bug')} unchecked`,
    unattributedErrors.length > 0 && `${subjects(unattributedErrors)} failed with no baseline`,
    notChecked.length > 0 && `${subjects(notChecked)} not checked`,
    summary.state !== 'finished' && 'not finished',
  ]);
  if (blocks.length > 0) return { verdict: 'block', reasons: [...blocks, ...gaps] };
  if (gaps.length > 0) return { verdict: 'incomplete', reasons: gaps };
  const intended = intendedDifferences.length;
  const reasons = given([
    criteria.length > 0 ? `${countCriteria(criteria.length)} met` : 'no new behaviour promised',
    compared > 0 && (intended > 0 ? plural(intended, 'intended difference') : 'no differences in behaviour'),
    'no new errors',
  ]);
  return { verdict: 'pass', reasons };
}

/** Whether the change promises something new, and its criteria are all met, but none was seen to fail on the base. */
export function missesThePoint({ criteria }: Results, plan: ReviewPlan, { state }: Summary): boolean {
  if (!plan.runsBase || plan.promisesNothingNew || state !== 'finished' || criteria.length === 0) return false;
  return criteria.every(({ status, heldOnBase }) => status === 'met' && heldOnBase !== false);
}

/** A change that promises nothing new needs no criteria, as long as it was compared with the base. */
function lacksTest({ criteria, compared }: Results, { promisesNothingNew }: ReviewPlan): boolean {
  return criteria.length === 0 && !(promisesNothingNew && compared > 0);
}

function count(criteria: Criterion[], status: CriterionStatus): number {
  return criteria.filter((one) => one.status === status).length;
}

function given(reasons: (string | false)[]): string[] {
  return reasons.flatMap((reason) => reason || []);
}
