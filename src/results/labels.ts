// The report's page uses these too, so they import no library.

import { plural } from '../system/text.ts';
import type { Target } from './job.ts';
import type { Summary } from './summary-types.ts';

/** Such as `edge, iPhone 15`. Empty for the default target. */
export function targetName({ browser, device }: Target): string {
  return [browser, device].filter(Boolean).join(', ');
}

/** Whether a job's `route` is the name of a flow. */
export function isFlow(name: string): boolean {
  return !name.startsWith('/');
}

/** Counts are of jobs. While each route has just one, they are called routes. */
export function jobNoun({ total, routes }: { total: number; routes: number }): string {
  return total === routes ? 'route' : 'job';
}

export function describePartial({ partial, jobs, totalRoutes }: Summary): string {
  const all = plural(jobs.total, jobNoun({ total: jobs.total, routes: totalRoutes }));
  return `This was a partial run (${partial?.filter}), of ${partial?.jobs} out of ${all}. The others keep the results that they had.`;
}
