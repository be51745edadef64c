import type { Config } from '../config/resolve.ts';
import type { Driver, DriverContext } from '../drivers/driver.ts';
import type { Job } from '../results/job.ts';
import type { SubjectKind } from '../results/subject.ts';
import { criterionJobs } from './criterion-jobs.ts';
import { flowJobs } from './flow-jobs.ts';
import { routeJobs } from './route-jobs.ts';

/** Something to test, before it is given a role and a target. */
export interface PlannedSubject {
  /** Unique within its section. */
  name: string;
  section: string;
  hasSideEffects?: boolean;
  lock?: string;
}

/** One kind of job. To add one, write a file like `route-jobs.ts`, and list it below. */
export interface JobKind {
  name: SubjectKind;
  /** The config as it applies to this kind, where that differs. The other methods get this one. */
  configOf?(config: Config): Config;
  /** `named` are the flows that the run asks for by name. */
  subjectsOf(config: Config, named: string[]): PlannedSubject[];
  /** Rejects with a `SetupError` for what would stop these jobs. Gives a warning for what will be left out. */
  checkSetup(config: Config, jobs: Job[]): Promise<string[]>;
  openDriver(context: DriverContext): Driver;
}

/** In the order in which they are swept. */
export const JOB_KINDS: JobKind[] = [criterionJobs, routeJobs, flowJobs];

export function kindOf({ subject }: Job): JobKind {
  return JOB_KINDS.find(({ name }) => name === subject.kind) ?? routeJobs;
}

export function configOf(kind: JobKind, config: Config): Config {
  return kind.configOf?.(config) ?? config;
}

/** Checks the set-up of each kind that is among the jobs, and gives their warnings. */
export async function checkSetup(config: Config, jobs: Job[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const [kind, own] of Map.groupBy(jobs, kindOf))
    warnings.push(...(await kind.checkSetup(configOf(kind, config), own)));
  return [...new Set(warnings)];
}
