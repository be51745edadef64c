// A review's verdict. It comes from the sweep's results alone: nothing that claude says goes into it.
import { bySubject } from '../../results/by-subject.ts';
import { FORMAT_VERSIONS } from '../../results/formats.ts';
import { countCriteria, countSubjects, kindsOfNames } from '../../results/labels.ts';
import { type JobObservation, observeAll, observePast } from '../../results/observation.ts';
import type { CriterionStatus, Review, ReviewError, ReviewPlan } from '../../results/review.ts';
import { subjectTraits } from '../../results/subject.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import type { Sweep } from '../../results/sweep.ts';
import { plural, shellQuote, shortList } from '../../system/text.ts';
import { judgeCriteria } from './criteria.ts';
import { type BaselineResults, judgeErrors } from './errors.ts';

type Results = Pick<Review, 'criteria' | 'newErrors' | 'unattributedErrors' | 'notChecked'>;

/**
 * The current state of an error that blocked the last review. `excused`: it is dismissed, or the baseline has it too.
 * `lost`: its route is no longer swept.
 */
type ErrorState = 'fixed' | 'open' | 'excused' | 'lost';

/** Adds the verdict to the summary of a review's sweep. Any other sweep's summary stays as it is. */
export function withReview(summary: Summary, sweep: Sweep): Summary {
  const plan = sweep.review;
  if (!plan) return summary;
  const { change, command, touched, gap, notes } = plan;
  const baseline = baselineOf(sweep, plan);
  const criteria = new Set(plan.criteria.map(({ route }) => route));
  const jobs = observeAll([...sweep.jobs.values()], sweep.results).filter(({ name }) => !criteria.has(name));
  const results = {
    criteria: judgeCriteria(plan.criteria, summary, baseline),
    ...judgeErrors(jobs, baseline, summary),
  };
  const states = Map.groupBy(plan.earlierErrors ?? [], (error) => stateOf(error, results, jobs, summary));
  const lost = (states.get('lost') ?? []).map(
    ({ message }) => `The last review found this error on a route or flow that is no longer swept: ${message}`,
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
  return { ...summary, findings: summary.findings.map((finding) => withCommands(finding, plan, summary)), review };
}

function baselineOf({ baseline }: Sweep, plan: ReviewPlan): BaselineResults | undefined {
  if (!baseline) return undefined;
  const jobs = observePast(baseline);
  const faults = jobs.flatMap((job) => job.faults).filter(({ isCarriedOver }) => !isCarriedOver);
  return { jobs, faultIds: new Set(faults.map(({ id }) => id)), pending: plan.baseline?.pending ?? [] };
}

function verdictOf(results: Results, { gap }: ReviewPlan, summary: Summary): Pick<Review, 'verdict' | 'reasons'> {
  const { criteria, newErrors, unattributedErrors, notChecked } = results;
  const count = (status: CriterionStatus): number => criteria.filter((one) => one.status === status).length;
  const subjects = (list: { routes: string[] }[]): string =>
    countSubjects(
      kindsOfNames(
        list.flatMap(({ routes }) => routes),
        summary,
      ),
    );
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
    summary.state !== 'finished' && 'not finished',
  ]);
  if (blocks.length > 0) return { verdict: 'block', reasons: [...blocks, ...gaps] };
  if (gaps.length > 0) return { verdict: 'incomplete', reasons: gaps };
  return { verdict: 'pass', reasons: [`${countCriteria(criteria.length)} met`, 'no new errors'] };
}

function stateOf({ id, routes }: ReviewError, results: Results, jobs: JobObservation[], summary: Summary): ErrorState {
  const { newErrors, unattributedErrors, notChecked } = results;
  const faults = jobs.filter(({ name }) => routes.includes(name)).flatMap((job) => job.faults);
  // An older release of the runner may have stored the error under a different id.
  const currentIds = faults.filter(({ ids }) => ids.includes(id)).map((fault) => fault.id);
  const isUnchecked = notChecked.some((gap) => gap.routes.some((route) => routes.includes(route)));
  const stillBlocks = [...newErrors, ...unattributedErrors].some((error) => [id, ...currentIds].includes(error.id));
  if (isUnchecked || stillBlocks) return 'open';
  if (currentIds.length > 0) return 'excused';
  const statuses = routes.map((route) => bySubject(summary).get(route)?.status);
  return statuses.every((status) => status === 'passed' || status === 'failed') ? 'fixed' : 'lost';
}

export function errorText({ message, routes }: ReviewError): string {
  return `${message} (${shortList(routes)})`;
}

function sinceLastReview(states: Map<ErrorState, ReviewError[]>, { criteria }: Results): Review['sinceLastReview'] {
  const unmet = criteria.filter(({ before }) => before === 'not-met');
  const listOf = (state: ErrorState): string[] => [
    ...unmet.filter(({ status }) => (status === 'met') === (state === 'fixed')).map(({ title }) => title),
    ...(states.get(state) ?? []).map(errorText),
  ];
  return { fixed: listOf('fixed'), stillOpen: listOf('open') };
}

/** Adapts a finding's suggested commands to a review, as `--finding` and plain `approve` only read the latest sweep. */
function withCommands(finding: Finding, { command }: ReviewPlan, summary: Summary): Finding {
  const [name = ''] = [...finding.newOn, ...finding.routes];
  const subject = bySubject(summary).get(name);
  const flag = subject && subjectTraits(subject).flag;
  if (!flag) return { ...finding, command, approve: undefined, approvalId: undefined };
  return {
    ...finding,
    command: `claude-runner ${flag} ${shellQuote(name)}`,
    approve: finding.approve && `${finding.approve} --review`,
  };
}
