import { isError } from './failure.ts';
import type { Target } from './job.ts';
import type { PastResult } from './past-result.ts';
import type { RouteState } from './route-result.ts';
import { median } from './statistics.ts';
import type { Changes } from './summary-types.ts';

/** Changes between passed and failed. Two are just a fault and its fix, so flakiness takes three. */
const FLAKY_FLIPS = 3;
const FLAKY_WINDOW = 10;
const MUCH_SLOWER = { times: 2, byMs: 1000 };

/** Sums the comparison up by route. */
export function changesOf(routes: RouteState[]): Changes {
  const changes: Changes = {
    newlyFailing: [],
    stillFailing: [],
    fixed: [],
    notChecked: [],
    newlySkipped: [],
    flaky: [],
    slower: [],
  };
  for (const { route, result, runs, findings, past } of routes) {
    const hasUnchecked = findings.some(({ change }) => change === 'not-checked');
    if (!result || result.status === 'skipped' || (hasUnchecked && result.status === 'passed')) {
      changes.notChecked.push(route);
    }
    if (!result) continue;

    const wasFailing = past.find(({ status }) => status !== 'skipped')?.status === 'failed';
    const hasFixed = findings.some((finding) => finding.change === 'fixed' && isError(finding));
    if (result.status === 'failed')
      changes[runs.some(({ isNew }) => isNew) ? 'newlyFailing' : 'stillFailing'].push(route);
    if (result.status === 'passed' && (hasFixed || wasFailing) && !hasUnchecked) changes.fixed.push(route);
    if (runs.some(({ isNewlySkipped }) => isNewlySkipped)) changes.newlySkipped.push(route);
    if (result.flaky || flips([result, ...past]) >= FLAKY_FLIPS) changes.flaky.push(route);

    const { durationMs } = result;
    // The time that claude took over a flow says nothing about the app.
    const isTimed = result.status === 'passed' && !runs.some(({ recorded, repaired }) => recorded || repaired);
    const usualMs = isTimed
      ? usualDuration(past.filter((one) => browsersOf(one.runs ?? [one]) === browsersOf(runs)))
      : undefined;
    if (usualMs !== undefined && durationMs >= Math.max(usualMs * MUCH_SLOWER.times, usualMs + MUCH_SLOWER.byMs)) {
      changes.slower.push({ route, durationMs, usualMs });
    }
  }
  return changes;
}

function flips(results: PastResult[]): number {
  const verdicts = results.filter(({ status }) => status !== 'skipped').slice(0, FLAKY_WINDOW);
  return verdicts.filter(({ status }, index) => index > 0 && status !== verdicts[index - 1]?.status).length;
}

/** One browser is slower than another, whatever the app does. */
function browsersOf(runs: Target[]): string {
  return `${[...new Set(runs.map(({ browser }) => browser))].sort()}`;
}

// A failing step waits out its timeout, so only passes say how long a route takes.
function usualDuration(past: PastResult[]): number | undefined {
  const times = past.flatMap(({ status, durationMs }) => (status === 'passed' ? (durationMs ?? []) : []));
  return times.length > 0 ? Math.round(median(times.slice(0, 5))) : undefined;
}
