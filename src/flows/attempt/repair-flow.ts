import { isPass, skipped } from '../../results/outcome.ts';
import { cut, oneLine } from '../../system/text.ts';
import type { Recording } from '../files/flow.ts';
import {
  type FlowAttempt,
  type FlowReport,
  inChrome,
  needsRepair,
  noteLook,
  readStored,
  report,
  whyNot,
} from './flow-attempt.ts';
import { type JudgedReplay, judgedReplay } from './judged-replay.ts';
import { repairWarning } from './repair-warning.ts';
import { withFacts, withNote } from './verdict.ts';

/** For a flow whose action could not find its element. */
export async function repairFlow(
  attempt: FlowAttempt,
  recording: Recording,
  broken: JudgedReplay,
): Promise<FlowReport> {
  const { flow, store, noClaude, isAlone, policy } = attempt;
  const isCriterion = policy.criteriaOf !== undefined;
  const notRepaired = (why: string): FlowReport =>
    report(attempt, broken, withNote(broken.verdict, `It was not repaired: ${why}`));
  // Without claude nobody knows whether the element is gone or only renamed, and a review blocks only on what is known.
  const notAsked = (why: string): FlowReport =>
    isCriterion
      ? { outcome: skipped('not-recorded', `An action no longer finds its element, and it was not repaired: ${why}`) }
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
    return notRepaired('claude cannot send its run step.');

  // A repair that waits for its approval is not paid for again.
  let tried = await replayRepair();
  if (!tried || needsRepair(tried.judged)) {
    if (!isAlone) return { outcome: { kind: 'deferred', firstError: broken.verdict.checks.failures[0]?.message } };
    const ofChrome =
      attempt.chrome === attempt.target.browser ? broken : await judgedReplay(inChrome(attempt), recording);
    if (!needsRepair(ofChrome))
      return notRepaired('claude repairs in the Chrome of this machine, and no element is missing there.');
    const { repair } = await import('../recording/repair.ts');
    const result = await repair(inChrome(attempt), recording, ofChrome.replay, attempt);
    if (result.kind === 'unfinished') return notAsked(whyNot(result));
    if (result.kind !== 'proved') noteLook(attempt);
    if (result.kind === 'failing')
      return notRepaired(`claude found that the app is at fault. ${cut(oneLine(result.error), 400)}`);
    if (result.kind !== 'proved') return notRepaired(whyNot(result));
    tried = await replayRepair();
  }
  if (!tried) return notRepaired('the repair could not be read back from the state folder.');

  const { judged, repaired, yaml } = tried;
  if (!isPass(judged.verdict))
    return report(attempt, judged, withNote(judged.verdict, 'This is with a repair of its actions.'));
  // Nobody has committed a derived criterion, so its repair needs no approval.
  if (isCriterion) store.approveRepair();
  const warning = repairWarning(attempt, recording, repaired, yaml);
  const { outcome, attachments = [] } = report(
    attempt,
    judged,
    withFacts(judged.verdict, { repaired: true }, [warning]),
  );
  return {
    outcome,
    attachments: [...attachments, ...attempt.artifacts.attach(attempt.token, 'repair', 'txt', warning.evidence)],
  };
}
