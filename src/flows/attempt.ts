// One attempt at a flow: replay it, and have claude record or repair it first where that is needed.
import { tidyFailure } from '../checks/run-checks.ts';
import type { Failure } from '../results/failure.ts';
import { isError } from '../results/failure.ts';
import type { Attachment } from '../results/job.ts';
import type { Outcome } from '../results/outcome.ts';
import { isPass, skipped } from '../results/outcome.ts';
import { cut, oneLine } from '../system/text.ts';
import type { FlowContext } from './context.ts';
import { Interruption } from './context.ts';
import type { Recording } from './files/flow.ts';
import { parseRecording, recordingYaml } from './files/recording-file.ts';
import { Mistake } from './files/yaml-source.ts';
import { type JudgedReplay, judgedReplay } from './judged-replay.ts';
import { prove } from './proof/prove.ts';
import type { ClaudeListener, ClaudeResult } from './recording/ask-claude.ts';
import { repairWarning } from './repair-warning.ts';
import { failedStep } from './replay/replay.ts';
import { type FlowVerdict, withNote } from './verdict.ts';

/** `record` records a flow anew, whatever it has. `check` proves its recording as it is. */
export type FlowMode = 'sweep' | 'record' | 'check';

export interface FlowAttempt extends FlowContext, ClaudeListener {
  token: string;
  mode: FlowMode;
  isAlone: boolean;
  /** Why claude cannot be asked, if it cannot. */
  noClaude?: string;
}

export interface FlowReport {
  outcome: Outcome;
  attachments?: Attachment[];
}

export async function attemptFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, mode } = attempt;
  if (!flow.recording || mode === 'record') return recordFlow(attempt);
  const judged = await judgedReplay(attempt, flow.recording);
  if (mode === 'check') return report(attempt, judged, await checked(attempt, flow.recording, judged.verdict));
  return needsRepair(judged) ? repairFlow(attempt, flow.recording, judged) : report(attempt, judged);
}

async function recordFlow(attempt: FlowAttempt): Promise<FlowReport> {
  const { flow, store, mode, noClaude, isAlone } = attempt;
  const stored = mode === 'record' ? undefined : readStored(store.incomplete);
  const incomplete = stored?.source === flow.text?.hash ? stored : undefined;
  const failure = incomplete && (await failureOfIncomplete(attempt, incomplete));
  if (failure) return failure;

  if (noClaude) {
    const outdated = flow.recordingYaml ? 'Its text has changed since it was recorded' : 'It has no recording';
    const lack = incomplete ? 'Its recording is incomplete' : outdated;
    return { outcome: skipped('not-recorded', `${lack}, and ${noClaude}. Run: claude-runner record ${flow.name}`) };
  }
  if (!isAlone) return { outcome: { kind: 'deferred' } };

  const { record } = await import('./recording/record.ts');
  const result = await record(attempt, incomplete?.steps, attempt);
  if (result.kind === 'gave-up' || result.kind === 'unfinished')
    return { outcome: skipped('not-recorded', whyNot(result)) };
  const { recording } = result;
  if (result.kind === 'failing') {
    const isFlaky = {
      outcome: skipped('not-recorded', 'The step at which its recording stopped fails only sometimes.'),
    };
    return (await failureOfIncomplete(attempt, recording)) ?? isFlaky;
  }
  // The flow's later attempts, and its other targets, need it too.
  Object.assign(flow, { recording, recordingYaml: recordingYaml(recording), isNewlyRecorded: true });
  return report(attempt, await judgedReplay(attempt, recording));
}

/** Undefined if claude should go on with it: its last step works by now, or an earlier one has lost its element. */
async function failureOfIncomplete(attempt: FlowAttempt, recording: Recording): Promise<FlowReport | undefined> {
  const judged = await judgedReplay(attempt, recording);
  const failed = failedStep(judged.replay.steps);
  const isOutdated = needsRepair(judged) && failed?.step !== recording.steps.at(-1);
  if (!failed || (isOutdated && !attempt.noClaude)) return undefined;
  const state = 'claude could record it only as far as this fault, and records the rest once the step works.';
  const remedy = `If the step is wrong, run: claude-runner record ${attempt.flow.name}`;
  return report(attempt, judged, withNote(judged.verdict, state, remedy));
}

