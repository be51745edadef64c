import type { FoundSecret } from './environment-secrets.ts';
import type { Config } from './resolve.ts';
import type { Route } from './schema.ts';
import { createRedactor, environmentSecrets } from './secrets.ts';

/** Each project's secrets, cached so that editing `.env` during a run cannot change the masked names of routes. */
const secretsOfProject = new Map<string, FoundSecret[]>();

/** Each section's routes, by name. A route's name is its path with secrets masked, and only the name is ever shown. */
export function namedRoutes(config: Config, sections = config.routes): Map<string, Map<string, Route>> {
  const found = secretsOfProject.getOrInsertComputed(config.configDir, () => environmentSecrets(config));
  const { redact } = createRedactor(config, found);
  const pathOfName = new Map<string, string>();
  const nameOf = (path: string): string => {
    // Keep the leading slash even if it was masked, because a name without one means a flow.
    const masked = redact(path).replace(/^\/?/, '/');
    let name = masked;
    // Number duplicate names, since two routes may differ only in their masked secrets.
    for (let count = 2; pathOfName.getOrInsert(name, path) !== path; count++) name = `${masked} (${count})`;
    return name;
  };
  return new Map(
    Object.entries(sections).map(([section, routes]) => [
      section,
      new Map(routes.map((route) => [nameOf(route.path), route])),
    ]),
  );
}

/** Returns a function that finds a job's route. */
export function routeFinder(
  config: Config,
  routes: Config['routes'],
): (job: { section: string; subject: { name: string } }) => Route {
  const sections = namedRoutes(config, routes);
  const inAnySection = (name: string): Route | undefined =>
    [...sections.values()].find((section) => section.has(name))?.get(name);
  return ({ section, subject: { name } }) => sections.get(section)?.get(name) ?? inAnySection(name) ?? { path: name };
}
