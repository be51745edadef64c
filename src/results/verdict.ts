import type { Summary } from './summary-types.ts';
import type { Sweep } from './sweep.ts';

export type FailOn = 'any' | 'new';

/** The routes that turn the exit code to 1. A narrowed run answers only for its own. */
export function blockingRoutes({ selection, results, jobs }: Sweep, summary: Summary, failOn: FailOn): string[] {
  const { newlyFailing, newlySkipped } = summary.changes;
  const fresh = new Set([...newlyFailing, ...newlySkipped]);
  const troubled = [...results].filter(([id, { status }]) => status !== 'passed' && (selection?.jobs.has(id) ?? true));
  const routes = new Set(troubled.flatMap(([id]) => jobs.get(id)?.route ?? []));
  return [...routes].filter((route) => !summary.results[route]?.known && (failOn === 'any' || fresh.has(route)));
}
