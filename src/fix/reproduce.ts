// Before claude writes a patch, each bug is reproduced in the app's copy: on its routes, then in a full sweep.
import { REFUSED_BY_SANDBOX } from '../browser/gate/sandbox.ts';
import { takenPortIn } from '../copy/explain.ts';
import type { FixItem } from '../results/fix.ts';
import { hasSteps } from '../results/subject.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { type FixContext, Halt } from './context.ts';
import { deriveFromIssue } from './issue-criteria.ts';
import { keepScreenshot, refusedPatch } from './patches.ts';
import { type CopyObservation, jobsOf, jobsShowing, mergeObservations } from './proof/observation.ts';
import { FIRST_LOADS } from './proof/steadiness.ts';
import { type Baseline, sweepWithoutPatch, undoPatch, verifyWithoutPatch } from './proof/without-patch.ts';

const UNSTEADY = 'The fault is unsteady: it showed in the copy at first, and then did not show again.';

/** Drops the items that cannot be reproduced. Returns the first patch's baseline, or undefined if none is left. */
export async function reproduce(context: FixContext): Promise<Baseline | undefined> {
  const { run, record } = context;
  for (const item of record.pending.filter(({ kind }) => kind === 'issue')) await deriveFromIssue(context, item);

  // Findings are reproduced without claude, at no cost. Flows and issues may need claude to record their steps first.
  for (const [isFinding, items] of Map.groupBy(record.pending, ({ kind }) => kind === 'finding')) {
    await run.control.untilMayStart();
    const routes = [...new Set(items.flatMap((item) => item.routes))];
    record.begin(`Reproducing on ${shortList(routes)}.`);
    const seen = await sweepWithoutPatch(context, { routes, mayRecord: !isFinding });
    checkAccess(context, items, seen);
    await confirmItems(context, items, seen, (item) => whyAbsent(context, item, seen));
  }
  if (record.pending.length === 0) return undefined;

  await run.control.untilMayStart();
  record.begin('Sweeping all routes and flows, to get a baseline to compare each patch with.');
  const wholeApp = await sweepWithoutPatch(context, {});
  checkAccess(context, record.pending, wholeApp);
  const seen = await confirmItems(context, record.pending, wholeApp, (item) => obstacleTo(item, wholeApp) ?? UNSTEADY);
  noteSkipped(context, seen);
  if (record.pending.length === 0) return undefined;

  const verifyFailure = await verifyWithoutPatch(context);
  if (verifyFailure)
    record.note(
      `A fix.verify command fails before any patch, so a patch has to fix that too. ${verifyFailure.split('\n')[0]}`,
    );
  return { seen, verifyFailure };
}

/**
 * Marks each item whose fault is absent from `swept` as not reproduced. A finding may be intermittent, so its routes
 * get a few more loads first. Returns `swept`, updated with the loads in which such findings occurred.
 */
export async function confirmItems(
  context: FixContext,
  items: FixItem[],
  swept: CopyObservation[],
  reasonIfAbsent: (item: FixItem) => string,
): Promise<CopyObservation[]> {
  const isMissed = (item: FixItem): boolean => jobsShowing(item, swept).length === 0 && !obstacleTo(item, swept);
  const missed = items.filter((item) => item.kind === 'finding' && isMissed(item));
  let seen = swept;
  if (missed.length > 0) {
    await undoPatch(context);
    const routes = missed.flatMap((item) => item.routes);
    const loads = await sweepWithoutPatch(context, { routes, loads: FIRST_LOADS });
    seen = mergeObservations(
      swept,
      missed.flatMap((item) => jobsShowing(item, loads)),
    );
  }
  for (const item of items) await confirmItem(context, item, seen, reasonIfAbsent(item));
  return seen;
}

