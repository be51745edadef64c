// Turns a replay into the result that the sweep records.

import { runLogChecks } from '../../checks/log-checks.ts';
import { tidyFailure } from '../../checks/run-checks.ts';
import type { Failure } from '../../results/failure.ts';
import { isError } from '../../results/failure.ts';
import { seenOf } from '../../results/finding-id.ts';
import type { StepResult } from '../../results/flow.ts';
import type { OutcomeOf } from '../../results/outcome.ts';
import { wrapRedact } from '../../system/redactor.ts';
import { cut, oneLine } from '../../system/text.ts';
import type { CleanUp } from '../clean-up/clean-up.ts';
import type { FlowContext } from '../context.ts';
import { describeStep, quoted } from '../files/describe.ts';
import type { Flow, Item, Recording } from '../files/flow.ts';
import { cleanUpItemOf, describeItem, itemOf } from '../files/flow.ts';
import { UNIQUE } from '../files/placeholders.ts';
import { isExpectation, type Step } from '../files/steps.ts';
import type { PlayedStep } from '../replay/play-step.ts';
import { failedStep, type Replay } from '../replay/replay.ts';

export type FlowVerdict = OutcomeOf<'checked'>;

const MAX_ERROR = 350;

/** Builds a flow's result from its replay. `screenshotName` gives the attachment name of a step's screenshot. */
export function verdictOf(
  context: FlowContext,
  recording: Recording,
  replay: Replay,
  screenshotName: (played: PlayedStep) => string | undefined = () => undefined,
): FlowVerdict {
  const { flow, config } = context;
  const { steps, cleanUp, unique } = replay;
  const redact = wrapRedact(context.redact, (inner) => (text) => inner(text.replaceAll(unique, UNIQUE)));
  const logs = cleanUp?.log ? [replay.log, cleanUp.log] : [replay.log];
  const logChecks = logs.map((log) => runLogChecks({ config, settings: config.pageChecks, log }, redact));
  const pageFailures = new Map(
    logChecks.flatMap(({ failures }) => failures).map((failure) => [failure.message, failure]),
  );
  const ran = logChecks[0]?.ran ?? [];

  const [failed, failedCleanUp] = [failedStep(steps), failedStep(cleanUp?.steps)];
  const failures = [
    failed &&
      stepFailure(failed, itemOf(flow, recording.steps, steps.indexOf(failed)), `Step ${steps.length}`, {
        flow,
        redact,
      }),
    // If the flow itself failed, the app may be in a state that the clean-up does not expect. So this is only a warning.
    failedCleanUp && {
      ...stepFailure(failedCleanUp, cleanUpItemOf(flow, failedCleanUp.step), 'The clean-up', { flow, redact }),
      severity: failed ? ('warning' as const) : undefined,
    },
    leftoverWarning(replay, context),
    replay.lateError && tidyFailure(replay.lateError, redact),
    ...pageFailures.values(),
  ].flatMap((failure) => (failure ? asFinding(failure, flow) : []));

  const resultOf = (played: PlayedStep, item: Item | undefined, isCleanUp?: true): StepResult => ({
    ...descriptionOf(played.step, item),
    status: played.status,
    isCleanUp,
    error: played.error && cut(oneLine(played.error.message), 2 * MAX_ERROR),
    screenshot: screenshotName(played),
  });
  const results = recording.steps.map((step, index): StepResult => {
    const [played, item] = [steps[index], itemOf(flow, recording.steps, index)];
    return played ? resultOf(played, item) : { ...descriptionOf(step, item), status: 'not-run' };
  });
  const held = steps.filter(
    ({ step, status }) => status === 'passed' && (isExpectation(step) || step.run || step.download),
  );

  return {
    kind: 'checked',
    traffic: { working: logs.flatMap((log) => log.traffic.working), failed: logs.flatMap((log) => log.traffic.failed) },
    checks: {
      passCount: held.length + ran.filter((name) => !failures.some(({ check }) => check === name)).length,
      failCount: failures.filter(isError).length,
      failures,
      incomplete: failed !== undefined,
      pageChecks: ['flow', 'repair', ...(flow.finding ? ['explore'] : []), ...ran],
      title: flow.text?.title,
      recorded: flow.isNewlyRecorded,
      answerOnly: recording.answerOnly,
      steps: [...results, ...(cleanUp?.steps ?? []).map((one) => resultOf(one, cleanUpItemOf(flow, one.step), true))],
    },
  };
}

