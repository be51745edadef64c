// Runs the copy with no patch in it. If that fails, no patch is to blame, so the run halts.
import { showsRefusal } from '../../copy/explain.ts';
import { SetupError } from '../../system/errors.ts';
import { type FixContext, Halt } from '../context.ts';
import { type CopySweepRequest, sweepCopy } from '../sweep-copy.ts';
import type { CopyObservation } from './observation.ts';

const NO_SUCH_COMMAND =
  /exit code 127\.$|missing script|script not found|couldn't find a script|command ".+" not found/im;

/** How the app behaves at the branch's latest commit. Each patch is compared with this. */
export interface Baseline {
  seen: CopyObservation[];
  /** How `fix.verify` fails, if it does. */
  verifyFailure?: string;
}

/** Resets the copy to the branch's latest commit. */
export async function undoPatch({ app, record }: FixContext): Promise<void> {
  const failure = await app.switchTo(record.fix.head);
  if (failure) throw new Halt(`Even without a patch, ${failure}`);
}

export async function sweepWithoutPatch(context: FixContext, request: CopySweepRequest): Promise<CopyObservation[]> {
  const swept = await sweepCopy(context, request);
  if (swept.down === undefined) return swept.seen;
  throw new Halt(`The copy of the app is down, even without a patch. ${swept.down}`);
}

/** Gives how `fix.verify` fails, if it has never passed on this commit. If it has passed before, a failure is an outage. */
export async function verifyWithoutPatch(context: FixContext): Promise<string | undefined> {
  const { config, record } = context;
  const commands = [config.fix.verify].flat();
  const failure = await runVerify(context);
  if (!failure) record.update({ verified: commands });
  else if (Bun.deepEquals(record.fix.verified, commands))
    throw new Halt(`Even without a patch, a fix.verify command that passed before now fails. ${failure}`);
  else if (NO_SUCH_COMMAND.test(failure) || showsRefusal(failure))
    throw new SetupError(`No patch could pass, because ${failure}`);
  return failure;
}

/** Runs `fix.verify` on the copy's present files. Gives how it fails, if it does. */
export async function runVerify({ config, app, protection, record }: FixContext): Promise<string | undefined> {
  const { failure, changed } = await app.check([config.fix.verify].flat());
  if (failure) return `fix.verify fails: ${failure}`;
  const rewritten = await protection.firstProtected(changed, record.fix.head);
  return rewritten && `fix.verify changed ${rewritten}, which is a protected file.`;
}
