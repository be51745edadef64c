import type { SessionStore } from '../browser/auth/session-store.ts';
import type { Config } from '../config/resolve.ts';
import type { Driver } from '../drivers/driver.ts';
import type { Recovery } from '../recovery/recovery.ts';
import type { NewEvent } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import type { Sweep } from '../results/sweep.ts';
import type { RunControl } from '../run/run-control.ts';

export type RetrySettings = Pick<
  Config,
  | 'retries'
  | 'maxAuthRetries'
  | 'maxConsecutiveCrashes'
  | 'delayAfterCrash'
  | 'delayAuthRetry'
  | 'delayBetweenRoutes'
  | 'budget'
>;
export type SchedulerSettings = RetrySettings &
  Pick<Config, 'appUrl' | 'configDir' | 'driver' | 'strategy' | 'workers'>;

export interface SchedulerOptions {
  /** Ends the sweep at the first job that does not pass. */
  bail?: boolean;
  /** Uses one worker, whatever the config says, so that the jobs run in their order. */
  oneAtATime?: boolean;
  /**
   * `stop`, `pause` and `until` take effect only after this sweep, unless it has to wait for an outage or a limit. The
   * budget stops only the jobs that need claude.
   */
  mustFinish?: boolean;
  /** The sweep never runs `resetData`, because its caller does. */
  keepsData?: boolean;
  /** A failed flow is not confirmed by a second replay, because the caller repeats its jobs and counts the failures. */
  trustsFirstReplay?: boolean;
}

/** What the scheduler needs for one sweep. */
export interface SchedulerContext extends SchedulerOptions {
  settings: SchedulerSettings;
  runControl: RunControl;
  /** The sweep's current state. `record` applies each event to it synchronously. */
  sweep: Sweep;
  record(event: NewEvent): void;
  driverFor(job: Job): Driver;
  sessions: SessionStore;
  recovery: Recovery;
  /** When this signal aborts, the running attempts are abandoned. */
  interrupt: AbortSignal;
}

export function workerCount({ strategy, workers }: SchedulerSettings, jobs: number): number {
  return strategy === 'sequential' ? 1 : Math.max(1, Math.min(workers, jobs));
}
