// One attempt at a flow: replay it, and have claude record or repair it first where that is needed.
import { isLocalChrome } from '../../browser/engines/browser-names.ts';
import { tidyFailure } from '../../checks/run-checks.ts';
import type { Failure } from '../../results/failure.ts';
import { isPass } from '../../results/outcome.ts';
import type { Recording } from '../files/flow.ts';
import { prove } from '../proof/prove.ts';
import { type FlowAttempt, type FlowReport, inChrome, mayAskClaudeAgain, needsRepair, report } from './flow-attempt.ts';
import { judgedReplay } from './judged-replay.ts';
import { recordFlow } from './record-flow.ts';
import { repairFlow } from './repair-flow.ts';
import { type FlowVerdict, withFacts } from './verdict.ts';

export async function attemptFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, mode, config } = attempt;
  if (!flow.recording || mode === 'record') return recordFlow(attempt);
  const judged = await judgedReplay(attempt, flow.recording);
  // A criterion that a person wrote has been through no proof yet.
  const isUnproved = config.flows.areCriteria && !flow.recording.source && isLocalChrome(attempt.browser.name);
  if (mode === 'check' || isUnproved)
    return report(attempt, judged, await checked(attempt, flow.recording, judged.verdict));
  const isRepaired = needsRepair(judged) && mayAskClaudeAgain(attempt);
  return isRepaired ? repairFlow(attempt, flow.recording, judged) : report(attempt, judged);
}

/** The verdict, with a warning for each reason why the recording does not pass the proof. */
async function checked(attempt: FlowAttempt, recording: Recording, verdict: FlowVerdict): Promise<FlowVerdict> {
  const proof = isPass(verdict) ? await prove(inChrome(attempt), recording) : undefined;
  const warnings = (proof?.kind === 'refused' ? proof.reasons : []).map((reason) => {
    const message = `Not proved. ${reason}`;
    const failure: Failure = {
      check: 'proof',
      kind: 'assertion',
      severity: 'warning',
      message,
      key: `${attempt.flow.name} ${message}`,
    };
    return tidyFailure(failure, attempt.redact);
  });
  return withFacts(verdict, { pageChecks: [...(verdict.checks.pageChecks ?? []), 'proof'] }, warnings);
}
