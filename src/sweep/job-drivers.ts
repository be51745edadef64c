import type { Driver, DriverContext } from '../drivers/driver.ts';
import { configOf, type JobKind, kindOf } from '../planning/job-kinds.ts';
import type { Job } from '../results/job.ts';

export type OpenDriver = (kind: JobKind, context: DriverContext) => Driver;

/** One driver for each kind of job, opened when the first job needs it. */
export function jobDrivers(
  context: DriverContext,
  open: OpenDriver = (kind, own) => kind.openDriver(own),
): AsyncDisposable & { driverFor(job: Job): Driver } {
  const stack = new AsyncDisposableStack();
  const drivers = new Map<JobKind, Driver>();
  return {
    driverFor: (job) =>
      drivers.getOrInsertComputed(kindOf(job), (kind) =>
        stack.use(open(kind, { ...context, config: configOf(kind, context.config) })),
      ),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}
