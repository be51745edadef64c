import type { Job } from '../results/job.ts';
import { type Listener, type Sweep, sweepOfJobs } from '../results/sweep.ts';
import { LOCK_LOST, type Run } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import type { RetrySettings, SchedulerOptions } from '../scheduler/context.ts';
import { executeJobs } from '../scheduler/execute-jobs.ts';
import { newSweepId } from '../state/history.ts';
import { EventRecorder } from './event-recorder.ts';
import type { TestedApp } from './tested-app.ts';

export interface SweepJobsOptions extends SchedulerOptions {
  /** The recorder of a sweep that has a journal. If it is missing, results are only kept in memory. */
  recorder?: EventRecorder;
  /** Replaces some of the config's settings for retries and waits. */
  retrySettings?: Partial<RetrySettings>;
  listener?: Listener;
  /** Aborting this signal abandons the sweep, but does not end the run. */
  signal?: AbortSignal;
}

/** Runs the jobs on the app, with workers, retries and recovery. Every command that tests pages goes through here. */
export async function sweepJobs(
  run: Run,
  jobs: Job[],
  app: TestedApp,
  { recorder = recorderInMemory(run, jobs, app), retrySettings, listener, signal, ...options }: SweepJobsOptions = {},
): Promise<{ sweep: Sweep; end: RunEnd }> {
  const { sweep, record, broken } = recorder;
  const { config, sessions } = app.context;
  if (listener) recorder.listen(listener);
  const end = await executeJobs(jobs, {
    ...options,
    settings: { ...config, ...retrySettings },
    sweep,
    record,
    sessions,
    runControl: run.control,
    driverFor: app.driverFor,
    recovery: app.recovery,
    interrupt: AbortSignal.any([run.signal, broken, ...(signal ? [signal] : [])]),
  });
  if (run.lockLost.aborted) return { sweep, end: { ending: 'halted', detail: LOCK_LOST } };
  return { sweep, end: broken.aborted ? { ending: 'halted', detail: broken.reason } : end };
}

/** A recorder for a sweep with no journal. It has no reporter either, so `run` prints its pauses and waits. */
export function recorderInMemory(run: Run, jobs: Job[], { context }: Pick<TestedApp, 'context'>): EventRecorder {
  const { appUrl, appName, driver } = context.config;
  const at = Date.now();
  const sweep = sweepOfJobs({ sweep: newSweepId(at), at, appUrl, appName, driver }, jobs);
  const recorder = new EventRecorder(sweep, { redact: context.redact, lockLost: run.lockLost });
  recorder.listen((event) => {
    if (event.type === 'paused' || event.type === 'waiting' || event.type === 'continued') run.announceDelay(event);
  });
  return recorder;
}
