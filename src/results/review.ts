// A review's verdict. It comes from the sweep's results alone: nothing that claude says goes into it.
import { shellQuote } from '../system/shell-quote.ts';
import { plural } from '../system/text.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import { CRITERION, countCriteria, countSubjects, isFlow, scopeOf } from './labels.ts';
import { resultOf } from './lookup.ts';
import { judgeCriteria } from './review-criteria.ts';
import { findingIdsIn, judgeErrors } from './review-errors.ts';
import type { CriterionStatus, ReviewError, ReviewPlan } from './review-plan.ts';
import type { Review } from './review-types.ts';
import type { Finding, Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

type Results = Pick<Review, 'criteria' | 'newErrors' | 'unattributedErrors' | 'notChecked'>;

export function withReview(summary: Summary, plan: ReviewPlan, sweep: Pick<Sweep, 'baseline' | 'opinion'>): Summary {
  const { change, command, touched, gap, notes } = plan;
  const results = {
    criteria: judgeCriteria(plan.criteria, summary, findingIdsIn(sweep.baseline)),
    ...judgeErrors(summary, plan, sweep.baseline),
  };
  const review: Review = {
    version: FORMAT_VERSIONS.review,
    ...verdictOf(results, plan, summary),
    ...{ change, ...results, command, baseline: plan.baseline?.name, touched },
    sinceLastReview: plan.earlierErrors && sinceLastReview(plan.earlierErrors, results, summary),
    opinion: sweep.opinion,
    notes: [...(gap ? [gap] : []), ...notes],
  };
  return { ...summary, findings: summary.findings.map((finding) => withCommands(finding, plan)), review };
}

function verdictOf(results: Results, { gap }: ReviewPlan, { state }: Summary): Pick<Review, 'verdict' | 'reasons'> {
  const { criteria, newErrors, unattributedErrors, notChecked } = results;
  const count = (status: CriterionStatus): number => criteria.filter((one) => one.status === status).length;
  const subjects = (some: { routes: string[] }[]): string =>
    countSubjects(scopeOf(some.flatMap(({ routes }) => routes)));
  const given = (reasons: (string | false)[]): string[] => reasons.flatMap((reason) => reason || []);

  const blocks = given([
    count('not-met') > 0 && `${countCriteria(count('not-met'))} not met`,
    newErrors.length > 0 && plural(newErrors.length, 'new error'),
  ]);
  const gaps = given([
    criteria.length === 0 ? 'no criteria' : gap !== undefined && 'criteria may be missing',
    count('unchecked') > 0 && `${countCriteria(count('unchecked'))} unchecked`,
    unattributedErrors.length > 0 && `${subjects(unattributedErrors)} failed with no baseline`,
    notChecked.length > 0 && `${subjects(notChecked)} not checked`,
    state !== 'finished' && 'not finished',
  ]);
  if (blocks.length > 0) return { verdict: 'block', reasons: [...blocks, ...gaps] };
  if (gaps.length > 0) return { verdict: 'incomplete', reasons: gaps };
  return { verdict: 'pass', reasons: [`${countCriteria(criteria.length)} met`, 'no new errors'] };
}

/** What was not checked again is still open. */
function sinceLastReview(earlier: ReviewError[], { criteria }: Results, summary: Summary): Review['sinceLastReview'] {
  const isGone = ({ id, routes }: ReviewError): boolean =>
    routes.every((route) => {
      const stillShows = summary.findings.some((finding) => finding.id === id && finding.routes.includes(route));
      const result = resultOf(route, summary);
      return !stillShows && (result?.status === 'passed' || summary.changes.stillFailing.includes(route));
    });
  const all = [
    ...criteria
      .filter(({ before }) => before === 'not-met')
      .map(({ title, status }) => ({ text: title, isFixed: status === 'met' })),
    ...earlier.map((error) => ({ text: error.message, isFixed: isGone(error) })),
  ];
  return {
    fixed: all.filter(({ isFixed }) => isFixed).map(({ text }) => text),
    stillOpen: all.filter(({ isFixed }) => !isFixed).map(({ text }) => text),
  };
}

/** `--finding` and `approve` read the latest sweep, which a review leaves alone. */
function withCommands(finding: Finding, { command }: ReviewPlan): Finding {
  const [first = ''] = [...finding.newOn, ...finding.routes];
  if (first.startsWith(CRITERION)) return { ...finding, command, approve: undefined };
  return {
    ...finding,
    command: `claude-runner ${isFlow(first) ? '--flow' : '--route'} ${shellQuote(first)}`,
    approve: finding.approve && `${finding.approve} --review`,
  };
}
