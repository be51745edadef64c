import { tidyFailure } from '../../checks/run-checks.ts';
import type { Failure } from '../../results/failure.ts';
import { repairKey } from '../../state/flow-store.ts';
import type { FlowContext } from '../context.ts';
import { describeStep } from '../files/describe.ts';
import type { Recording } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';

/** Shows what a repair changes. Its evidence has one line for each step that goes or comes. */
export function repairWarning(
  { flow, redact }: FlowContext,
  before: Recording,
  after: Recording,
  yaml: string,
): Failure {
  const [old, now] = [linesOf(before), linesOf(after)];
  const [gone, added] = [notIn(old, now), notIn(now, old)];
  const parts = [gone.length > 0 && `Was: ${gone.join('; ')}.`, added.length > 0 && `Now: ${added.join('; ')}.`];
  const failure: Failure = {
    check: 'repair',
    kind: 'element',
    severity: 'warning',
    message: `Repaired. ${parts.filter(Boolean).join(' ') || 'The order of its steps has changed.'}`,
    key: repairKey(flow.name, yaml),
    evidence: [...gone.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n'),
  };
  return tidyFailure(failure, redact);
}

function linesOf({ steps, afterwards }: Recording): string[] {
  const lineOf = (step: Step): string => {
    const options = (['dialog', 'optional', 'timeout', 'opens', 'closes', 'refused'] as const).filter(
      (key) => step[key],
    );
    return describeStep(step) + options.map((key) => ` (${key}: ${JSON.stringify(step[key])})`).join('');
  };
  return [...steps.map(lineOf), ...afterwards.map((step) => `${lineOf(step)}, in the clean-up`)];
}

/** A line that stands twice in one list and once in the other counts once. */
function notIn(lines: string[], others: string[]): string[] {
  const left = [...others];
  return lines.filter((line) => !left.includes(line) || !left.splice(left.indexOf(line), 1));
}
