import { plural } from '../system/text.ts';
import { isCurrent } from './compare.ts';
import { isError } from './failure.ts';
import type { StepResult } from './flow.ts';
import { targetName } from './labels.ts';
import { entryOf } from './lookup.ts';
import type { CriterionStatus, PlannedCriterion } from './review-plan.ts';
import type { Criterion } from './review-types.ts';
import type { FlowResult, JobFinding, RunResult, Summary } from './summary-types.ts';

type Run = FlowResult | RunResult;
type Judged = Pick<Criterion, 'status' | 'evidence' | 'finding'>;

/** The ids of the baseline's findings, and whether there is a baseline that got to every route. */
interface Past {
  ids?: Set<string>;
  isWhole: boolean;
}

const MAX_HELD = 2;

/** The worst first. */
const STATUSES: CriterionStatus[] = ['not-met', 'unchecked', 'met'];

export function judgeCriteria(planned: PlannedCriterion[], summary: Summary, past: Past): Criterion[] {
  return planned.map((one) => judgeCriterion(one, summary, past)).sort(worstFirst);
}

function judgeCriterion(planned: PlannedCriterion, summary: Summary, past: Past): Criterion {
  const { route, question = '' } = planned;
  if (!route) return { ...planned, status: 'unchecked', evidence: question, remarks: [] };

  const flow = entryOf(summary.flows, route);
  const unfinished = entryOf(summary.unfinished, route);
  const runs: Run[] = unfinished?.runs ?? flow?.runs ?? (flow ? [flow] : []);
  const judged = runs.map((run): Judged => {
    const own = judgeRun(run, past);
    return own.status !== 'met' && targetName(run)
      ? { ...own, evidence: `On ${targetName(run)}: ${own.evidence}` }
      : own;
  });
  const why = summary.pending.find(({ routes }) => routes.includes(route))?.why ?? 'No verdict yet.';
  const pending: Judged = { status: 'unchecked', evidence: why };
  const [worst = pending] = [...judged, ...(unfinished ? [pending] : [])].sort(worstFirst);
  return { ...planned, ...worst, remarks: [...new Set(runs.flatMap(remarksOn))] };
}

function judgeRun(run: Run, past: Past): Judged {
  const { status, errors = [], steps = [] } = run;
  if (status === 'skipped') return { status: 'unchecked', evidence: errors[0] ?? '' };
  const found = currentFindings(run).filter(isError);
  const failed = steps.find((step) => step.status === 'failed' && !step.isCleanUp);
  if (failed) {
    const place = failed.item ? `Failed at item ${failed.item.replace(/(?<![.!?]"?)$/, '.')} ` : '';
    const finding = found.find(({ check }) => check === 'flow')?.id;
    return { status: 'not-met', evidence: `${place}${failed.error ?? errors[0]}`, finding };
  }

  // An error that its pages had before the change says nothing about the criterion.
  const error = found.find(({ id, known }) => !known && !past.ids?.has(id));
  if (error && past.isWhole)
    return { status: 'not-met', evidence: `Its steps work, with a new error: ${error.message}`, finding: error.id };
  if (error) {
    const evidence = `Its steps work, and no baseline tells whether this error is new: ${error.message}`;
    return { status: 'unchecked', evidence };
  }
  return { status: 'met', evidence: whatHeld(steps) };
}

/** In the words of the flow's text, where it has one. The report has the steps. */
function whatHeld(steps: StepResult[]): string {
  const held = steps.filter(({ isCleanUp, text }) => !isCleanUp && text.startsWith('expect '));
  const items = held.flatMap(({ item = '' }) => /^\d+\. [*_]*expect\w*[*_: ]+(.*?)\.?$/i.exec(item)?.[1] ?? []);
  const said = [...new Set(items.length > 0 ? items : held.map(({ text }) => text))];
  const replay = `Held in a replay of ${plural(steps.filter(({ isCleanUp }) => !isCleanUp).length, 'step')}`;
  const more = said.length > MAX_HELD ? `; and ${said.length - MAX_HELD} more` : '';
  return said.length > 0
    ? `${replay}: ${said.slice(0, MAX_HELD).join('; ')}${more}.`.replace(/\."\.$/, '."')
    : `${replay}.`;
}

function remarksOn(run: Run): string[] {
  const warnings = currentFindings(run).filter((finding) => !isError(finding));
  const remarks = [
    ...warnings.map(({ message }) => message),
    run.answerOnly && `It does not read back what it writes: ${run.answerOnly}`,
    run.firstError && `It passed only on a later try. At first: ${run.firstError}`,
  ];
  return remarks.flatMap((remark) => remark || []);
}

function currentFindings({ findings = [] }: Run): JobFinding[] {
  return findings.filter(isCurrent);
}

function worstFirst(one: Judged, other: Judged): number {
  return STATUSES.indexOf(one.status) - STATUSES.indexOf(other.status);
}
