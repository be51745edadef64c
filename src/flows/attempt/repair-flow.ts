import { tidyFailure } from '../../checks/run-checks.ts';
import type { Failure } from '../../results/failure.ts';
import { isPass, skipped } from '../../results/outcome.ts';
import { repairKey } from '../../state/flow-store.ts';
import { cut, oneLine } from '../../system/text.ts';
import type { FlowContext } from '../context.ts';
import { describeStep } from '../files/describe.ts';
import type { Recording } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';
import {
  type FlowAttempt,
  type FlowReport,
  inChrome,
  needsRepair,
  noteClaudeWasAsked,
  readStored,
  report,
  whyClaudeStopped,
} from './attempt.ts';
import { type JudgedReplay, judgedReplay } from './judged-replay.ts';
import { withChecks, withNote } from './verdict.ts';

/** Has claude repair a recording in which an action cannot find its element, and then replays the repair. */
export async function repairFlow(
  attempt: FlowAttempt,
  recording: Recording,
  broken: JudgedReplay,
): Promise<FlowReport> {
  const { flow, store, noClaude, isAlone, policy } = attempt;
  const isCriterion = policy.criteriaOf !== undefined;
  const notRepaired = (why: string): FlowReport =>
    report(attempt, broken, withNote(broken.verdict, `The flow was not repaired: ${why}`));
  // Without claude, a removed element looks like a renamed one. So a criterion is skipped: a guess must not block a PR.
  const notAsked = (why: string): FlowReport =>
    isCriterion
      ? {
          outcome: skipped(
            'not-recorded',
            `An action no longer finds its element, and the criterion was not repaired: ${why}`,
          ),
        }
      : notRepaired(why);
  const replayRepair = async (): Promise<{ judged: JudgedReplay; repaired: Recording; yaml: string } | undefined> => {
    const yaml = store.repairOf(flow.recordingYaml ?? '');
    const repaired = readStored(yaml);
    return yaml && repaired ? { judged: await judgedReplay(attempt, repaired), repaired, yaml } : undefined;
  };
  const waiting = store.repairOf(flow.recordingYaml ?? '')
    ? ` A repair is waiting: claude-runner approve ${flow.name}`
    : '';
  if (noClaude) return notAsked(`${noClaude}.${isCriterion ? '' : waiting}`);
  if ([...recording.steps, ...recording.afterwards].some(({ run }) => run))
    return notRepaired('it has a run step, which claude is not allowed to use. Edit the recording by hand.');

  // A stored repair that has not been approved yet is tried first, so that claude is not paid for it again.
  let tried = await replayRepair();
  if (!tried || needsRepair(tried.judged)) {
    if (!isAlone) {
      const firstError = broken.verdict.checks.failures[0]?.message;
      return { outcome: { kind: 'deferred', firstError }, attachments: broken.attach(attempt.token) };
    }
    const inLocalChrome =
      attempt.chrome === attempt.target.browser ? broken : await judgedReplay(inChrome(attempt), recording);
    if (!needsRepair(inLocalChrome))
      return notRepaired('claude can only repair a flow in the local Chrome, and no element is missing there.');
    const { repair } = await import('../recording/repair.ts');
    const result = await repair(inChrome(attempt), recording, inLocalChrome.replay, attempt);
    if (result.kind === 'unfinished') return notAsked(whyClaudeStopped(result));
    if (result.kind !== 'proved') noteClaudeWasAsked(attempt);
    if (result.kind === 'failing')
      return notRepaired(`claude found that the app is at fault. ${cut(oneLine(result.error), 400)}`);
    if (result.kind !== 'proved') return notRepaired(whyClaudeStopped(result));
    tried = await replayRepair();
  }
  if (!tried) return notRepaired("claude's repaired recording could not be read back from the state folder.");

  const { judged, repaired, yaml } = tried;
  if (!isPass(judged.verdict))
    return report(
      attempt,
      judged,
      withNote(judged.verdict, "This result comes from claude's repair of the recording, which has not been approved."),
    );
  // A criterion's recording is not one of the team's committed files, so its repair needs no approval.
  if (isCriterion) store.approveRepair();
  const warning = repairWarning(attempt, recording, repaired, yaml);
  const { outcome, attachments = [] } = report(
    attempt,
    judged,
    withChecks(judged.verdict, { repaired: true }, [warning]),
  );
  return {
    outcome,
    attachments: [...attachments, ...attempt.artifacts.attach(attempt.token, 'repair', 'txt', warning.evidence)],
  };
}

/** The warning that reports a repair. Its evidence is a diff, with one line for each removed or added step. */
function repairWarning({ flow, redact }: FlowContext, before: Recording, after: Recording, yaml: string): Failure {
  const [old, now] = [linesOf(before), linesOf(after)];
  const [gone, added] = [notIn(old, now), notIn(now, old)];
  const parts = [gone.length > 0 && `Was: ${gone.join('; ')}.`, added.length > 0 && `Now: ${added.join('; ')}.`];
  const failure: Failure = {
    check: 'repair',
    kind: 'element',
    severity: 'warning',
    message: `Repaired. ${parts.filter(Boolean).join(' ') || 'The order of the steps has changed.'}`,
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

/** The lines that `others` lacks. A line that is twice in `lines` and once in `others` is returned once. */
function notIn(lines: string[], others: string[]): string[] {
  const left = [...others];
  return lines.filter((line) => !left.includes(line) || !left.splice(left.indexOf(line), 1));
}
