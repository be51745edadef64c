import { idsOf } from '../../results/finding-id.ts';
import { goneParts } from '../../results/outline.ts';
import { expectedParts, isNew } from './compare.ts';
import { faultsOf, findingIds, type Goal, type Observation, type Observations } from './observation.ts';

/**
 * What the next try is compared with. A `doubted` job may be in an outage, which adds findings and hides others, and parts
 * of its page too. So it gains no new finding, and loses only those of the `fixed` items.
 */
export function nextBaseline(
  before: Observations,
  after: Observations,
  doubted: string[],
  fixed: Goal[],
): Observations {
  const expected = expectedParts(before);
  const anywhere = new Set([...before.values()].flatMap(findingIds));
  const next = [...after].map(([job, now]): [string, Observation] => {
    const then = before.get(job);
    if (!then || !doubted.includes(job)) return [job, now];
    const cured = fixed.flatMap((goal) => faultsOf(goal, then));
    if (cured.length === 0 && now.result.status !== 'passed') return [job, then];

    const shown = now.result.failures?.filter((one) => !isNew(one, then, (id) => anywhere.has(id))) ?? [];
    const hidden =
      then.result.failures?.filter((one) => !cured.includes(one) && !findingIds(now).includes(idsOf(one)[0])) ?? [];
    const page = now.page && {
      ...now.page,
      parts: [...now.page.parts, ...goneParts(expected(job), now.page.allParts)],
    };
    return [job, { ...now, page, result: { ...now.result, failures: [...shown, ...hidden] } }];
  });
  return new Map([...before, ...next]);
}
