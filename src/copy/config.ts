// Adapts the user's config to a copy of the app. Routes, flows and the extension still come from the user's checkout,
// so that a patch cannot change the tests that judge it.
import type { Config } from '../config/resolve.ts';
import { isOnLoopback } from '../sandbox/policy.ts';
import { type Recipe, reachableServers } from './recipe.ts';

/** A copy is swept by the direct driver, and with no claude for the team's flows. */
export function configOfSweeps(config: Config): Config {
  const { flows, ownTargets, driver } = config;
  const ofDirect = driver === 'direct' ? {} : { ...ownTargets, delayBetweenRoutes: 0, workers: 3 };
  return { ...config, ...ofDirect, driver: 'direct', flows: { ...flows, useClaude: false } };
}

export function configOfCopy(
  config: Config,
  { sandbox }: Recipe,
  { appUrl, snapshotDir, ports }: { appUrl: string; snapshotDir: string; ports: number[] },
): Config {
  const named = sandbox ? reachableServers(config, sandbox).filter(isOnLoopback) : [];
  return {
    ...configOfSweeps(config),
    appUrl,
    snapshotDir,
    movedFrom: config.appUrl,
    reachablePorts: sandbox ? [...ports, ...named.map(({ port }) => port)] : undefined,
  };
}
