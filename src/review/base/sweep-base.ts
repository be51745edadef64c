// The last part of a review with a base: runs the criteria on the base, and every job that did not pass on the change.
import type { Version } from '../../compare/version.ts';
import { flowNameOf } from '../../config/flow-files.ts';
import { withDirectDriver } from '../../config/resolve.ts';
import { teamPolicy } from '../../flows/policy.ts';
import { isError } from '../../results/failure.ts';
import type { Job, JobResult } from '../../results/job.ts';
import { pastResultsSchema } from '../../results/past-result.ts';
import { summarize } from '../../results/summary.ts';
import { toSummaryJson } from '../../results/summary-json.ts';
import { dueJobs, type Sweep } from '../../results/sweep.ts';
import type { Run } from '../../run/run.ts';
import type { RunEnd } from '../../run/run-control.ts';
import type { EventRecorder } from '../../sweep/event-recorder.ts';
import { sweepJobs } from '../../sweep/sweep-jobs.ts';
import { type DriverChoices, TestedApp } from '../../sweep/tested-app.ts';
import type { ReviewContext } from '../open-review.ts';

/** A version as a sweep tests it: with the config's own page checks and extension, which a comparison replaces. */
export function appOf({ config }: ReviewContext, { context, recovery }: Version, choices: DriverChoices): TestedApp {
  return new TestedApp({ ...context, config: withDirectDriver(config, context.config.appUrl) }, recovery, choices);
}

/** With `isBaseline`, the base's results decide which errors are new. Otherwise only the criteria run there. */
export async function sweepBase(
  context: ReviewContext,
  base: Version,
  { sweep, record }: EventRecorder,
  { isBaseline }: { isBaseline: boolean },
): Promise<RunEnd> {
  const { run, config, policy, change } = context;
  const isDue = (job: Job): boolean =>
    job.subject.kind === 'criterion' ||
    (isBaseline && needsBaseline(sweep.results.get(job.id)) && !isOfChange(job, context));
  const jobs = [...sweep.jobs.values()].filter(isDue);
  const replayOnly = { mode: 'replay', useClaude: false } as const;
  const policies = { flows: teamPolicy(config, replayOnly), criteria: { ...policy, ...replayOnly } };
  await using app = appOf(context, base, { policies });

  if (jobs.length > 0) {
    run.begin(`Trying the criteria, and what has not passed, on ${change.facts.base}.`);
    await base.reset?.();
  }
  // A flow that cannot be repeated fails on the change merely because claude ran it there while recording it.
  // A failed suspicion therefore has to pass twice on the base.
  const suspicions = new Set(sweep.review?.suspicions?.map(({ route }) => route));
  const suspects = jobs.filter(
    ({ id, subject }) => suspicions.has(subject.name) && sweep.results.get(id)?.status === 'failed',
  );
  const extra = await sweepJobs(run, suspects, app, { keepsData: true });
  const main = endsReview(extra, run) ? extra : await sweepJobs(run, jobs, app);
  if (endsReview(main, run)) return { ...main.end, detail: main.end.detail && `On the base: ${main.end.detail}` };

  const { results, flows } = toSummaryJson(summarize(main.sweep));
  record({
    type: 'base-swept',
    baseline: isBaseline ? pastResultsSchema.parse({ ...results, ...flows }) : undefined,
    pending: dueJobs(main.sweep).map(({ subject }) => subject.name),
    held: criteriaHeldIn(jobs, [extra.sweep, main.sweep]),
  });
  return { ending: 'finished' };
}

/** A role that cannot sign in on the base may be new. Its jobs then have no baseline, and the review goes on. */
function endsReview({ end, sweep }: { end: RunEnd; sweep: Sweep }, { control }: Run): boolean {
  return end.ending !== 'finished' && (control.signal.aborted || sweep.parked.size === 0);
}

function needsBaseline(result: JobResult | undefined): boolean {
  const errors = result?.failures?.filter(isError) ?? [];
  return result?.status === 'skipped' || errors.some(({ check }) => check !== 'compare');
}

/**
 * Whether the change adds this route to the config, or adds or edits this flow. The base never had that test, so a
 * failure there, such as a 404 on both versions, must not make the change's failure an old one.
 */
function isOfChange({ subject: { kind, name } }: Job, { change, repository }: ReviewContext): boolean {
  const own = change.files.filter(({ path }) => repository.isRunnersOwn(path));
  if (kind !== 'route') return own.some(({ path, status }) => status !== 'renamed' && flowNameOf(path) === name);
  const lines = own.flatMap(({ patch = '' }) => patch.split('\n'));
  const quoted = new RegExp(`['"\`]${RegExp.escape(name)}['"\`]`);
  const isIn = (mark: string): boolean => lines.some((line) => line.startsWith(mark) && quoted.test(line));
  return isIn('+') && !isIn('-');
}

/**
 * For each criterion, whether its steps passed every time, in every browser and on every device. One is left out if no
 * replay failed and one was skipped, since that shows neither.
 */
export function criteriaHeldIn(jobs: Job[], sweeps: Pick<Sweep, 'jobs' | 'results'>[]): Record<string, boolean> {
  const held: Record<string, boolean> = {};
  const criteria = jobs.filter(({ subject }) => subject.kind === 'criterion');
  for (const [name, own] of Map.groupBy(criteria, ({ subject }) => subject.name)) {
    const replays = own.flatMap(({ id }) =>
      sweeps.filter((sweep) => sweep.jobs.has(id)).map(({ results }) => results.get(id)?.steps ?? []),
    );
    if (replays.flat().some(({ status, isCleanUp }) => status === 'failed' && !isCleanUp)) held[name] = false;
    else if (replays.every((steps) => steps.length > 0)) held[name] = true;
  }
  return held;
}