async function repairFlow(attempt: FlowAttempt, recording: Recording, broken: JudgedReplay): Promise<FlowReport> {
  const { flow, store, noClaude, isAlone } = attempt;
  const notRepaired = (why: string): FlowReport =>
    report(attempt, broken, withNote(broken.verdict, `It was not repaired: ${why}`));
  const replayRepair = async (): Promise<{ judged: JudgedReplay; repaired: Recording; yaml: string } | undefined> => {
    const yaml = store.repairOf(flow.recordingYaml ?? '');
    const repaired = readStored(yaml);
    return yaml && repaired ? { judged: await judgedReplay(attempt, repaired), repaired, yaml } : undefined;
  };
  const waiting = store.repairOf(flow.recordingYaml ?? '')
    ? ` A repair is waiting: claude-runner approve ${flow.name}`
    : '';
  if (noClaude) return notRepaired(`${noClaude}.${waiting}`);
  if ([...recording.steps, ...recording.afterwards].some(({ run }) => run))
    return notRepaired('claude cannot send its run step.');

  // A repair that waits for its approval is not paid for again.
  let tried = await replayRepair();
  if (!tried || needsRepair(tried.judged)) {
    if (!isAlone) return { outcome: { kind: 'deferred', firstError: broken.verdict.checks.failures[0]?.message } };
    const { repair } = await import('./recording/repair.ts');
    const result = await repair(attempt, recording, broken.replay, attempt);
    if (result.kind === 'failing')
      return notRepaired(`claude found that the app is at fault. ${cut(oneLine(result.error), 400)}`);
    if (result.kind !== 'proved') return notRepaired(whyNot(result));
    tried = await replayRepair();
  }
  if (!tried) return notRepaired('the repair could not be read back from the state folder.');

  const { judged, repaired, yaml } = tried;
  if (!isPass(judged.verdict))
    return report(attempt, judged, withNote(judged.verdict, 'This is with a repair of its actions.'));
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

/** The verdict, with a warning for each reason why the recording does not pass the proof. */
async function checked(attempt: FlowAttempt, recording: Recording, verdict: FlowVerdict): Promise<FlowVerdict> {
  const proof = isPass(verdict) ? await prove(attempt, recording) : undefined;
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

/** Only where nothing else is wrong: an element that is missing after an error is a symptom. */
function needsRepair({ replay, verdict }: JudgedReplay): boolean {
  const kind = (failedStep(replay.steps) ?? failedStep(replay.cleanUp?.steps))?.error?.kind;
  const isOnlyError = verdict.checks.failures.filter(isError).length === 1;
  const isAway = verdict.traffic?.failed.some(
    ({ status }) => status === 0 || status === 401 || status === 429 || status >= 500,
  );
  return (kind === 'missing' || kind === 'ambiguous') && isOnlyError && !isAway;
}

/** Throws an `Interruption` if claude only has to be waited for. */
function whyNot(result: ClaudeResult & { kind: 'gave-up' | 'unfinished' }): string {
  if (result.kind === 'gave-up') return `claude gave up: ${oneLine(result.reason)}`;
  const { obstacle } = result.run;
  if (obstacle?.kind === 'incident') throw new Interruption(obstacle);
  return cut(oneLine(obstacle?.kind === 'fatal' ? obstacle.detail : result.reason), 900);
}

function withFacts(verdict: FlowVerdict, facts: Partial<FlowVerdict['checks']>, warnings: Failure[] = []): FlowVerdict {
  return { ...verdict, checks: { ...verdict.checks, ...facts, failures: [...verdict.checks.failures, ...warnings] } };
}

function report({ token }: FlowAttempt, judged: JudgedReplay, outcome: FlowVerdict = judged.verdict): FlowReport {
  return { outcome, attachments: judged.attach(token) };
}

/** A damaged file in the state folder costs no more than recording or repairing again. */
function readStored(yaml: string | undefined): Recording | undefined {
  try {
    return yaml ? parseRecording(yaml) : undefined;
  } catch (error) {
    if (error instanceof Mistake) return undefined;
    throw error;
  }
}
