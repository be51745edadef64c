// Adapts the user's config to a copy of the app. Routes, flows and the extension still come from the user's checkout,
// so that a patch cannot change the tests that judge it.
import { type Config, withDirectDriver } from '../config/resolve.ts';
import { isOnLoopback } from '../sandbox/policy.ts';
import { type Recipe, reachableServers } from './recipe.ts';

/** A copy is always swept by the direct driver. */
export function configOfCopy(
  config: Config,
  { sandbox }: Recipe,
  { appUrl, ports }: { appUrl: string; ports: number[] },
): Config {
  const named = sandbox ? reachableServers(config, sandbox).filter(isOnLoopback) : [];
  return {
    ...withDirectDriver(config),
    appUrl,
    reachablePorts: sandbox ? [...ports, ...named.map(({ port }) => port)] : undefined,
  };
}
