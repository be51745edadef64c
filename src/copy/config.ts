// Adapts the user's config to a copy of the app. Routes, flows and the extension still come from the user's checkout,
// so that a patch cannot change the tests that judge it.
import { type Config, withDirectDriver } from '../config/resolve.ts';
import { isOnLoopback } from '../sandbox/policy.ts';
import { type Recipe, reachableServers } from './recipe.ts';

/** The config for sweeping a copy of the app at `appUrl`. A copy always uses the direct driver. */
export function configOfCopy(config: Config, appUrl: string): Config {
  return { ...withDirectDriver(config), appUrl };
}

/** The localhost ports that a copy's pages may request: `ports` and allowed servers. Undefined if unsandboxed. */
export function reachablePortsOf(config: Config, { sandbox }: Recipe, ports: number[]): number[] | undefined {
  if (!sandbox) return undefined;
  const named = reachableServers(config, sandbox).filter(isOnLoopback);
  return [...ports, ...named.map(({ port }) => port)];
}
