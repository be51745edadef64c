// Compares sweeps from before and after a patch, and decides which of the differences count as regressions.
import { diff, type JobDiff } from '../../results/diff.ts';
import { isError } from '../../results/failure.ts';
import { goneParts } from '../../results/outline.ts';
import { expectedParts, lostContent } from './lost-content.ts';
import { type CopyFault, type CopyObservation, faultsOf, type Goal, mergeObservations } from './observation.ts';
import type { Problem } from './problem.ts';

type CopyDiff = JobDiff<CopyObservation, CopyObservation>;

/** The regressions since the baseline: new faults, jobs that are now skipped, and content that a page has lost. */
export function findRegressions(goal: Goal, baseline: CopyObservation[], seen: CopyObservation[]): Problem[] {
  const expected = expectedParts(baseline);
  const knownIds = faultIds(baseline);
  return diff(baseline, seen).flatMap((change) => {
    const { before, after } = change;
    if (!after || before?.status === 'skipped') return [];
    const { job, name: route, label } = after;
    const problems =
      after.status === 'skipped'
        ? [whySkipped(before, after)]
        : [
            ...newFaults(change, knownIds)
              .filter((fault) => !faultsOf(goal, after).includes(fault))
              .map((fault) => judgeNewFault(goal, fault, before, after)),
            ...changedFaults(goal, change),
            ...(before ? lostContent(before, after, expected(job.id), goal) : []),
          ];
    return problems.map((one) => ({
      ...one,
      route,
      job: job.id,
      key: `${job.id} ${one.key}`,
      text: `${label} ${one.text}`,
    }));
  });
}

/**
 * The baseline for the next patch, after a commit. The `doubtful` jobs may have run during an outage, so their
 * differences from the old baseline are ignored, except that the faults of the `fixed` items are removed.
 */
export function nextBaseline(
  baseline: CopyObservation[],
  seen: CopyObservation[],
  doubtful: string[],
  fixed: Goal[],
): CopyObservation[] {
  const expected = expectedParts(baseline);
  const knownIds = faultIds(baseline);
  const next = diff(baseline, seen).flatMap((change): CopyObservation[] => {
    const { before, after, gone } = change;
    if (!after) return [];
    if (!before || !doubtful.includes(after.job.id)) return [after];
    const fixedFaults = fixed.flatMap((goal) => faultsOf(goal, before));
    if (fixedFaults.length === 0 && after.status !== 'passed') return [before];

    const added = newFaults(change, knownIds);
    const hidden = gone.map(({ fault }) => fault).filter((fault) => !fixedFaults.includes(fault));
    const faults = [...after.faults.filter((fault) => !added.includes(fault)), ...hidden];
    const hiddenParts = goneParts(expected(after.job.id), after.page?.allParts ?? []);
    return [{ ...after, faults, page: after.page && { ...after.page, parts: [...after.page.parts, ...hiddenParts] } }];
  });
  return mergeObservations(baseline, next);
}

/** The faults a patch added. One that a crash may have hidden before counts only if serious and new to all jobs. */
function newFaults({ before, after, shown }: CopyDiff, knownIds: Set<string>): CopyFault[] {
  const isKnown = ({ id }: CopyFault): boolean => knownIds.has(id) || after?.dismissed.includes(id) === true;
  const isSerious = (fault: CopyFault): boolean => isError(fault) || fault.check === 'outline';
  return shown
    .filter(
      ({ change, fault }) =>
        !before || change === 'added' || (change === 'revealed' && isSerious(fault) && !isKnown(fault)),
    )
    .map(({ fault }) => fault);
}

/** Warnings for flow steps or screenshots that failed before and now fail differently. App data may be the cause. */
function changedFaults(goal: Goal, { after, shown }: CopyDiff): Problem[] {
  const own = after ? faultsOf(goal, after) : [];
  return shown
    .filter(({ change, fault }) => change === 'changed' && !own.includes(fault))
    .map(({ fault }) => ({ key: fault.id, text: `now fails in another way: ${fault.message}`, effect: 'flag' }));
}

function judgeNewFault(
  goal: Goal,
  fault: CopyFault,
  before: CopyObservation | undefined,
  after: CopyObservation,
): Problem {
  const isOwn = goal.routes.includes(after.name);
  const isExpectedLook = fault.check === 'visual' && (isOwn || goal.kind !== 'finding');
  const isProgress = fault.check === 'flow' && !isOwn && failsAtLaterStep(before, after);
  return {
    key: fault.id,
    text: `now shows: ${fault.message}`,
    effect: isExpectedLook || isProgress ? 'flag' : 'confirm',
  };
}

function whySkipped(before: CopyObservation | undefined, { result }: CopyObservation): Problem {
  // The skip is progress if the flow now gets past the step that failed, and its later steps are not recorded yet.
  const isProgress = result.reason === 'not-recorded' && before?.status === 'failed';
  return {
    key: 'skipped',
    text: `can no longer be checked: ${result.errors[0]}`,
    effect: isProgress ? 'flag' : 'confirm',
  };
}

function failsAtLaterStep(before: CopyObservation | undefined, after: CopyObservation): boolean {
  const failedStep = (job?: CopyObservation): number =>
    job?.result.steps?.findIndex(({ status }) => status === 'failed') ?? -1;
  return failedStep(before) !== -1 && failedStep(after) > failedStep(before);
}

function faultIds(seen: CopyObservation[]): Set<string> {
  return new Set(seen.flatMap(({ faults }) => faults.map(({ id }) => id)));
}
