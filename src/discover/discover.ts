import { checkAccounts, OwnChrome } from '../browser/own-chrome.ts';
import { accountOf, sectionsOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import { borrowApp } from '../recovery/borrow-app.ts';
import { crawl, type FoundPage } from './crawl.ts';
import { fileRoutes } from './file-routers.ts';
import { Frontier } from './frontier.ts';
import { Sampler } from './patterns.ts';
import { sitemapRoutes } from './sitemaps.ts';

/** What one role can reach. */
export interface Reach {
  /** The config's sections that are swept as this role. None for a visitor who is not signed in. */
  sections: string[];
  role: string;
  pages: FoundPage[];
  /** Route -> why. */
  leftOut: Map<string, string>;
  patternOf(route: string): string;
}

export interface Search {
  maxPages?: number;
  signal: AbortSignal;
  say(text: string): void;
  warn(text: string): void;
  progress(text: string): void;
}

const MAX_PAGES = 300;

/** Finds routes in sitemaps, in the project's files and by following links: signed out, and as each role. */
export async function discoverRoutes(given: Config, search: Search): Promise<Reach[]> {
  const { signal, say, warn, progress, maxPages = MAX_PAGES } = search;
  const config: Config = { ...given, driver: 'direct', extensionDir: undefined };
  checkAccounts(config);
  await using _app = await borrowApp(config, signal, say);
  await using chrome = new OwnChrome(config);
  const declared = fileRoutes(config.projectDir);
  const listed = [...declared.filter((route) => !route.includes('[')), ...(await sitemapRoutes(config, warn, signal))];
  const hazards = new Map<string, string | undefined>();
  const byRole = Map.groupBy(sectionsOf(config), (section) => accountOf(config, section).role);
  const reaches: Reach[] = [];

  // The roles go first: only they see the link that signs out.
  for (const role of [...new Set([...byRole.keys(), ''])].sort((a, b) => Number(!a) - Number(!b))) {
    const sections = byRole.get(role) ?? [];
    const [section = '\0'] = sections;
    const configured = sections.flatMap((name) => config.routes[name] ?? []).map(({ path }) => path);
    const entrances = entrancesOf(config);
    const signIn = await chrome.signIn(
      { section },
      routeUrl(config.appUrl, configured[0] ?? entrances.at(-1) ?? '/'),
      signal,
    );
    if ('detail' in signIn) {
      warn(`Nothing was crawled as ${role}. ${signIn.detail}`);
      continue;
    }

    const sampler = new Sampler(declared);
    const frontier = new Frontier(sampler, hazards, maxPages);
    const onPage = (route: string): void => {
      const { opened, waiting } = frontier.counts;
      progress(`${role ? `As ${role}` : 'Signed out'}: ${opened} opened, ${waiting} to go · ${route}`);
    };
    const pages: FoundPage[] = [];
    // Links go before lists, as a link's text can warn of what a bare path does not.
    for (const [routes, all] of [
      [[...entrances, ...configured], true],
      [listed, false],
    ] as const) {
      frontier.add(
        routes.map((route) => ({ route })),
        { all },
      );
      pages.push(...(await crawl({ config, chrome, section, frontier, onPage, signal })));
    }

    const seen = new Set(pages.map(({ route }) => sampler.patternOf(route).split('?')[0]));
    for (const pattern of declared.filter((route) => route.includes('[') && !seen.has(route))) {
      frontier.leftOut.set(pattern, 'no link gives a real value for it');
    }
    pages.sort((a, b) => a.route.localeCompare(b.route, 'en', { numeric: true }));
    reaches.push({ sections, role, pages, leftOut: frontier.leftOut, patternOf: (route) => sampler.patternOf(route) });
  }
  return reaches;
}

/** The root, and the folder that each login sits in: an admin site is often linked from nowhere. */
function entrancesOf({ auth }: Config): string[] {
  const logins = [...auth.authPaths, ...Object.values(auth.logins).flatMap(({ path }) => path ?? [])];
  return [...new Set(['/', ...logins.map((path) => path.replace(/\?.*/, '').replace(/[^/]+\/?$/, ''))])];
}
