// Before claude writes a patch, each bug is reproduced in the app's copy: on its routes, then in a full sweep.
import { REFUSED_BY_SANDBOX } from '../browser/gate/sandbox.ts';
import { takenPortIn } from '../copy/explain.ts';
import type { FixItem } from '../results/fix.ts';
import { describeBase } from '../results/labels.ts';
import { hasSteps } from '../results/subject.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { baseOf, compareWithoutPatch } from './comparison/against-base.ts';
import { type Compared, sightingsIn } from './comparison/compared.ts';
import { whatHidesDifference } from './comparison/difference-rules.ts';
import { type FixContext, Halt } from './context.ts';
import { deriveFromIssue } from './issue-criteria.ts';
import { keepScreenshot, refusedPatch } from './patches.ts';
import { type CopyObservation, jobsOf, jobsShowing, mergeObservations } from './proof/observation.ts';
import { FIRST_LOADS } from './proof/steadiness.ts';
import { type Baseline, sweepWithoutPatch, undoPatch, verifyWithoutPatch } from './proof/without-patch.ts';

const UNSTEADY = 'The fault is unsteady: it showed in the copy at first, and then did not show again.';
const NO_DIFFERENCE = 'The difference does not show between the base and the copy, which has only what is committed.';

/** Drops the items that cannot be reproduced. Returns the first patch's baseline, or undefined if none is left. */
export async function reproduce(context: FixContext): Promise<Baseline | undefined> {
  const { run, record } = context;
  for (const item of record.pending.filter(({ kind }) => kind === 'issue')) await deriveFromIssue(context, item);

  const differences = record.pending.filter(({ isDifference }) => isDifference);
  const compared =
    differences.length > 0 ? await confirmDifferences(context, differences, undefined, NO_DIFFERENCE) : undefined;
  if (compared) await undoPatch(context);
  const swept = (): FixItem[] => record.pending.filter(({ isDifference }) => !isDifference);

  // Findings are reproduced without claude, at no cost. Flows and issues may need claude to record their steps first.
  for (const [isFinding, items] of Map.groupBy(swept(), ({ kind }) => kind === 'finding')) {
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
  checkAccess(context, swept(), wholeApp);
  const seen = await confirmItems(context, swept(), wholeApp, (item) => obstacleTo(item, wholeApp) ?? UNSTEADY);
  noteSkipped(context, seen);
  if (record.pending.length === 0) return undefined;

  const verifyFailure = await verifyWithoutPatch(context);
  if (verifyFailure)
    record.note(
      `A fix.verify command fails before any patch, so a patch has to fix that too. ${verifyFailure.split('\n')[0]}`,
    );
  return { seen, compared, verifyFailure };
}

/**
 * Marks each item whose difference from the base does not show as not reproduced, and returns the comparison. `known` is
 * one of the present code. What is done on a page depends on the other routes, so a miss is looked for among all of them.
 */
export async function confirmDifferences(
  context: FixContext,
  items: FixItem[],
  known: Compared | undefined,
  reasonIfAbsent: string,
): Promise<Compared> {
  const { run, record } = context;
  let compared = known;
  if (!compared) {
    await run.control.untilMayStart();
    record.begin(`Comparing the copy with ${describeBase(baseOf(context))}.`);
    const own = await compareWithoutPatch(context, {});
    const isMissed = items.some(({ id }) => sightingsIn(own, id).length === 0);
    compared = isMissed ? await compareWithoutPatch(context, { isWhole: true }) : own;
  }
  for (const item of items) {
    const routes = [...new Set(sightingsIn(compared, item.id).map(({ on }) => on.route))];
    const obstacle = routes.length > 0 ? undefined : whatHidesDifference(item, compared);
    keepPatchDespite(item, obstacle);
    if (routes.length > 0) record.updateItem(item, { routes });
    else await dropItem(context, item, obstacle ?? reasonIfAbsent);
  }
  return compared;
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
  const jobs = jobsShowing(item, seen);
  const hasSkippedFlow = item.kind !== 'finding' && jobsOf(item, seen).some(({ status }) => status === 'skipped');
  const isAbsent = jobs.length === 0 || hasSkippedFlow;
  keepPatchDespite(item, isAbsent ? obstacleTo(item, seen) : lastingOutage(item, seen));
  if (isAbsent) return dropItem(context, item, reason);
  const routes = new Set([...jobs.map(({ name }) => name), ...(item.kind === 'finding' ? [] : item.routes)]);
  context.record.updateItem(item, { routes: [...routes], before: keepScreenshot(context, 'before', jobs[0]) });
}

/** Throws a `Halt` if the obstacle blocks a saved patch. */
function keepPatchDespite({ unjudged }: FixItem, obstacle: string | undefined): void {
  if (unjudged && obstacle)
    throw new Halt(
      `claude's latest patch cannot be judged yet. It is kept, unless you start with --fresh. ${obstacle}`,
    );
}

async function dropItem(context: FixContext, item: FixItem, reason: string): Promise<void> {
  const { run, record } = context;
  const tries = item.unjudged ? [...item.tries, await refusedPatch(context, item.unjudged, [reason])] : item.tries;
  record.updateItem(item, {
    tries,
    status: 'not-reproduced',
    reason: run.redactor.redact(reason),
    unjudged: undefined,
  });
  run.say(`– ${item.kind} ${item.id} is not reproduced. ${reason}`);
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
