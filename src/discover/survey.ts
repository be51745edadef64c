import { accountOf, sectionsOf } from '../config/accounts.ts';
import { withSecretsMasked } from '../config/address-secrets.ts';
import { keyOf } from '../config/plain-address.ts';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import type { Redact } from '../system/redactor.ts';
import { plural } from '../system/text.ts';
import { isLeftToRole, isLeftToVisitor } from './across-roles.ts';
import type { RoleRoutes } from './discover.ts';
import { WHY } from './reasons.ts';
import type { FoundPage } from './same-screen.ts';

export type RouteEntry = string | { path: string; expectRedirect: string };
/** The value of the config's `routes` key: a list of routes for each section name. */
export type Sections = Record<string, RouteEntry[]>;

export interface Survey {
  routes: Sections;
  /** The discovered routes that the config lacks. A route does not count if the config has one of the same pattern. */
  missing: Sections;
  /** Routes of the config that return 404 or 410. */
  gone: string[];
  /** Routes of the config that redirect, but have no `expectRedirect`. */
  redirected: RouteEntry[];
  leftOut: { pattern: string; why: string; count: number; examples: string[]; role?: string; sameAs?: string }[];
}

const OWN_SECTION_FROM = 3;
const IS_GONE = [404, 410].map(WHY.answers);

/** Groups the discovered routes into sections, and compares them with the routes in the config. */
export function surveyOf(crawls: RoleRoutes[], config: Config): Survey {
  const survey: Survey = { routes: {}, missing: {}, gone: [], redirected: [], leftOut: [] };
  const { redact } = createRedactor(config);
  const taken = new Set(sectionsOf(config));
  const reached = new Set(crawls.flatMap(({ pages }) => pages.map(({ route }) => keyOf(route))));

  const everywhere = Object.values(config.routes).flatMap((routes) => routes.map(({ path }) => path));
  const publicRoutes = new Set(
    Object.entries(config.routes).flatMap(([name, routes]) =>
      accountOf(config, name).role ? [] : routes.map(({ path }) => path),
    ),
  );
  const visitor = crawls.find(({ role }) => !role);
  const isUnvisited = (route: string): boolean => !visitor || visitor.leftOut.get(route)?.why === WHY.interrupted;

  for (const roleRoutes of crawls) {
    const { sections, role, pages, leftOut, patterns } = roleRoutes;
    const kindOf = (route: string): string => patterns.kindOf(route);
    const configured = sections.flatMap((section) =>
      (config.routes[section] ?? []).map((route) => ({ section, ...route })),
    );
    const sectionOfKind = new Map(configured.map(({ section, path }) => [kindOf(path), section]));
    const fallback = role
      ? () => `${sections[0]}`
      : publicSections(pages, (name) => taken.has(name) && !sections.includes(name));
    const sectionOf = ({ route }: FoundPage): string => sectionOfKind.get(kindOf(route)) ?? fallback(route);
    const kindsInConfig = new Set(everywhere.map(kindOf));
    const isCovered = (page: FoundPage): boolean => {
      const isInConfig = kindsInConfig.has(kindOf(page.route));
      if (!role) return isInConfig || isLeftToRole(page, crawls);
      if (sectionOfKind.has(kindOf(page.route))) return true;
      // If an interrupt kept the signed-out crawl from this route, trust the config's signed-out entry for it.
      return (publicRoutes.has(page.route) && isUnvisited(page.route)) || isLeftToVisitor(page, crawls, isInConfig);
    };
    const missing = pages.filter((page) => !isCovered(page));

    Object.assign(survey.routes, entriesBy(pages, sectionOf));
    Object.assign(survey.missing, entriesBy(missing, sectionOf));
    const paths = configured.map(({ path }) => path);
    survey.gone.push(...paths.filter((path) => IS_GONE.includes(leftOut.get(path)?.why ?? '')));
    const plain = new Set(configured.filter(({ expectRedirect }) => !expectRedirect).map(({ path }) => path));
    survey.redirected.push(...pages.filter(({ route, redirectsTo }) => redirectsTo && plain.has(route)).map(entryOf));
    survey.leftOut.push(...leftOutGroups(roleRoutes, reached, redact));
  }
  return survey;
}

/** Describes the number of routes as a sweep would: a route that two roles share is one route, but two jobs. */
export function countRoutes(sections: Sections): string {
  const paths = pathsOf(sections);
  const { size } = new Set(paths);
  return plural(size, 'route') + (size < paths.length ? ` (${paths.length}, counted for each role)` : '');
}

export function pathsOf(sections: Record<string, (string | { path: string })[]>): string[] {
  return Object.values(sections).flatMap((entries) => entries.map((one) => (typeof one === 'string' ? one : one.path)));
}

export function countOf(sections: Sections): number {
  return Object.values(sections).flat().length;
}

/** Groups a role's left-out routes by pattern and reason. Routes that another role reached are not listed. */
function leftOutGroups(
  { role, leftOut, patterns }: RoleRoutes,
  reached: Set<string>,
  redact: Redact,
): Survey['leftOut'] {
  const masked = (route: string): string => redact(withSecretsMasked(route));
  const lost = [...leftOut]
    .filter(([route]) => !reached.has(keyOf(route)))
    .map(([route, cause]) => ({ route, ...cause }));
  const groups = Map.groupBy(lost, ({ route, why, sameAs }) => `${patterns.patternOf(route)} ${why} ${sameAs}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ route, why, sameAs }) => ({
      pattern: masked(group.length > 1 ? patterns.patternOf(route) : route),
      why,
      count: group.length,
      examples: group.slice(0, 3).map((one) => masked(one.route)),
      role: role || undefined,
      sameAs,
    })),
  );
}

/**
 * Names the section for each signed-out page after its first path segment, or `main` if few pages share that segment.
 * Adds `-public` if a signed-in section already has the name.
 */
function publicSections(pages: FoundPage[], isTaken: (name: string) => boolean): (route: string) => string {
  const folderOf = (route: string): string => /^\/(?:#!?\/)?([a-z][\w-]*)/i.exec(route)?.[1] ?? 'main';
  const byFolder = Map.groupBy(pages, ({ route }) => folderOf(route));
  return (route) => {
    const name = (byFolder.get(folderOf(route))?.length ?? 0) >= OWN_SECTION_FROM ? folderOf(route) : 'main';
    return isTaken(name) ? `${name}-public` : name;
  };
}

function entryOf({ route, redirectsTo }: FoundPage): RouteEntry {
  return redirectsTo ? { path: route, expectRedirect: redirectsTo } : route;
}

function entriesBy(pages: FoundPage[], sectionOf: (page: FoundPage) => string): Sections {
  return Object.fromEntries([...Map.groupBy(pages, sectionOf)].map(([name, group]) => [name, group.map(entryOf)]));
}
