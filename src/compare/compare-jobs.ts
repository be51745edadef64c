import { isError } from '../results/failure.ts';
import type { Job } from '../results/job.ts';
import { hasSteps } from '../results/subject.ts';
import type { Run } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { newTask, resultOf } from '../scheduler/task.ts';
import { newToken } from '../state/artifacts.ts';
import type { EventRecorder } from '../sweep/event-recorder.ts';
import { SetupError } from '../system/errors.ts';
import { Causes } from './causes.ts';
import { mayOpen } from './choosing/further-probes.ts';
import { ProbeChooser } from './choosing/probe-chooser.ts';
import type { Comparison, ComparisonHooks } from './comparison.ts';
import { compareFlow } from './flows/compare-flow.ts';
import { RealPresses } from './flows/real-presses.ts';
import { placeOf } from './flows/routes-to-open.ts';
import { verdictOfTrials } from './job-result.ts';
import { BaseContent } from './judge/base-content.ts';
import { ComparisonEnded, Looker } from './looking/looker.ts';
import { introOf, type Probe } from './probe.ts';
import type { Trial } from './trial.ts';
import { compareInTurns, type TurnPlan } from './turns.ts';
import type { Versions } from './version.ts';

export interface CompareOptions extends ComparisonHooks {
  /** Gets each job's result, and the incidents on either version. */
  recorder: EventRecorder;
  /** Ends the comparison at the first error. */
  bail?: boolean;
  /** `stop`, `pause` and `until` take effect only afterwards, unless an outage has to be waited out. */
  mustFinish?: boolean;
  /** Most of the pages may differ, which is otherwise taken as a sign that the versions hold different data. */
  expectsDifferences?: boolean;
}

/** How many routes are compared in one set of turns. A kill loses one batch, and each batch costs two resets or more. */
const BATCH = { withReset: 20, without: 10, withBail: 4 };
/** Fewer pages than this cannot show that the two versions hold different data. */
const FEWEST_PAGES_FOR_DATA = 4;

/**
 * Does the same to both versions for each job, and records where they differ. Rejects with a `SetupError` if a reset
 * fails, or if the versions hold different data.
 */
export async function compareJobs(run: Run, jobs: Job[], versions: Versions, options: CompareOptions): Promise<RunEnd> {
  const { recorder, mustFinish, alsoProbe, onTrials } = options;
  await using base = new Looker(run, versions.base, recorder, mustFinish);
  await using head = new Looker(run, versions.head, recorder, mustFinish);
  const routes = jobs.filter(({ subject }) => !hasSteps(subject));
  const comparison: Comparison = {
    versions,
    lookers: { base, head },
    known: new BaseContent(),
    causes: new Causes(),
    chooser: new ProbeChooser(versions, routes),
    atSeed: new Map(),
    alsoProbe,
    onTrials,
  };
  let end: RunEnd | undefined;
  try {
    end = await compareBatches(jobs, comparison, options);
    return end;
  } finally {
    const mayBeDown = !end || end.ending === 'halted';
    if (comparison.hasWritten && !run.signal.aborted)
      for (const { recovery, reset } of [versions.base, versions.head])
        if (!mayBeDown || (await recovery.probeApp(run.signal)).up) await reset?.();
  }
}

