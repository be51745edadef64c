// Decides whether each acceptance criterion is met, and each suspected bug confirmed, from the results of its jobs.
import { bySubject, isCurrent } from '../../results/by-subject.ts';
import { isError } from '../../results/failure.ts';
import type { StepResult } from '../../results/flow.ts';
import { targetName } from '../../results/labels.ts';
import type { Criterion, CriterionStatus, PlannedCriterion } from '../../results/review.ts';
import { NO_VERDICT_YET } from '../../results/summary.ts';
import type { JobFinding, JobSummary, Summary } from '../../results/summary-types.ts';
import { plural } from '../../system/text.ts';
import { type BaselineResults, isInBaseline } from './errors.ts';

type Judgement = Pick<Criterion, 'status' | 'evidence' | 'finding'>;

/** The most `expect` steps to quote as evidence that a criterion is met. */
const MAX_QUOTED = 2;

const WORST_FIRST: CriterionStatus[] = ['not-met', 'unchecked', 'met'];

export interface CriteriaEvidence {
  summary: Summary;
  baseline?: BaselineResults;
  /** For each flow that was replayed on the base, whether its steps passed there. */
  heldOnBase: Record<string, boolean>;
}

export function judgeCriteria(planned: PlannedCriterion[], evidence: CriteriaEvidence): Criterion[] {
  return planned.map((one) => withRemarkOnBase(judgeCriterion(one, evidence))).sort(worstFirst);
}

/** A suspicion's expectations are claude's and not the ticket's, so it is `not-met` only where the base does better. */
export function judgeSuspicions(planned: PlannedCriterion[], evidence: CriteriaEvidence): Criterion[] {
  return planned.map((one) => judgeSuspicion(one, evidence)).sort(worstFirst);
}

function judgeSuspicion(planned: PlannedCriterion, evidence: CriteriaEvidence): Criterion {
  const judged = judgeCriterion(planned, evidence);
  if (judged.status !== 'not-met') return judged;
  if (judged.heldOnBase) return { ...judged, remarks: ['The same steps pass on the base.', ...judged.remarks] };
  // An error of the page itself, such as a crash, does not depend on what claude expects.
  const { summary, baseline } = evidence;
  const findings =
    bySubject(summary)
      .get(planned.route ?? '')
      ?.results.flatMap((job) => job.findings) ?? [];
  const error = findings.find((one) => isCurrent(one) && one.check !== 'flow' && isNewError(one, baseline));
  if (error && baseline && judged.heldOnBase === false)
    return { ...judged, evidence: `A page shows a new error: ${error.message}`, finding: error.id };

  const why =
    judged.heldOnBase === false
      ? 'It does not pass reliably on the base either, so it shows nothing about the change.'
      : 'It was not tried on the base, so it may have failed before the change too.';
  return { ...judged, status: 'unchecked', evidence: `${why} ${judged.evidence}`, finding: undefined };
}

function withRemarkOnBase(criterion: Criterion): Criterion {
  const { status, heldOnBase, remarks } = criterion;
  if (!heldOnBase || status === 'unchecked') return criterion;
  const remark = status === 'met' ? 'It held on the base already.' : 'The same steps pass on the base.';
  return { ...criterion, remarks: [remark, ...remarks] };
}

function judgeCriterion(planned: PlannedCriterion, { summary, baseline, heldOnBase }: CriteriaEvidence): Criterion {
  const { route, question = '' } = planned;
  if (!route) return { ...planned, status: 'unchecked', evidence: question, remarks: [] };

  const { results = [], pendingJobs = [] } = bySubject(summary).get(route) ?? {};
  const judgements = results.map((job): Judgement => {
    const judgement = judgeJob(job, baseline);
    const target = judgement.status !== 'met' && targetName(job);
    return target ? { ...judgement, evidence: `On ${target}: ${judgement.evidence}` } : judgement;
  });
  const why = summary.pending.find(({ routes }) => routes.includes(route))?.why ?? NO_VERDICT_YET;
  const pending: Judgement = { status: 'unchecked', evidence: why };
  const [worst = pending] = [...judgements, ...pendingJobs.map(() => pending)].sort(worstFirst);
  const remarks = new Set(results.flatMap(remarksOn).filter((remark) => !worst.evidence.includes(remark)));
  return { ...planned, ...worst, heldOnBase: heldOnBase[route], remarks: [...remarks] };
}

function judgeJob({ status, errors, steps = [], findings }: JobSummary, baseline?: BaselineResults): Judgement {
  if (status === 'skipped') return { status: 'unchecked', evidence: errors[0] ?? '' };
  const current = findings.filter(isCurrent);
  const failedStep = steps.find((step) => step.status === 'failed' && !step.isCleanUp);
  if (failedStep) {
    const place = failedStep.item ? `Failed at item ${failedStep.item.replace(/(?<![.!?]"?)$/, '.')} ` : '';
    const finding = current.filter(isError).find(({ check }) => check === 'flow')?.id;
    return { status: 'not-met', evidence: `${place}${failedStep.error ?? errors[0]}`, finding };
  }

  // Only new errors count. An error that was already in the baseline says nothing about the criterion.
  const error = current.find((finding) => isNewError(finding, baseline));
  if (error && baseline?.pending.length === 0)
    return {
      status: 'not-met',
      evidence: `The steps pass, but a page shows a new error: ${error.message}`,
      finding: error.id,
    };
  if (error) {
    const evidence = `The steps pass, but a page shows an error, and there is no baseline to tell whether it is new: ${error.message}`;
    return { status: 'unchecked', evidence };
  }
  // If the recorded steps would pass on a broken app, the criterion is unchecked, even if that finding is dismissed.
  const unproved = current.find(({ check }) => check === 'proof');
  return unproved ? { status: 'unchecked', evidence: unproved.message } : { status: 'met', evidence: whatHeld(steps) };
}

function isNewError(finding: JobFinding, baseline?: BaselineResults): boolean {
  return isError(finding) && !finding.known && !isInBaseline(finding, baseline);
}

/** A sentence listing the expectations that passed, quoted from the `.flow.md` if there is one. */
function whatHeld(steps: StepResult[]): string {
  const held = steps.filter(({ isCleanUp, isExpectation }) => isExpectation && !isCleanUp);
  const items = held.flatMap(({ expected }) => expected ?? []);
  const said = [...new Set(items.length > 0 ? items : held.map(({ text }) => text))];
  const replay = `Verified in a replay of ${plural(steps.filter(({ isCleanUp }) => !isCleanUp).length, 'step')}`;
  const more = said.length > MAX_QUOTED ? `; and ${said.length - MAX_QUOTED} more` : '';
  return said.length > 0
    ? `${replay}: ${said.slice(0, MAX_QUOTED).join('; ')}${more}.`.replace(/\."\.$/, '."')
    : `${replay}.`;
}

function remarksOn({ findings, answerOnly, firstError }: JobSummary): string[] {
  const warnings = findings.filter((finding) => isCurrent(finding) && !isError(finding));
  const remarks = [
    ...warnings.map(({ message }) => message),
    answerOnly && `The criterion's flow sends a write that it does not read back: ${answerOnly}`,
    firstError && `The criterion passed only on a retry. The first attempt failed with: ${firstError}`,
  ];
  return remarks.flatMap((remark) => remark || []);
}

function worstFirst(one: Judgement, other: Judgement): number {
  return WORST_FIRST.indexOf(one.status) - WORST_FIRST.indexOf(other.status);
}
