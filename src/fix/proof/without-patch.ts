// Runs the copy of the app with no patch applied. A failure here cannot be a patch's fault, so it halts the run.
import type { CommandsResult } from '../../copy/app-copy.ts';
import { SetupError } from '../../system/errors.ts';
import type { Compared } from '../comparison/compared.ts';
import { type FixContext, Halt } from '../context.ts';
import { type CopySweepRequest, sweepCopy } from '../sweep-copy.ts';
import type { CopyObservation } from './observation.ts';

/** The app's test results at the fix branch's latest commit. Each patch is compared with them. */
export interface Baseline {
  seen: CopyObservation[];
  /** The comparison with the base, if a difference from it is being fixed. */
  compared?: Compared;
  /** The error message of `fix.verify`, if it fails before any patch. */
  verifyFailure?: string;
}

/** Resets the copy of the app to the fix branch's latest commit. */
export async function undoPatch({ app, record }: FixContext): Promise<void> {
  const failure = await app.switchTo(record.fix.head);
  if (failure) throw new Halt(`Even without a patch, ${failure}`);
}

export async function sweepWithoutPatch(context: FixContext, request: CopySweepRequest): Promise<CopyObservation[]> {
  const swept = await sweepCopy(context, request);
  if (swept.down === undefined) return swept.seen;
  throw new Halt(`The copy of the app is down, even without a patch. ${swept.down}`);
}

/** Runs `fix.verify` unpatched, and returns its error, if any. Throws a `Halt` (an outage) if it passed earlier. */
export async function verifyWithoutPatch(context: FixContext): Promise<string | undefined> {
  const { config, record } = context;
  const commands = [config.fix.verify].flat();
  const { failure, isSetupFault } = await runVerify(context);
  if (!failure) record.update({ verified: commands });
  else if (Bun.deepEquals(record.fix.verified, commands))
    throw new Halt(`Even without a patch, a fix.verify command that passed before now fails. ${failure}`);
  else if (isSetupFault) throw new SetupError(`No patch could pass, because ${failure}`);
  return failure;
}

/** Runs `fix.verify` on the current files of the app's copy. */
export async function runVerify({ config, app, protection, record }: FixContext): Promise<CommandsResult> {
  const { failure, isSetupFault, changed } = await app.check([config.fix.verify].flat());
  if (failure) return { failure: `fix.verify fails: ${failure}`, isSetupFault };
  const rewritten = await protection.firstProtected(changed, record.fix.head);
  return { failure: rewritten && `fix.verify changed ${rewritten}, which is a protected file.` };
}
