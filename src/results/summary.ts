import { FORMAT_VERSION, type JobResult, type SkipReason, type Status } from './events.ts';
import type { Sweep } from './sweep.ts';

export interface RouteResult {
  status: Status;
  passCount: number;
  failCount: number;
  reason?: SkipReason;
  errors?: string[];
}

/** `summary.json`. */
export interface Summary {
  version: number;
  totalRoutes: number;
  routesTested: number;
  testsPassed: number;
  testsFailed: number;
  routesSkipped: number;
  results: Record<string, RouteResult>;
}

export function summarize(sweep: Sweep): Summary {
  const byRoute = Map.groupBy(sweep.jobs.values(), (job) => job.route);
  const results = [...byRoute].flatMap(([route, jobs]) => {
    const runs = jobs.flatMap((job) => sweep.results.get(job.id) ?? []);
    return runs.length > 0 ? [[route, routeResult(runs)] as const] : [];
  });
  return {
    version: FORMAT_VERSION,
    totalRoutes: byRoute.size,
    routesTested: results.length,
    testsPassed: results.reduce((sum, [, result]) => sum + result.passCount, 0),
    testsFailed: results.reduce((sum, [, result]) => sum + result.failCount, 0),
    routesSkipped: results.filter(([, result]) => result.status === 'skipped').length,
    results: Object.fromEntries(results),
  };
}

function routeResult(runs: JobResult[]): RouteResult {
  const worst = runs.find((run) => run.status === 'failed') ?? runs.find((run) => run.status === 'skipped');
  return {
    status: worst?.status ?? 'passed',
    passCount: runs.reduce((sum, run) => sum + run.passCount, 0),
    failCount: runs.reduce((sum, run) => sum + run.failCount, 0),
    reason: worst?.reason,
    errors: worst && runs.flatMap((run) => run.errors),
  };
}
