import type { PastResult } from './events.ts';
import { median, placeName } from './statistics.ts';
import type { Changes, RouteResult } from './summary-types.ts';

/** A route's earlier results, newest first. */
export type Past = (route: string) => PastResult[];

// Broken and then mended is two flips, and no more than an ordinary week.
const FLAKY_FLIPS = 3;
const FLAKY_WINDOW = 10;
const MUCH_SLOWER = { times: 2, byMs: 1000 };

/** The newest result that says anything about the page: a skip does not. */
export function lastVerdict(past: PastResult[]): PastResult | undefined {
  return past.find(({ status }) => status !== 'skipped');
}

export function changesOf(routes: Iterable<string>, results: Map<string, RouteResult>, pastOf: Past): Changes {
  const changes: Changes = {
    ...{ newlyFailing: [], stillFailing: [], fixed: [], notChecked: [] },
    ...{ newlySkipped: [], flaky: [], slower: [] },
  };
  for (const route of routes) {
    const result = results.get(route);
    if (!result || result.status === 'skipped') changes.notChecked.push(route);
    if (!result) continue;

    const past = pastOf(route);
    const before = lastVerdict(past);
    const wasFailing = before?.status === 'failed';
    if (result.status === 'failed')
      changes[wasFailing && !hasSpread(before, result) ? 'stillFailing' : 'newlyFailing'].push(route);
    if (result.status === 'passed' && wasFailing) changes.fixed.push(route);
    if (result.status === 'skipped' && past[0]?.status !== 'skipped') changes.newlySkipped.push(route);
    if (result.flaky || flips([result, ...past]) >= FLAKY_FLIPS) changes.flaky.push(route);

    const { durationMs } = result;
    const usualMs = result.status === 'passed' ? usualDuration(past) : undefined;
    if (usualMs !== undefined && durationMs >= Math.max(usualMs * MUCH_SLOWER.times, usualMs + MUCH_SLOWER.byMs)) {
      changes.slower.push({ route, durationMs, usualMs });
    }
  }
  return changes;
}

/** Whether it now fails for a role, or on a device, where it passed. */
function hasSpread(before: PastResult, now: PastResult): boolean {
  const seats = ({ runs = [] }: PastResult, status: string): Set<string> =>
    new Set(runs.filter((run) => run.status === status).map((run) => `${run.section} ${placeName(run)}`));
  return !seats(before, 'passed').isDisjointFrom(seats(now, 'failed'));
}

function flips(results: PastResult[]): number {
  const verdicts = results.filter(({ status }) => status !== 'skipped').slice(0, FLAKY_WINDOW);
  return verdicts.filter(({ status }, index) => index > 0 && status !== verdicts[index - 1]?.status).length;
}

// A failing step waits out its timeout, so only passes say how long a route takes.
function usualDuration(past: PastResult[]): number | undefined {
  const times = past.flatMap(({ status, durationMs }) => (status === 'passed' ? (durationMs ?? []) : []));
  return times.length > 0 ? Math.round(median(times.slice(0, 5))) : undefined;
}
