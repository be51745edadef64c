// The report's page uses this too, so it imports no library.

import type { FlowFacts } from '../results/flow.ts';
import { allResults } from '../results/lookup.ts';
import type { JobFinding, RouteResult, RunResult, Summary } from '../results/summary-types.ts';

/** In the gallery's order. */
const STANDINGS = ['failed', 'warning', 'skipped', 'passed'] as const;
export type Standing = (typeof STANDINGS)[number];

/** The result of one job. Where a route or flow has only that job, it is the result of the whole. */
export type ShownRun = (RouteResult & FlowFacts) | RunResult;

/** One finished job. */
export interface GalleryEntry {
  route: string;
  run: ShownRun;
  standing: Standing;
  /** The path of its thumbnail, if it has one. */
  thumbnail?: string;
}

/** Every finished job, the most urgent first. */
export function galleryOf(summary: Summary): GalleryEntry[] {
  // A route with a pending job may have no result yet, though its other jobs have finished.
  const entries = Object.entries({ ...allResults(summary), ...summary.unfinished }).flatMap(([route, result]) => {
    const runs: ShownRun[] = result.runs ?? [result as RouteResult];
    return runs.map((run) => ({
      route,
      run,
      standing: standingOf(run),
      thumbnail: run.attachments?.find(({ name }) => name === 'thumbnail')?.path,
    }));
  });
  return STANDINGS.flatMap((standing) => entries.filter((entry) => entry.standing === standing));
}

export function isOpenWarning({ severity, change }: JobFinding): boolean {
  return severity === 'warning' && (change === 'new' || change === 'still');
}

function standingOf({ status, findings }: ShownRun): Standing {
  return status === 'passed' && findings?.some(isOpenWarning) ? 'warning' : status;
}
