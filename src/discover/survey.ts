import { sectionsOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import { type FoundPage, IS_GONE } from './crawl.ts';
import type { RoleRoutes } from './discover.ts';
import { keyOf } from './frontier.ts';

export type Entry = string | { path: string; expectRedirect: string };
/** A `routes` object as the config takes it. */
export type Sections = Record<string, Entry[]>;

export interface Survey {
  routes: Sections;
  /** Found, and neither in the config nor like something that is. */
  missing: Sections;
  /** In the config, and answering 404 or 410. */
  gone: string[];
  leftOut: { pattern: string; why: string; count: number; examples: string[]; role?: string }[];
}

const OWN_SECTION_FROM = 3;

/** Sorts what was found into sections, and compares it with the config. */
export function surveyOf(crawls: RoleRoutes[], config: Config): Survey {
  const survey: Survey = { routes: {}, missing: {}, gone: [], leftOut: [] };
  const taken = new Set(sectionsOf(config));
  const reached = new Set(crawls.flatMap(({ pages }) => pages.map(({ route }) => keyOf(route))));

  const open = new Set(crawls.find(({ role }) => !role)?.pages.map(({ route }) => route));

  for (const roleRoutes of crawls) {
    const { sections, role, pages, leftOut, patternOf } = roleRoutes;
    const configured = sections.flatMap((section) =>
      (config.routes[section] ?? []).map(({ path }) => ({ section, path })),
    );
    const sectionOfPattern = new Map(configured.map(({ section, path }) => [patternOf(path), section]));
    const fallback = role
      ? () => `${sections[0]}`
      : publicSections(pages, (name) => taken.has(name) && !sections.includes(name));
    const sectionOf = ({ route }: FoundPage): string => sectionOfPattern.get(patternOf(route)) ?? fallback(route);
    const everywhere = new Set(
      Object.values(config.routes).flatMap((routes) => routes.map(({ path }) => patternOf(path))),
    );
    const isCovered = ({ route }: FoundPage): boolean =>
      role ? open.has(route) || sectionOfPattern.has(patternOf(route)) : everywhere.has(patternOf(route));

    Object.assign(survey.routes, entriesBy(pages, sectionOf));
    Object.assign(
      survey.missing,
      entriesBy(
        pages.filter((page) => !isCovered(page)),
        sectionOf,
      ),
    );
    survey.gone.push(...configured.map(({ path }) => path).filter((path) => IS_GONE.includes(leftOut.get(path) ?? '')));

    // What one role cannot open and another can is no loss.
    const lost = [...leftOut].filter(([route]) => !reached.has(keyOf(route)));
    for (const group of Map.groupBy(lost, ([route, why]) => `${patternOf(route)} ${why}`).values()) {
      const [[route, why]] = group as [[string, string]];
      const examples = group.slice(0, 3).map(([route]) => route);
      survey.leftOut.push({
        pattern: group.length > 1 ? patternOf(route) : route,
        why,
        count: group.length,
        examples,
        role: role || undefined,
      });
    }
  }
  return survey;
}

/** Pages that share their first segment get a section of that name, unless an account has it. */
function publicSections(pages: FoundPage[], isTaken: (name: string) => boolean): (route: string) => string {
  const folderOf = (route: string): string => /^\/(?:#!?\/)?([a-z][\w-]*)/i.exec(route)?.[1] ?? 'main';
  const byFolder = Map.groupBy(pages, ({ route }) => folderOf(route));
  return (route) => {
    const name = (byFolder.get(folderOf(route))?.length ?? 0) >= OWN_SECTION_FROM ? folderOf(route) : 'main';
    return isTaken(name) ? `${name}-public` : name;
  };
}

function entriesBy(pages: FoundPage[], sectionOf: (page: FoundPage) => string): Sections {
  const entryOf = ({ route, redirectsTo }: FoundPage): Entry =>
    redirectsTo ? { path: route, expectRedirect: redirectsTo } : route;
  return Object.fromEntries([...Map.groupBy(pages, sectionOf)].map(([name, group]) => [name, group.map(entryOf)]));
}