async function compareBatches(
  jobs: Job[],
  comparison: Comparison,
  { recorder, bail, expectsDifferences }: CompareOptions,
): Promise<RunEnd> {
  const { versions, causes } = comparison;
  const { record } = recorder;
  const presses = new RealPresses();
  const routes = jobs.filter(({ subject }) => !hasSteps(subject));
  const size = BATCH[versions.head.reset ? 'withReset' : bail ? 'withBail' : 'without'];
  const ofRoutes = Array.from({ length: Math.ceil(routes.length / size) }, (_, index) =>
    routes.slice(index * size, (index + 1) * size),
  );
  const batches = [...ofRoutes, ...jobs.filter(({ subject }) => hasSteps(subject)).map((flow) => [flow])];
  try {
    for (const batch of batches) {
      const started = batch.map((job) => ({
        job,
        names: { job: job.id, route: job.subject.name, attempt: newToken() },
      }));
      const startedAt = performance.now();
      for (const { names } of started) record({ type: 'attempt-started', ...names, worker: 1 });
      const trials = ofRoutes.includes(batch) ? await compareRoutes(batch, comparison) : [];
      if (batch === ofRoutes[0] && recorder.sweep.results.size === 0 && !expectsDifferences)
        requireSameData(trials, causes);

      const sharedMs = (performance.now() - startedAt) / batch.length;
      let failed: Job | undefined;
      for (const { job, names } of started) {
        const ownStart = performance.now();
        const own = trials.filter(({ probe }) => probe.job === job);
        if (!hasSteps(job.subject)) {
          own.push(...(await presses.compare(own, comparison)));
          comparison.onTrials?.(own, causes);
        }
        const { verdict, attachments } = hasSteps(job.subject)
          ? await compareFlow(job, names.attempt, comparison)
          : verdictOfTrials(own, causes, names.attempt, versions.head.context);
        const durationMs = Math.round(sharedMs + performance.now() - ownStart);
        const result = resultOf(
          { ...newTask(job), attempts: 1, latest: { token: names.attempt, durationMs, attachments, beside: [] } },
          verdict,
        );
        record({ type: 'attempt-ended', ...names, outcome: verdict.kind });
        record({ type: 'job-finished', ...names, result });
        if (bail && result.status === 'failed') failed ??= job;
      }
      if (failed && batch !== batches.at(-1))
        return { ending: 'bailed', detail: `--bail: ${failed.subject.name} differs.` };
    }
  } catch (error) {
    if (error instanceof ComparisonEnded) return error.end;
    throw error;
  }
  return recorder.broken.aborted ? { ending: 'halted', detail: recorder.broken.reason } : { ending: 'finished' };
}

async function compareRoutes(jobs: Job[], comparison: Comparison): Promise<Trial[]> {
  const { versions, lookers, chooser } = comparison;
  const probes = jobs.flatMap((job) => chooser.ofJob(job) ?? []);
  const ownPages = new Set(probes.filter(({ action }) => !action));
  const isUsed = (probe: Probe): boolean => ownPages.has(probe) || Boolean(probe.isReached && !probe.action);
  const plan: TurnPlan = {
    beginTurn: async (side) => versions[side].reset?.(),
    look(side, looks, options) {
      comparison.hasWritten ||= looks.some(({ probe }) => probe.mayWrite);
      return lookers[side].look(looks, options);
    },
    leadsOn: (probe) => isUsed(probe) || mayOpen(probe),
    afterBoth: (probe, seen) => [
      ...chooser.ofDifferences(probe, seen, comparison.known),
      ...chooser.ofAction(probe, seen, comparison.known),
      ...(isUsed(probe) ? chooser.ofPage(probe, seen, comparison.known) : []),
      ...((ownPages.has(probe) && comparison.alsoProbe?.(probe.job)) || []),
    ],
  };
  const trials = await compareInTurns(probes, plan, comparison);
  if (versions.head.reset)
    for (const { probe, suspects, verdict, ruledOut } of trials)
      if (ownPages.has(probe)) comparison.atSeed.set(placeOf(probe), { suspects, verdict, ruledOut });
  return trials;
}

/** Throws if most pages differ in their data, each in its own way. One fault that shows on every page has one cause. */
function requireSameData(trials: Trial[], causes: Causes): void {
  const pages = [...Map.groupBy(trials, ({ probe }) => probe.job).values()].flatMap((all) => all.slice(0, 1));
  const differing = pages.flatMap((trial) => {
    const ofData = causes
      .differencesIn(trial)
      .filter((one) => isError(one) && !one.isInLayout && /^(rows|value)$/.test(one.topic));
    return ofData.slice(0, 1).map((difference) => ({ trial, difference }));
  });
  const [first] = differing;
  const causeCount = new Set(differing.map(({ difference }) => difference.key)).size;
  if (!first || causeCount < FEWEST_PAGES_FOR_DATA || causeCount <= pages.length / 2) return;
  throw new SetupError(
    `The two versions do not hold the same data: ${differing.length} of the first ${pages.length} pages differ before any action. ` +
      `${introOf(first.trial.probe)} ${first.difference.message}. Start both from the same seed, or set resetData.`,
  );
}
