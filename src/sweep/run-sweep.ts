import { existsSync } from 'node:fs';
import type { Config } from '../config/resolve.ts';
import { driverDefinition } from '../drivers/drivers.ts';
import { flowsThatNeedReset } from '../flows/setup.ts';
import { checkoutOf } from '../git/commits.ts';
import { createNotifier } from '../notify/notifier.ts';
import { checkSetup, jobKinds } from '../planning/job-kinds.ts';
import { planJobs } from '../planning/jobs.ts';
import { planRun, type RunPlan, type RunRequest } from '../planning/run-plan.ts';
import { jobsInScope } from '../planning/selection.ts';
import { logReporter } from '../report/event-lines.ts';
import type { EventOf, Reporter, SweepEvent } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import type { RunKind } from '../results/progress.ts';
import type { ReviewPlan } from '../results/review.ts';
import { type ComparisonData, summarize } from '../results/summary.ts';
import type { Summary } from '../results/summary-types.ts';
import { dueJobs, foldEvents, type Listener, type Sweep } from '../results/sweep.ts';
import { openRun, type Run, type RunOptions } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { workerCount } from '../scheduler/context.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { newSweepId, readBaseline, readComparisonData } from '../state/history.ts';
import { Journal, readSweep, replaceJournal } from '../state/journal.ts';
import { isBug, messageOf, SetupError } from '../system/errors.ts';
import { EventRecorder } from './event-recorder.ts';
import { archiveSweep, finishSweep } from './finish.ts';
import { stateFilesReporter } from './state-files.ts';
import { sweepJobs } from './sweep-jobs.ts';
import { type DriverChoices, TestedApp } from './tested-app.ts';

export interface SweepRequest extends RunRequest, DriverChoices {
  bail?: boolean;
  /** The path of another sweep's `summary.json`. */
  baseline?: string;
  listeners?: Listener[];
  /** Reporters passed in through the library API. They are called after the config's reporters. */
  reporters?: readonly Reporter[];
  review?: ReviewSteps;
  /** Replaces the sweep of the user's app, as a comparison and a review do. It has to record a result for each job. */
  runJobs?(jobs: Job[], recorder: EventRecorder): Promise<RunEnd & Pick<EventOf<'run-ended'>, 'opinion' | 'usage'>>;
}

/** What a review adds to its sweep's journal and summary. */
interface ReviewSteps {
  plan: ReviewPlan;
  /** Adds the review's verdict to the summary. */
  judge(summary: Summary, sweep: Sweep): Summary;
}

export interface SweepResult {
  sweep: Sweep;
  summary: Summary;
}

/** The result of the checks before a sweep: the parsed `--baseline` file, and warnings for the user. */
interface CheckedSetup {
  baseline?: Sweep['baseline'];
  warnings: string[];
}

/** Takes the lock, and runs a single sweep. Rejects with a `SetupError` if the sweep cannot start. */
export async function runSweep(
  config: Config,
  options: SweepRequest & RunOptions,
  kind: RunKind = 'sweep',
): Promise<SweepResult> {
  // Checked first, so that a config which cannot be used creates no state folder.
  const setup = await checkSweepSetup(config, options);
  await using run = await openRun(config, kind, options);
  return await sweepInRun(run, options, setup);
}

