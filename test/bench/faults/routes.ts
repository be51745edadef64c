import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { parseAppUrl, routeOf } from '../../../src/config/routes.ts';
import { pathsOf, type Sections } from '../../../src/discover/survey.ts';
import { Project } from '../../rig/project.ts';
import type { FaultApp } from './app.ts';
import { CACHE, type InstalledApp, withLock } from './apps.ts';
import { configure, runCli } from './cli.ts';
import { startVersion } from './version.ts';

/** A config as `init` and `discover` wrote it, without `appUrl`. */
export type AppConfig = { routes: Sections; [key: string]: unknown };

const NEAR_ROUTES = 3;

export function appUrlOf(app: FaultApp, origin = 'http://127.0.0.1'): string {
  return parseAppUrl(origin + app.startPath);
}

/** The app's config. It is discovered on first use, when the logins have changed, and with DISCOVER=1. */
export function configOf(app: InstalledApp): Promise<AppConfig> {
  const hash = Bun.hash(JSON.stringify([app.startPath, app.logins])).toString(36);
  const file = join(CACHE, `${app.name}-config-${hash}.json`);
  return withLock(file, async () => {
    if (process.env.DISCOVER || !existsSync(file)) await Bun.write(file, JSON.stringify(await discover(app), null, 2));
    return Bun.file(file).json();
  });
}

async function discover(app: InstalledApp): Promise<AppConfig> {
  await using version = await startVersion(app);
  await using project = new Project();
  async function write(...args: string[]) {
    const { code, output } = await runCli(project, args);
    if (code !== 0) throw new Error(`${args[0]} ended with ${code} on ${app.name}:\n${output}`);
    // Under a new name, since a module is imported only once.
    project.write(`${args[0]}.ts`, project.read('runner.config.ts'));
    return (await import(project.path(`${args[0]}.ts`))).default;
  }

  const logins = Object.entries(app.logins).map(([role, login]) => [
    role,
    { ...login, path: login.path && routeAt(app, login.path) },
  ]);
  const signedOut = await write('init', version.origin + app.startPath, '--yes');
  // A role's name must not turn a public section of the same name into a signed-in one.
  const sections = Object.entries(signedOut.routes).map(([name, routes]) => [
    name in app.logins ? `${name}-public` : name,
    routes,
  ]);
  configure(project, {
    ...signedOut,
    routes: Object.fromEntries(sections),
    auth: { logins: Object.fromEntries(logins) },
  });
  const { appUrl: _appUrl, ...config } = await write('discover', '--write');
  return config;
}

/** An app's paths begin at its origin, and the routes of a config begin at `appUrl`. */
export function routeAt(app: FaultApp, path: string): string {
  const route = routeOf(appUrlOf(app), path);
  if (!route) throw new Error(`${app.name}: ${path} is outside the app's startPath, ${app.startPath}.`);
  return route;
}

/** The few routes that share the longest beginning with `path`, and then differ least from it. */
export function routesNear(app: FaultApp, { routes }: AppConfig, path: string): string[] {
  const wanted = routeAt(app, path);
  return [...new Set(pathsOf(routes))]
    .sort((a, b) => sharedStart(b, wanted) - sharedStart(a, wanted) || distance(a, wanted) - distance(b, wanted))
    .slice(0, Number(process.env.NEAR ?? NEAR_ROUTES));
}

export function sharedStart(one: string, other: string): number {
  return `${one}\0`.split('').findIndex((char, index) => char !== other[index]);
}

/** The config with these routes at the start of their sections, and those sections first. */
export function withRoutesFirst(config: AppConfig, paths: string[]): AppConfig {
  const rankOf = (route: Sections[string][number]) => {
    const index = paths.indexOf(typeof route === 'string' ? route : route.path);
    return index < 0 ? paths.length : index;
  };
  const sections = Object.entries(config.routes)
    .map(([name, routes]) => [name, routes.toSorted((a, b) => rankOf(a) - rankOf(b))] as const)
    .sort(([, [a]], [, [b]]) => rankOf(a) - rankOf(b));
  return { ...config, routes: Object.fromEntries(sections) };
}

/** The config with `count` routes at most, taken from each section in turn. */
export function withFewerRoutes(config: AppConfig, count: number): AppConfig {
  const taken = Object.entries(config.routes)
    .flatMap(([section, routes]) => routes.map((route, index) => ({ section, route, index })))
    .sort((a, b) => a.index - b.index)
    .slice(0, count);
  const sections = [...Map.groupBy(taken, ({ section }) => section)];
  return {
    ...config,
    routes: Object.fromEntries(sections.map(([name, all]) => [name, all.map(({ route }) => route)])),
  };
}
