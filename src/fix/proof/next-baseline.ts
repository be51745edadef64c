import type { Failure } from '../../results/failure.ts';
import { idsOf } from '../../results/finding-id.ts';
import { faultsOf, findingIds, type Goal, type Observation, type Observations } from './observation.ts';

/**
 * What the next try is compared with. A `doubted` job may be in an outage, which adds findings and hides others. So it gains
 * no new finding, and loses only those of the `fixed` items.
 */
export function nextBaseline(
  before: Observations,
  after: Observations,
  doubted: string[],
  fixed: Goal[],
): Observations {
  const known = [...before.values()].flatMap(findingIds);
  const next = [...after].map(([job, now]): [string, Observation] => {
    const then = before.get(job);
    if (!then || !doubted.includes(job)) return [job, now];
    const cured = fixed.flatMap((goal) => faultsOf(goal, then));
    if (cured.length === 0) return [job, then];

    const shown = (now.result.failures ?? []).filter((one) => isAmong(known, one));
    const hidden = (then.result.failures ?? []).filter((one) => !cured.includes(one) && !isAmong(findingIds(now), one));
    return [job, { ...now, result: { ...now.result, failures: [...shown, ...hidden] } }];
  });
  return new Map([...before, ...next]);
}

function isAmong(ids: string[], failure: Failure): boolean {
  return ids.includes(idsOf(failure)[0]);
}