/** Starts or resumes the sweep of the user's app, and writes its journal and reports. */
export async function sweepInRun(run: Run, request: SweepRequest, setup?: CheckedSetup): Promise<SweepResult> {
  const { config, state, lockLost } = run;
  const { baseline, warnings } = setup ?? (await checkSweepSetup(config, request));
  const warn = (text: string): void => void warnings.push(text);
  const previous = readSweep(state.journal, warn);
  const plan = await planRun(config, request, previous);
  const { sweep, stored, comparisonData } = openSweep(run, plan, previous, warn);
  run.control.addEarlierCost(sweep.usage);

  using journal = new Journal(state.journal);
  const recorder = new EventRecorder(sweep, { journal, redact: run.redactor.redact, lockLost });
  const { record } = recorder;
  const summary = (): Summary => {
    const plain = summarize(sweep, comparisonData);
    return request.review?.judge(plain, sweep) ?? plain;
  };
  recorder.listen(
    logReporter(run.log),
    stateFilesReporter(run, summary),
    createNotifier(run, { summary, record }),
    ...(request.listeners ?? []),
    ...[...config.reporters, ...(request.reporters ?? [])].map(isolated),
  );

  for (const event of stored) recorder.announce(event);
  if (plan.continues) plan.opening.forEach(record);
  record({
    type: 'run-started',
    resumed: plan.continues !== undefined,
    workers: workerCount(config, plan.due.length),
    filter: plan.filter,
    baseline,
    checkout: await checkoutOf(config.projectDir),
    review: request.review?.plan,
  });
  for (const text of warnings) record({ type: 'note', level: 'warning', text });

  const end = await sweepDueJobs(run, recorder, request).catch((error) => run.endAfter(error));
  record({ type: 'run-ended', ...end, checkout: await checkoutOf(config.projectDir) });
  const final = summary();
  if (!lockLost.aborted && existsSync(state.journal))
    await finishSweep(state, sweep, final, (text) => record({ type: 'note', level: 'warning', text }));
  await Promise.all([run.closeOutboxes(), recorder.drain()]);
  return { sweep, summary: final };
}

/** Rejects with a `SetupError` for anything that would stop the requested jobs. */
export async function checkSweepSetup(config: Config, request: SweepRequest): Promise<CheckedSetup> {
  const baseline = request.baseline ? readBaseline(request.baseline) : undefined;
  const leftOut = await checkSetup(
    jobKinds(config, request.policies),
    jobsInScope(planJobs(config, request), request, config),
  );
  return {
    baseline,
    warnings: [
      ...config.warnings,
      ...driverDefinition(config).warnings(config),
      ...leftOut,
      ...flowsThatNeedReset(config),
    ],
  };
}

/** Resumes or creates the sweep, archiving the results it replaces. `stored` are a new journal's first events. */
function openSweep(
  run: Run,
  { continues, opening, filter }: RunPlan,
  previous: Sweep | undefined,
  warn: (text: string) => void,
): { sweep: Sweep; stored: SweepEvent[]; comparisonData: ComparisonData } {
  const { config, state } = run;
  try {
    const isNewRevision = opening.some(({ type }) => type === 'selected') || (!filter && continues?.selection);
    if (previous && (!continues || isNewRevision)) archiveSweep(previous, config);
    const comparisonData = readComparisonData(config, warn);
    const at = Date.now();
    const id = continues?.id ?? newSweepId(at);
    run.updateProgress({ sweep: id, activity: undefined });
    if (continues) return { sweep: continues, stored: [], comparisonData };

    const stored = opening.map((event): SweepEvent => ({ ...event, sweep: id, at }));
    replaceJournal(state.journal, stored);
    clearArtifacts(state);
    return { sweep: foldEvents(stored) as Sweep, stored, comparisonData };
  } catch (error) {
    if (error instanceof SetupError || isBug(error)) throw error;
    throw new SetupError(`The state folder ${state.dir} cannot be written (${messageOf(error)}). Is the disk full?`);
  }
}

/** Runs the sweep's remaining jobs. Closes the browsers, and any dev server that the runner started, at the end. */
async function sweepDueJobs(run: Run, recorder: EventRecorder, request: SweepRequest): Promise<RunEnd> {
  const { bail, runJobs } = request;
  if (runJobs) return runJobs(dueJobs(recorder.sweep), recorder);
  const note = (text: string): void => recorder.record({ type: 'note', level: 'info', text });
  await using app = TestedApp.ofUser(run, request, note);
  const { end } = await sweepJobs(run, dueJobs(recorder.sweep), app, { recorder, bail });
  return end;
}

/** A user's reporter gets only a copy of each event, so that it cannot change the results. */
function isolated(reporter: Reporter): Listener {
  return (event) => reporter(structuredClone(event));
}
