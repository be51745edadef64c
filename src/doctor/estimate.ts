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

/** The time and cost of a sweep of `count` jobs, going by the `results` of the rehearsal. */
export function estimate(config: Config, count: number, results: JobResult[], flows: Flow[]): Check {
  const { until, budget, delayBetweenRoutes } = config;
  const atOnce = Math.min(workerCount(config, count), availableParallelism());
  const time = ((median(results.map(({ durationMs }) => durationMs)) + delayBetweenRoutes) * count) / atOnce;
  const cost = median(results.map(({ usage }) => usage?.costUsd ?? 0)) * count;
  // Under the direct driver, the rehearsed route also paid for the browser's start.
  const text = !traitsOf(config).usesModel
    ? `Up to about ${duration(time)}, at no cost${flows.length > 0 ? ', for the routes' : ''}.`
    : `About ${duration(time)} and $${cost.toFixed(2)} at API prices, for ${plural(count, 'route')}.`;
  const more = flows.length > 0 ? ` ${describeUnmeasured(flows, config)}` : '';
  if (until && Date.now() + time > nextTime(until, new Date()))
    return risk('Estimate', `${text} That is past until (${until}), where it will halt.${more}`);
  if (cost > (budget.maxCostUsd ?? cost))
    return risk('Estimate', `${text} That is past budget.maxCostUsd, where it will halt.${more}`);
  return fine('Estimate', text + more);
}

function describeUnmeasured(flows: Flow[], config: Config): string {
  const ofClaude = whyNoClaude(config, config.flows) ? '' : ', and the cost of any that claude records or repairs';
  return `Add the time of ${plural(flows.length, 'flow')}, which doctor does not run${ofClaude}.`;
}
