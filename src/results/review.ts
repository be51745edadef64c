// A review's verdict. It comes from the sweep's results alone: nothing that claude says goes into it.
import { plural, shellQuote, some } from '../system/text.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import { CRITERION, countCriteria, countSubjects, isFlow, scopeOfNames } from './labels.ts';
import { resultOf } from './lookup.ts';
import { judgeCriteria } from './review-criteria.ts';
import { findingIdsIn, judgeErrors } from './review-errors.ts';
import type { CriterionStatus, ReviewError, ReviewPlan } from './review-plan.ts';
import type { Review } from './review-types.ts';
import type { Finding, Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

type Results = Pick<Review, 'criteria' | 'newErrors' | 'unattributedErrors' | 'notChecked'>;
type ErrorState = 'fixed' | 'open' | 'excused' | 'lost';

export function withReview(summary: Summary, plan: ReviewPlan, sweep: Pick<Sweep, 'baseline' | 'opinion'>): Summary {
  const { change, command, touched, gap, notes } = plan;
  const past = { ids: findingIdsIn(sweep.baseline), isWhole: plan.baseline?.pending.length === 0 };
  const results = {
    criteria: judgeCriteria(plan.criteria, summary, past),
    ...judgeErrors(summary, plan, sweep.baseline),
  };
  const states = Map.groupBy(plan.earlierErrors ?? [], (error) => stateOf(error, results, summary));
  const lost = (states.get('lost') ?? []).map(
    ({ message }) => `This error's route or flow is no longer swept: ${message}`,
  );
  const review: Review = {
    version: FORMAT_VERSIONS.review,
    ...verdictOf(results, plan, summary),
    change,
    ...results,
    command,
    baseline: plan.baseline?.name,
    touched,
    sinceLastReview: plan.earlierErrors && sinceLastReview(states, results),
    opinion: sweep.opinion,
    notes: [...(gap ? [gap] : []), ...lost, ...notes],
  };
  return { ...summary, findings: summary.findings.map((finding) => withCommands(finding, plan)), review };
}

function verdictOf(results: Results, { gap }: ReviewPlan, { state }: Summary): Pick<Review, 'verdict' | 'reasons'> {
  const { criteria, newErrors, unattributedErrors, notChecked } = results;
  const count = (status: CriterionStatus): number => criteria.filter((one) => one.status === status).length;
  const subjects = (list: { routes: string[] }[]): string =>
    countSubjects(scopeOfNames(list.flatMap(({ routes }) => routes)));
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

/** What became of an error that blocked the last review. `excused`: it is dismissed, or the baseline has it too. */
function stateOf({ id, routes }: ReviewError, results: Results, summary: Summary): ErrorState {
  const { newErrors, unattributedErrors, notChecked } = results;
  const isUnchecked = notChecked.some((gap) => gap.routes.some((route) => routes.includes(route)));
  if (isUnchecked || [...newErrors, ...unattributedErrors].some((error) => error.id === id)) return 'open';
  if (summary.findings.some((finding) => finding.id === id && finding.routes.some((one) => routes.includes(one))))
    return 'excused';
  return routes.every((route) => (resultOf(route, summary)?.status ?? 'skipped') !== 'skipped') ? 'fixed' : 'lost';
}

export function errorText({ message, routes }: ReviewError): string {
  return `${message} (${some(routes)})`;
}

function sinceLastReview(states: Map<ErrorState, ReviewError[]>, { criteria }: Results): Review['sinceLastReview'] {
  const unmet = criteria.filter(({ before }) => before === 'not-met');
  const listOf = (state: ErrorState): string[] => [
    ...unmet.filter(({ status }) => (status === 'met') === (state === 'fixed')).map(({ title }) => title),
    ...(states.get(state) ?? []).map(errorText),
  ];
  return { fixed: listOf('fixed'), stillOpen: listOf('open') };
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
