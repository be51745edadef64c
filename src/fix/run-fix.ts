import { Repository } from '../agent/repository.ts';
import { Criteria } from '../criteria/fix-criteria.ts';
import { createFixNotifier } from '../notify/fix-notifier.ts';
import { type Fix, usageOfFix } from '../results/fix.ts';
import type { Run } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { readFix } from '../state/fix-file.ts';
import { writeFixReports } from '../sweep/finish.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { checkMayMove } from './branch.ts';
import { Halt } from './context.ts';
import { FixRecord } from './fix-record.ts';
import { Protection } from './proof/protection.ts';
import { checkIsPushed, type PullRequestTarget, publish } from './pull-request.ts';
import { type FixRequest, planFix } from './request.ts';
import { fixToResume, newFix, whatIsLeftOut } from './resume.ts';
import { type ContextWithoutCopy, workThrough } from './work-through.ts';

export interface FixOptions extends FixRequest {
  /** Starts a new fix, even if the same one is unfinished. */
  fresh?: boolean;
  pullRequest?: PullRequestTarget;
}

export interface Fixed {
  fix: Fix;
  /** The run halted on a set-up problem that the user has to solve first. */
  isBadSetup: boolean;
}

/** Runs `fix`, from loading its state to writing the reports. Rejects with a `SetupError` if it cannot start. */
export async function runFix(run: Run, options: FixOptions): Promise<Fixed> {
  const { config, state, control, children, redactor, signal, lockLost, say } = run;
  const { issue } = options;
  const checkout = await Repository.open(config, 'fix');
  const plan = planFix(config, options);
  const criteria = new Criteria(state);
  const stored = options.fresh ? undefined : readFix(config.stateDir, say);
  const earlier = await fixToResume(stored, plan, checkout, options.pullRequest !== undefined);
  if (earlier?.isBranchBehind || earlier?.items.some(({ status }) => status === 'pending'))
    await checkMayMove(checkout.root, earlier);
  if (options.pullRequest)
    await checkIsPushed(checkout.root, earlier?.base.commit ?? checkout.head, options.pullRequest);
  if (!earlier) {
    criteria.clear();
    clearArtifacts(state);
  }
  criteria.restoreRecordings();
  for (const flow of plan.flows.filter(({ recording }) => !recording)) criteria.adopt(flow);

  const notify = createFixNotifier(run, (_level, text) => say(text));
  const record = new FixRecord(earlier ?? (await newFix(config, plan, checkout)), run, notify);
  run.onDelay(record.onDelay);
  control.addEarlierCost(usageOfFix(record.fix));
  const ticket = issue && [{ source: `issue ${issue.number}`, text: `${issue.title}\n\n${issue.body}` }];
  const protection = new Protection(config, checkout);
  const parts: ContextWithoutCopy = { run, config, record, criteria, ticket, protection, root: checkout.root };

  const running = { state: 'running', detail: undefined, waitingUntil: undefined } as const;
  record.update({ ...running, owner: children.mark, sweep: options.sweep });
  if (earlier) say(`Resuming the fix on ${earlier.branch}.`);
  const leftOut = await whatIsLeftOut(checkout, record.fix);
  if (leftOut) record.note(leftOut);

  let isBadSetup = false;
  const endOf = (error: unknown): RunEnd => {
    if (signal.aborted) return run.endAfter(error);
    if (error instanceof Halt) return error;
    isBadSetup = error instanceof SetupError && !control.end;
    return isBadSetup ? { ending: 'halted', detail: messageOf(error) } : run.endAfter(error);
  };
  const workEnd = await workThrough(parts).then((): RunEnd => ({ ending: 'finished' }), endOf);
  const end = options.pullRequest ? await withPullRequest(parts, options.pullRequest, workEnd) : workEnd;
  record.update({ ...fieldsOf(end), detail: end.detail && redactor.redact(end.detail) });
  if (!lockLost.aborted) {
    await writeFixReports(config.stateDir, record.fix).catch((error: unknown) =>
      say(`The reports could not be written: ${messageOf(error)}. Run claude-runner report --fix.`),
    );
  }
  await run.closeOutboxes();
  return { fix: record.fix, isBadSetup };
}

/** Opens a pull request with the verified commits, even after a halt. If that fails, the next run tries again. */
async function withPullRequest(
  { root, record, run: { children, signal } }: ContextWithoutCopy,
  target: PullRequestTarget,
  end: RunEnd,
): Promise<RunEnd> {
  const { fix } = record;
  if (fix.head === fix.base.commit || signal.aborted) return end;
  record.begin(`Pushing ${fix.branch} to ${target.remote}.`);
  try {
    const owner = { signal, mark: children.mark };
    record.update({ pullRequest: await publish(root, { ...fix, ...fieldsOf(end) }, target, owner) });
    return end;
  } catch (error) {
    if (signal.aborted) return { ending: 'interrupted' };
    return {
      ending: 'halted',
      detail: [end.detail, `No pull request was opened. ${messageOf(error)}`].join(' ').trim(),
    };
  }
}

function fieldsOf({ ending, detail }: RunEnd): Pick<Fix, 'state' | 'detail' | 'activity' | 'waitingUntil'> {
  return { state: ending === 'bailed' ? 'stopped' : ending, detail, activity: undefined, waitingUntil: undefined };
}
