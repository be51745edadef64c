import type { Config } from '../config/resolve.ts';
import type { Driver, DriverContext } from '../drivers/driver.ts';
import type { Job } from '../results/job.ts';
import { routeJobs } from './route-jobs.ts';

/** Something to test, before it is given a role and a target. */
export interface Subject {
  /** Unique within its section. */
  name: string;
  section: string;
  hasSideEffects?: boolean;
}

/** One kind of job. To add one, write a file like `route-jobs.ts`, and list it below. */
export interface JobKind {
  /** Stored as each job's `kind`. Routes have none. */
  name?: string;
  subjectsOf(config: Config): Subject[];
  /** Rejects with a `SetupError` for what would stop every job of this kind. */
  checkSetup(config: Config): Promise<void>;
  openDriver(context: DriverContext): Driver;
}

/** In the order in which they are swept. */
export const JOB_KINDS: JobKind[] = [routeJobs];

export function kindOf({ kind }: Pick<Job, 'kind'>): JobKind {
  return JOB_KINDS.find(({ name }) => name === kind) ?? routeJobs;
}
