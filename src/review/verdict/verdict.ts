// A review's verdict. It comes from the journal alone, so a report of a stored review gives the same one.
import { bySubject } from '../../results/by-subject.ts';
import { FORMAT_VERSIONS } from '../../results/formats.ts';
import { type JobObservation, observeAll, observePast } from '../../results/observation.ts';
import type { Review, ReviewError, ReviewPlan } from '../../results/review.ts';
import { subjectTraits } from '../../results/subject.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import type { Sweep } from '../../results/sweep.ts';
import { shellQuote, shortList } from '../../system/text.ts';
import { judgeCriteria, judgeSuspicions } from './criteria.ts';
import { decideVerdict, missesThePoint, type Results } from './decide.ts';
import { judgeDifferences } from './differences.ts';
import { type BaselineResults, judgeErrors } from './errors.ts';

const POINT_NOT_TESTED =
  'No criterion fails on the base, so none tests what the change adds. Add one that does. If the change is meant to add nothing, say "No change in behaviour" in its ticket.';

/**
 * The current state of an error that blocked the last review. `excused`: it is dismissed or intended, or the baseline has it too.
 * `lost`: its route is no longer swept.
 */
type ErrorState = 'fixed' | 'open' | 'excused' | 'lost';

/** Adds the verdict to the summary of a review's sweep. Any other sweep's summary stays as it is. */
export function withReview(summary: Summary, sweep: Sweep): Summary {
  const plan = sweep.review;
  if (!plan) return summary;
  const { change, command, touched, gap, notes, suspicions = [] } = plan;
  const baseline = baselineOf(sweep, plan);
  const criteria = new Set([...plan.criteria, ...suspicions].map(({ route }) => route));
  const jobs = observeAll([...sweep.jobs.values()], sweep.results).filter(({ name }) => !criteria.has(name));
  const evidence = { summary, baseline, heldOnBase: sweep.onBase?.held ?? {} };
  const errors = judgeErrors(jobs, baseline, summary);
  const { compared, skipped, unsettled, ...differences } = judgeDifferences(sweep, summary);
  // A route that could not be compared, such as a new one, leaves a gap only where the comparison is the whole test.
  const [gaps, remarks] = plan.promisesNothingNew ? [skipped, []] : [[], skipped];
  const results = {
    criteria: judgeCriteria(plan.criteria, evidence),
    suspicions: judgeSuspicions(suspicions, evidence),
    ...differences,
    compared: compared.size,
    ...errors,
    notChecked: [...errors.notChecked, ...(sweep.comparison?.pending ?? []), ...unsettled, ...gaps],
  };
  const states = Map.groupBy(plan.earlierErrors ?? [], (error) => {
    const state = stateOf(error, results, jobs, summary);
    const isUnseen = error.isDifference && !error.routes.every((route) => compared.has(route));
    return state === 'fixed' && isUnseen ? 'open' : state;
  });
  const lost = (states.get('lost') ?? []).map(
    ({ message }) => `The last review found this error on a route or flow that is no longer swept: ${message}`,
  );
  const review: Review = {
    version: FORMAT_VERSIONS.review,
    ...decideVerdict(results, plan, summary),
    change,
    ...results,
    command,
    baseline: plan.baseline?.name,
    touched,
    sinceLastReview: plan.earlierErrors && sinceLastReview(states, results),
    opinion: sweep.opinion,
    notes: [
      ...(gap ? [gap] : []),
      ...(missesThePoint(results, plan, summary) ? [POINT_NOT_TESTED] : []),
      ...(sweep.comparison?.notes ?? []),
      ...remarks.map(({ why, routes }) => `${shortList(routes)}: ${why}`),
      ...lost,
      ...notes,
    ],
  };
  return { ...summary, findings: summary.findings.map((finding) => withCommands(finding, plan, summary)), review };
}

function baselineOf({ baseline, onBase }: Sweep, plan: ReviewPlan): BaselineResults | undefined {
  if (!baseline) return undefined;
  const jobs = observePast(baseline);
  const faults = jobs.flatMap((job) => job.faults).filter(({ isCarriedOver }) => !isCarriedOver);
  return {
    jobs,
    faultIds: new Set(faults.map(({ id }) => id)),
    pending: [...(plan.baseline?.pending ?? []), ...(onBase?.pending ?? [])],
  };
}

function stateOf({ id, routes }: ReviewError, results: Results, jobs: JobObservation[], summary: Summary): ErrorState {
  const { newErrors, differences, unattributedErrors, notChecked } = results;
  const faults = jobs.filter(({ name }) => routes.includes(name)).flatMap((job) => job.faults);
  // An older release of the runner may have stored the error under a different id.
  const currentIds = faults.filter(({ ids }) => ids.includes(id)).map((fault) => fault.id);
  const isUnchecked = notChecked.some((gap) => gap.routes.some((route) => routes.includes(route)));
  const stillBlocks = [...newErrors, ...differences, ...unattributedErrors].some((error) =>
    [id, ...currentIds].includes(error.id),
  );
  if (isUnchecked || stillBlocks) return 'open';
  if (currentIds.length > 0) return 'excused';
  const statuses = routes.map((route) => bySubject(summary).get(route)?.status);
  return statuses.every((status) => status === 'passed' || status === 'failed') ? 'fixed' : 'lost';
}

export function errorText({ message, routes }: ReviewError): string {
  return `${message} (${shortList(routes)})`;
}

function sinceLastReview(
  states: Map<ErrorState, ReviewError[]>,
  { criteria, suspicions }: Results,
): Review['sinceLastReview'] {
  const unmet = [...criteria, ...suspicions].filter(({ before }) => before === 'not-met');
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
  if (!flag || finding.check === 'compare') return { ...finding, command, approve: undefined, approvalId: undefined };
  return {
    ...finding,
    command: `claude-runner ${flag} ${shellQuote(name)}`,
    approve: finding.approve && `${finding.approve} --review`,
  };
}
