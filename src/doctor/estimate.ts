import { availableParallelism } from 'node:os';
import { traitsOf } from '../config/driver-traits.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { whyNoClaude } from '../flows/policy.ts';
import type { JobResult } from '../results/job.ts';
import { median } from '../results/statistics.ts';
import { nextTime } from '../run/run-control.ts';
import { workerCount } from '../scheduler/context.ts';
import { duration, plural } from '../system/text.ts';
import { type Check, fine, risk } from './check.ts';

/** Estimates the time and cost of a sweep of `count` jobs, from the `results` of the few routes that `doctor` ran. */
export function estimate(config: Config, count: number, results: JobResult[], flows: Flow[]): Check {
  const { until, budget, delayBetweenRoutes } = config;
  const atOnce = Math.min(workerCount(config, count), availableParallelism());
  const time = ((median(results.map(({ durationMs }) => durationMs)) + delayBetweenRoutes) * count) / atOnce;
  const cost = median(results.map(({ usage }) => usage?.costUsd ?? 0)) * count;
  // With the direct driver the time is an upper bound, because the measured route included starting the browser.
  const text = !traitsOf(config).usesModel
    ? `Up to about ${duration(time)}, at no cost${flows.length > 0 ? ', for the routes' : ''}.`
    : `About ${duration(time)} and $${cost.toFixed(2)} at API prices, for ${plural(count, 'route')}.`;
  const more = flows.length > 0 ? ` ${describeUnmeasured(flows, config)}` : '';
  if (until && Date.now() + time > nextTime(until, new Date()))
    return risk(
      'Estimate',
      `${text} The sweep will halt before it finishes, at the time set by until (${until}).${more}`,
    );
  if (cost > (budget.maxCostUsd ?? cost))
    return risk(
      'Estimate',
      `${text} That is past budget.maxCostUsd, so the sweep will halt before it finishes.${more}`,
    );
  return fine('Estimate', text + more);
}

function describeUnmeasured(flows: Flow[], config: Config): string {
  const claudeCost = whyNoClaude(config, config.flows) ? '' : ', and the cost of any that claude records or repairs';
  return `Add the time of ${plural(flows.length, 'flow')}, which doctor does not run${claudeCost}.`;
}