/** Marks the item as not reproduced, or keeps its failing routes. Throws a `Halt` if an outage blocks a saved patch. */
async function confirmItem(context: FixContext, item: FixItem, seen: CopyObservation[], reason: string): Promise<void> {
  const { run, record } = context;
  const jobs = jobsShowing(item, seen);
  const hasSkippedFlow = item.kind !== 'finding' && jobsOf(item, seen).some(({ status }) => status === 'skipped');
  const isAbsent = jobs.length === 0 || hasSkippedFlow;
  const obstacle = isAbsent ? obstacleTo(item, seen) : lastingOutage(item, seen);
  if (item.unjudged && obstacle)
    throw new Halt(
      `claude's latest patch cannot be judged yet. It is kept, unless you start with --fresh. ${obstacle}`,
    );
  if (isAbsent) {
    const tries = item.unjudged ? [...item.tries, await refusedPatch(context, item.unjudged, [reason])] : item.tries;
    record.updateItem(item, {
      tries,
      status: 'not-reproduced',
      reason: run.redactor.redact(reason),
      unjudged: undefined,
    });
    run.say(`– ${item.kind} ${item.id} is not reproduced. ${reason}`);
    return;
  }
  const routes = new Set([...jobs.map(({ name }) => name), ...(item.kind === 'finding' ? [] : item.routes)]);
  record.updateItem(item, { routes: [...routes], before: keepScreenshot(context, 'before', jobs[0]) });
}

/** Throws a `SetupError` if the app's copy may be using the user's server, or fails because the sandbox blocks it. */
function checkAccess({ app }: FixContext, items: FixItem[], seen: CopyObservation[]): void {
  const takenPort = takenPortIn(app.output);
  if (takenPort) throw new SetupError(takenPort);
  const jobs = items.filter((item) => jobsShowing(item, seen).length === 0).flatMap((item) => jobsOf(item, seen));
  for (const { label, result } of jobs.filter(({ result }) => result.errors.length > 0)) {
    const refusal = result.errors.find((error) => error.includes(REFUSED_BY_SANDBOX)) ?? app.accessHint;
    if (!refusal) continue;
    const errors = new Set([result.errors[0], refusal]);
    throw new SetupError(
      `${label} fails in another way in the copy of the app, so the reported fault cannot be reproduced. ${[...errors].join('\n')}`,
    );
  }
}

/** The reason why a sweep could not test for the item's fault, such as a skipped job. Undefined if it could. */
function obstacleTo(item: FixItem, seen: CopyObservation[]): string | undefined {
  const jobs = jobsOf(item, seen);
  const skipped = jobs.find(({ status }) => status === 'skipped');
  // The flow got past the step that failed, and the steps after it are not recorded yet.
  const isPastFault = item.kind === 'finding' && skipped?.result.reason === 'not-recorded';
  if (skipped && !isPastFault) return `${skipped.label} could not be checked in the copy: ${skipped.result.errors[0]}`;
  const [other] = jobs.flatMap(({ result }) => (result.incomplete ? result.errors : []));
  return other && `Another fault stops the checks in the copy of the app, and may hide the fault to fix: ${other}`;
}

/** The message of the outage error that halted the verification of the saved patch, if that error still occurs. */
function lastingOutage(item: FixItem, seen: CopyObservation[]): string | undefined {
  const faults = jobsOf(item, seen).flatMap((job) => job.faults);
  return faults.find(({ id }) => id === item.unjudged?.waitsFor)?.message;
}

function whyAbsent({ config }: FixContext, item: FixItem, seen: CopyObservation[]): string {
  const obstacle = obstacleTo(item, seen);
  if (obstacle) return obstacle;
  const jobs = jobsOf(item, seen);
  if (jobs.length === 0) return `The config no longer has ${shortList(item.routes)}.`;
  if (item.kind === 'flow') return 'The flow passes already.';
  if (item.kind === 'issue') return "The issue's criteria are met already.";
  const [other] = jobs.flatMap(({ result }) => result.errors);
  if (other) return `The fault does not show in the copy, which has this error instead: ${other}`;
  const lacksExtension =
    config.driver === 'claude' && !config.extensionDir && jobs.some(({ job }) => !hasSteps(job.subject));
  return `The fault does not show in the copy.${lacksExtension ? ' To run the audit extension there, set extensionDir.' : ''}`;
}

function noteSkipped({ record }: FixContext, seen: CopyObservation[]): void {
  const skipped = new Set(seen.flatMap(({ name, result: { reason } }) => (reason ? `${name} (${reason})` : [])));
  if (skipped.size > 0)
    record.note(
      `These routes and flows are skipped in the copy of the app, so no patch is tested on them: ${shortList([...skipped], 5)}.`,
    );
}
