import type { SessionStore } from '../browser/auth/session-store.ts';
import type { Config } from '../config/resolve.ts';
import type { Driver } from '../drivers/driver.ts';
import type { Recovery } from '../recovery/recovery.ts';
import type { NewEvent } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import type { Sweep } from '../results/sweep.ts';
import type { StateFolder } from '../state/folder.ts';

/** What the scheduler is given for one run. */
export interface RunContext {
  config: Config;
  /** `record` brings it up to date before it returns. */
  sweep: Sweep;
  record(event: NewEvent): void;
  driverFor(job: Job): Driver;
  sessions: SessionStore;
  recovery: Recovery;
  bail?: boolean;
  /** The folder whose requests to stop or pause it follows, if that is not the state folder. */
  requests?: StateFolder;
  /** Abandons the attempts in flight. */
  interrupt: AbortSignal;
}

export function workerCount({ strategy, workers }: Config, jobs: number): number {
  return strategy === 'sequential' ? 1 : Math.max(1, Math.min(workers, jobs));
}
