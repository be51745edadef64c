import { createHash } from 'node:crypto';
import { accountOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { Job, Shard } from '../results/events.ts';

export type Place = Pick<Job, 'browser' | 'device'>;

/** Every job of the config, section by section. */
export function planJobs(config: Config): Job[] {
  const places = config.strategy === 'parallel' ? [{}] : placesOf(config);
  return Object.entries(config.routes).flatMap(([section, routes]) => {
    const { role } = accountOf(config, section);
    return places.flatMap((place: Place) =>
      routes.map(({ path: route }) => ({ id: jobId(section, route, place), route, section, role, ...place })),
    );
  });
}

/** Each browser with each device. */
export function placesOf({ browsers, devices }: Config): Place[] {
  const orDefault = (names: readonly string[]): readonly (string | undefined)[] =>
    names.length > 0 ? names : [undefined];
  return orDefault(browsers).flatMap((browser) => orDefault(devices).map((device) => ({ browser, device })));
}

export function workerCount({ strategy, workers }: Config, jobs: number): number {
  return strategy === 'sequential' ? 1 : Math.max(1, Math.min(workers, jobs));
}

/** Deals the routes out like cards, in an order that does not depend on how the config lists them. */
export function takeShard(jobs: Job[], { index, count }: Omit<Shard, 'plan'>): { jobs: Job[]; shard: Shard } {
  const routes = [...new Set(jobs.map(({ route }) => route))].sort();
  const mine = new Set(routes.filter((_, position) => position % count === index - 1));
  const plan = createHash('sha256').update(JSON.stringify(routes)).digest('hex').slice(0, 12);
  return { jobs: jobs.filter(({ route }) => mine.has(route)), shard: { index, count, plan } };
}

function jobId(section: string, route: string, { browser, device }: Place): string {
  const parts = browser || device ? [section, route, browser, device] : [section, route];
  return parts.map((part = '') => part.replace(/[\\|]/g, '\\$&')).join('|');
}
