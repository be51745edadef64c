import { segmentsOf } from '../../config/address-parts.ts';
import { routeFinder } from '../../config/named-routes.ts';
import type { Config } from '../../config/resolve.ts';
import { planRoutes } from '../../planning/jobs.ts';
import type { Job } from '../../results/job.ts';
import { type Probe, probeOf, screenOf } from '../probe.ts';

/**
 * The config's routes, as their own roles, in the browser and on the device of `job`. Those most likely to show a side
 * effect come first: one route of each screen, lists before single records, and routes that share words with `near`.
 */
export function routesToOpen(config: Config, { browser, device }: Job, near: string[]): Probe[] {
  const routeOfJob = routeFinder(config, config.routes);
  const jobs = planRoutes({ ...config, browsers: [], devices: [] }).filter(({ hasSideEffects }) => !hasSideEffects);
  const probes = jobs.map((job) => probeOf({ ...job, browser, device }, routeOfJob(job).path));
  const words = new Set(near.flatMap((path) => segmentsOf(path)));
  const ranked = [...Map.groupBy(probes, ({ path }) => screenOf(path.base))].flatMap(([screen, all]) =>
    all.map((probe, turn) => {
      const segments = segmentsOf(probe.path.base);
      const shared = segments.filter((segment) => words.has(segment)).length;
      const distance = 1 - (segments.length === 0 ? 1 : shared / segments.length);
      return { probe, rank: 2 * turn + distance + (screen.includes('*') ? 0.5 : 0) };
    }),
  );
  return ranked.sort((a, b) => a.rank - b.rank).map(({ probe }) => probe);
}

/** The same for two probes that open the same page as the same section, in the same browser and on the same device. */
export function placeOf({ job, section, path }: Probe): string {
  return JSON.stringify([job.browser, job.device, section, path.base]);
}

/** The first probe of each place. */
export function distinctPlaces(probes: Probe[]): Probe[] {
  return [...Map.groupBy(probes, placeOf).values()].flatMap((all) => all.slice(0, 1));
}
