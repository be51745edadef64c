import { evidenceText } from '../../browser/page/evidence.ts';
import type { Attempt } from '../../drivers/driver.ts';
import type { Attachment } from '../../results/job.ts';
import { shortList } from '../../system/text.ts';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { secretsOf } from '../files/placeholders.ts';
import type { PlayedStep } from '../replay/play-step.ts';
import { cleanUpLeftovers, type Replay, type ReplayObserver, replay } from '../replay/replay.ts';
import { screenshotOf } from '../replay/screenshots.ts';
import { startTrace, stopTrace } from '../replay/trace.ts';
import { type FlowVerdict, verdictOf, withNote } from './verdict.ts';

export interface JudgedReplay {
  replay: Replay;
  verdict: FlowVerdict;
  /** Saves the replay's screenshots as attachments, plus the page's log and the Playwright trace if it failed. */
  attach(token: string): Attachment[];
}

/** If an expectation passes within this many milliseconds, the page has not changed, so the last screenshot is reused. */
const UNCHANGED_PAGE_MS = 100;

/** Replays a recording for the sweep's result, with the evidence for its report. */
export async function judgedReplay(
  context: FlowContext & Pick<Attempt, 'isAlone'>,
  recording: Recording,
): Promise<JudgedReplay> {
  const { artifacts, redact, isUnreported, isAlone, policy } = context;
  // A trace and a picture of each step are slow, so a sweep takes them only when it replays a flow that has failed.
  // People also look through the steps of a criterion or a new recording that has passed.
  const isDetailed = !isUnreported && (isAlone || policy.criteriaOf !== undefined || policy.mode === 'check');
  const secrets = secretsOf(recording);
  const pictures: Buffer[] = [];
  const pictureOfStep = new Map<PlayedStep, number>();
  let failureScreenshot: Buffer | undefined;
  let trace: Uint8Array | string | undefined;

  const observer: ReplayObserver = {
    onStart: isDetailed ? startTrace : undefined,
    async onPlayed(played, player) {
      if (played.error) failureScreenshot ??= await screenshotOf(player, secrets, 'full');
      if (!isDetailed && played.step !== recording.steps.at(-1) && !played.error) return;
      const isSame = isDetailed && played.step.expect && played.durationMs < UNCHANGED_PAGE_MS && pictures.length > 0;
      // Consecutive `fill` steps share one screenshot, taken after the last of them.
      const next = recording.steps[recording.steps.indexOf(played.step) + 1];
      if (played.step.fill && next?.fill && !played.error && recording.steps.includes(played.step))
        return void pictureOfStep.set(played, pictures.length + 1);
      const picture = isSame || !artifacts.hasRoomToSpare ? undefined : await screenshotOf(player, secrets, 'step');
      if (picture) pictures.push(picture);
      if (picture || isSame) pictureOfStep.set(played, pictures.length);
    },
    async onEnd(done, player) {
      if (player.tracing && verdictOf(context, recording, done).checks.failCount > 0)
        trace = await stopTrace(player, secrets);
    },
  };
  const left = await cleanUpLeftovers(context, recording);
  // A failure is confirmed in a new context, so it cannot be due to a reused tab. A trace also needs one.
  const done = await replay(context, recording, { observer, needsOwnContext: isAlone || isDetailed });

  const nameOf = (played: PlayedStep): string | undefined =>
    pictures[(pictureOfStep.get(played) ?? 0) - 1] ? `step-${pictureOfStep.get(played)}` : undefined;
  const verdict = { ...verdictOf(context, recording, done, nameOf), lacksTrace: !isDetailed && !isUnreported };
  const logs = verdict.checks.failCount > 0 ? [done.log, done.cleanUp?.log].flatMap((log) => log ?? []) : [];
  const last = done.steps.at(-1);
  const noTrace = artifacts.isFull && trace ? 'the state folder holds too many attachments' : trace;
  return {
    replay: done,
    verdict: withNote(
      verdict,
      typeof noTrace === 'string' ? `No trace was kept, because ${noTrace}.` : undefined,
      left.length > 0
        ? `Data from earlier replays could not be cleaned up. Search the app for: ${shortList(left)}.`
        : undefined,
    ),
    attach: (token) => [
      ...artifacts.attach(token, 'trace', 'zip', typeof trace === 'string' ? undefined : trace),
      ...artifacts.attach(token, 'screenshot', 'jpg', failureScreenshot),
      ...artifacts.attach(token, 'evidence', 'txt', logs.map((log) => evidenceText(log, redact)).join('')),
      ...pictures.flatMap((picture, index) => artifacts.attach(token, `step-${index + 1}`, 'jpg', picture)),
      ...artifacts.attach(token, 'thumbnail', 'jpg', last && pictures[(pictureOfStep.get(last) ?? 0) - 1]),
    ],
  };
}
