import type { PageChecks, Route } from './schema.ts';
import { pageChecksSchema } from './schema.ts';

/**
 * The settings for `pageChecks: false`. `status` stays on, so that an error page only passes with an explicit
 * `status: false`.
 */
const ALL_OFF = Object.fromEntries(
  Object.keys(pageChecksSchema.shape).flatMap((name) =>
    name === 'status' || name === 'ignore' ? [] : [[name, false]],
  ),
);

export function resolvePageChecks(given: boolean | PageChecks): PageChecks {
  return typeof given === 'object' ? given : pageChecksSchema.parse(given ? {} : ALL_OFF);
}

/** The config's page checks, overridden by the route's own. The `ignore` patterns of both apply. */
export function checksOfRoute(ofConfig: PageChecks, { pageChecks: own = {}, ignore = [] }: Route): PageChecks {
  const turnedOn = Object.entries(resolvePageChecks(true)).filter(([name]) => !ofConfig[name as keyof PageChecks]);
  const changes = own === true ? turnedOn : Object.entries(own || ALL_OFF).filter(([, value]) => value !== undefined);
  const ownIgnore = (typeof own === 'object' && own.ignore) || [];
  return { ...ofConfig, ...Object.fromEntries(changes), ignore: [...ofConfig.ignore, ...ownIgnore, ...ignore] };
}

/** The names of the checks that run on a route. */
export function enabledChecks(ofConfig: PageChecks, route: Route): string[] {
  const { ignore: _ignore, ...settings } = checksOfRoute(ofConfig, route);
  const { expectStatus, expectText = [], rejectText = [] } = route;
  const all = {
    ...settings,
    status: settings.status || expectStatus !== undefined,
    expectText: [expectText].flat().length > 0,
    rejectText: [rejectText].flat().length > 0,
  };
  return Object.entries(all).flatMap(([name, setting]) => (setting ? name : []));
}

/** Whether any built-in page check other than `status` is on for the route. The status alone is too weak to pass it. */
export function hasPageChecks(ofConfig: PageChecks, route: Route): boolean {
  return enabledChecks(ofConfig, route).some((name) => name !== 'status');
}