/** The failure of a flow that shows what `explore` has found wrong is a finding of `explore`. */
function asFinding(failure: Failure, { finding }: Flow): Failure {
  if (!finding) return failure;
  return {
    ...failure,
    check: 'explore',
    severity: finding === 'warning' && failure.check === 'flow' ? finding : failure.severity,
  };
}

/** Adds sentences to the result's note. */
export function withNote(verdict: FlowVerdict, ...sentences: (string | undefined)[]): FlowVerdict {
  const note = [verdict.checks.note, ...sentences].filter(Boolean).join(' ') || undefined;
  return { ...verdict, checks: { ...verdict.checks, note } };
}

/** Warns that the clean-up left test data behind. It quotes the `{unique}` value, for a person to search for. */
function leftoverWarning({ cleanUp, unique }: Replay, { flow, redact }: FlowContext): Failure | undefined {
  const causes: Partial<Record<CleanUp['status'], string>> = {
    left: `The clean-up ran, but the flow's data ("${unique}") is still in the app.`,
    'not-found': `The clean-up did not find the flow's data ("${unique}"), which may still be in the app.`,
    unconfirmed: `The app failed after the clean-up, so the flow's data ("${unique}") may still be there.`,
  };
  const cause = cleanUp && causes[cleanUp.status];
  if (!cause) return undefined;
  const message = `${cause} The next replay tries again. If this warning keeps coming, check the steps under afterwards.`;
  const key = `Flow ${flow.name}: the clean-up leaves its data`;
  return tidyFailure({ check: 'flow', kind: 'assertion', severity: 'warning', message, key }, redact);
}

function stepFailure(
  { step, error, address }: PlayedStep,
  item: Item | undefined,
  place: string,
  { flow, redact }: Pick<FlowContext, 'flow' | 'redact'>,
): Failure {
  const words = item ? `Item ${item.number} failed: ${quoted(cut(item.text, 200))}` : `${place} failed.`;
  const failure: Failure = {
    check: 'flow',
    kind: error?.kind === 'expectation' ? 'assertion' : 'element',
    message: `${words} ${cut(oneLine(error?.message ?? ''), MAX_ERROR)}`,
    // The key uses the item's text, so that the finding keeps its id when the flow is recorded again.
    key: `Flow ${flow.name}: ${item?.text ?? describeStep(step)}`,
    seen: seenOf((redact.forId ?? redact)(error?.found ?? error?.kind ?? '')),
    retryable: error?.kind !== 'expectation' || undefined,
    step: item ? describeItem(item) : describeStep(step),
    evidence: `On ${address}: ${error?.message}`,
  };
  return tidyFailure(failure, redact);
}

export function withChecks(
  verdict: FlowVerdict,
  facts: Partial<FlowVerdict['checks']>,
  warnings: Failure[] = [],
): FlowVerdict {
  return { ...verdict, checks: { ...verdict.checks, ...facts, failures: [...verdict.checks.failures, ...warnings] } };
}

function descriptionOf(step: Step, item: Item | undefined): Omit<StepResult, 'status'> {
  return {
    text: describeStep(step),
    item: item && describeItem(item),
    isExpectation: isExpectation(step) || undefined,
    expected: item?.kind === 'expect' ? item.text.replace(/^[*_]*expect\w*[*_: ]*|\.$/gi, '') : undefined,
  };
}
