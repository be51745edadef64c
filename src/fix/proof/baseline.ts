// What the code shows with no try in it. If that cannot be found out, the run halts: no try is to blame.
import { showsRefusal } from '../../copy/explain.ts';
import { SetupError } from '../../system/errors.ts';
import { type FixContext, Halt } from '../context.ts';
import { type SweepRequest, sweepWorktree } from '../sweep-copy.ts';
import type { Observations } from './observation.ts';

const NO_SUCH_COMMAND =
  /exit code 127\.$|missing script|script not found|couldn't find a script|command ".+" not found/im;

export interface Baseline {
  seen: Observations;
  /** How `fix.verify` fails, if it does. */
  verifyFailure?: string;
}

export async function undoTry({ app, record }: FixContext): Promise<void> {
  const failure = await app.switchTo(record.fix.head);
  if (failure) throw new Halt(`With no change to the code, ${failure}`);
}

export async function sweepAsCommitted(context: FixContext, request: SweepRequest): Promise<Observations> {
  const swept = await sweepWorktree(context, request);
  if (swept.down === undefined) return swept.seen;
  throw new Halt(`The copy of the app is down, with no change of claude's in it. ${swept.down}`);
}

/** Gives how `fix.verify` fails, if it has never passed on this commit. If it has, a failure is an outage. */
export async function verifyAsCommitted(context: FixContext): Promise<string | undefined> {
  const { config, record } = context;
  const commands = [config.fix.verify].flat();
  const failure = await failureOfVerify(context);
  if (!failure) record.update({ verified: commands });
  else if (Bun.deepEquals(record.fix.verified, commands))
    throw new Halt(`With no change to the code, a check that passed before now fails. ${failure}`);
  else if (NO_SUCH_COMMAND.test(failure) || showsRefusal(failure))
    throw new SetupError(`No try could pass, since ${failure}`);
  return failure;
}

export async function failureOfVerify({ config, app, protection, record }: FixContext): Promise<string | undefined> {
  const { failure, changed } = await app.check([config.fix.verify].flat());
  const rewritten = await protection.firstProtected(changed, record.fix.head);
  if (failure) return `fix.verify fails: ${failure}`;
  return rewritten && `While fix.verify ran, it changed ${rewritten}, which may not be changed.`;
}
