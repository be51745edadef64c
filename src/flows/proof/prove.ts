import { cut, some } from '../../system/text.ts';
import type { FlowContext } from '../context.ts';
import { quoted } from '../files/describe.ts';
import type { Recording } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';
import type { Played, Player } from '../replay/player.ts';
import { failedStep, type Replay, type ReplayObserver, replay } from '../replay/replay.ts';
import { claimsOf, flawsIn, nameOf } from './claims.ts';
import { unnoticedWrites } from './lost-writes.ts';
import { OwnRows } from './own-rows.ts';
import { proofHashOf } from './proof-hash.ts';
import { linksOn, whyUnproved } from './see-fail.ts';
import { Trials } from './trials.ts';

export type Proof =
  /** The recording keeps its `answerOnly` only if it needs one. */
  | { kind: 'proved'; recording: Recording }
  /** With `hasUnnoticedWrites`, an `answerOnly` would remove some of the reasons. */
  | { kind: 'refused'; reasons: string[]; hasUnnoticedWrites?: boolean };

/** A page that saves by itself may say "Saved" first, and send its write a moment later. */
const FOR_LATE_WRITES = 1500;

/** Shows, with no model, that a recording passes and that it can fail. */
export async function prove(context: FlowContext, recording: Recording): Promise<Proof> {
  const { flow } = context;
  const flaws = flawsIn(flow, recording);
  if (flaws.length > 0) return { kind: 'refused', reasons: flaws };

  const links: string[] = [];
  const observer: ReplayObserver = {
    async onPlayed({ step }, player) {
      if (step.goto) links.push(...(await linksOn(player)));
    },
  };
  const ownRows = new OwnRows();
  const play = (step: Step, player: Player): Promise<Played> => ownRows.play(step, player);
  const clean = await replay(context, recording, { intercept: {}, linger: FOR_LATE_WRITES, observer, play });
  const failure = whyFailed(clean, recording) ?? flawOfCleanUp(clean);
  if (failure) return { kind: 'refused', reasons: [failure] };

  const trials = new Trials(context, recording, clean, ownRows);
  const unnoticed = await unnoticedWrites(trials);
  const reasons = recording.answerOnly ? [] : [...unnoticed];
  for (const claim of claimsOf(flow, recording)) {
    const reason = await whyUnproved(claim, trials, links);
    if (reason) reasons.push(reason);
  }
  // A refused input makes nothing that could be removed.
  if (clean.cleanUp && !trials.hasCleanedUp && !recording.answerOnly)
    reasons.push('The clean-up found nothing to remove in any replay. It has to find what the flow has made.');

  if (reasons.length > 0)
    return { kind: 'refused', reasons, hasUnnoticedWrites: !recording.answerOnly && unnoticed.length > 0 };
  const proved = { ...recording, answerOnly: unnoticed.length > 0 ? recording.answerOnly : undefined };
  return { kind: 'proved', recording: { ...proved, proof: recording.source && proofHashOf(proved) } };
}

/** The flow's own row has to go, and the others have to stay. */
function flawOfCleanUp({ cleanUp }: Replay): string | undefined {
  const { status, lostRows = [] } = cleanUp ?? {};
  if (lostRows.length > 0) {
    const rows = some(lostRows.map((row) => quoted(cut(row, 60))));
    return `The clean-up also removed rows that the flow has not made: ${rows}. It has to remove the row with {unique} alone.`;
  }
  if (status === 'unconfirmed')
    return 'After the clean-up, its list did not load, so it is not known what was removed. Try again.';
  if (status !== 'left') return undefined;
  return (
    'After the clean-up, what the flow has made is still there. A step may be missing at its end, such as a ' +
    'confirmation, or "dialog": "accept".'
  );
}

/** Undefined if every step and the clean-up worked. */
export function whyFailed({ steps, cleanUp }: Replay, recording: Recording): string | undefined {
  const describe = ({ error, address }: Played, name: string): string =>
    `In a clean session, with a new {unique}, ${name} failed on ${address}. ${error?.message}`;
  const [failed, ofCleanUp] = [failedStep(steps), failedStep(cleanUp?.steps)];
  if (failed) return describe(failed, nameOf(failed.step, recording.steps));
  return ofCleanUp && describe(ofCleanUp, `the clean-up's ${nameOf(ofCleanUp.step, recording.afterwards)}`);
}
