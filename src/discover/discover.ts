import { checkAccounts, SessionStore } from '../browser/auth/session-store.ts';
import { OwnBrowser } from '../browser/own-browser.ts';
import { accountOf, NO_SECTION, sectionsOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import { crawl, type FoundPage } from './crawl.ts';
import { fileRoutes } from './file-routers.ts';
import { Frontier } from './frontier.ts';
import { Sampler } from './patterns.ts';
import { sitemapRoutes } from './sitemaps.ts';

/** What one role can roleRoutes. */
export interface RoleRoutes {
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

/** What the crawls of all roles share. */
interface CrawlContext extends Search {
  config: Config;
  browser: OwnBrowser;
  /** The routes of a file-based router. */
  declared: string[];
  /** Those of them without a parameter, and the sitemaps' routes. */
  listed: string[];
  hazards: Map<string, string | undefined>;
}

const MAX_PAGES = 300;
/** Where frameworks put their sign-in. */
const USUAL_ENTRANCES = ['/login', '/signin', '/users/sign_in', '/accounts/login/', '/admin/'];

/** Finds routes in sitemaps, in the project's files and by following links: signed out, and as each role. */
export async function discoverRoutes(given: Config, search: Search): Promise<RoleRoutes[]> {
  const { signal, say, warn } = search;
  const config: Config = { ...given, driver: 'direct', extensionDir: undefined };
  checkAccounts(config);
  await using _app = await ensureApp(config, signal, say);
  await using browser = new OwnBrowser(config, new SessionStore(config));
  const declared = fileRoutes(config.projectDir);
  const listed = [...declared.filter((route) => !route.includes('[')), ...(await sitemapRoutes(config, warn, signal))];
  const context: CrawlContext = { ...search, config, browser, declared, listed, hazards: new Map() };
  const byRole = Map.groupBy(sectionsOf(config), (section) => accountOf(config, section).role);
  const crawls: RoleRoutes[] = [];

  // The roles go first: only they see the link that signs out.
  for (const role of [...new Set([...byRole.keys(), ''])].sort((a, b) => Number(!a) - Number(!b))) {
    const roleRoutes = await crawlAsRole(role, byRole.get(role) ?? [], context);
    if (roleRoutes) crawls.push(roleRoutes);
  }
  return crawls;
}

/** Undefined if the role cannot sign in. */
async function crawlAsRole(role: string, sections: string[], context: CrawlContext): Promise<RoleRoutes | undefined> {
  const { config, browser, signal, warn } = context;
  const [section = NO_SECTION] = sections;
  const configured = sections.flatMap((name) => config.routes[name] ?? []).map(({ path }) => path);
  const entrances = entrancesOf(config);
  const isOutside = (): boolean => role !== '' && !browser.sessions.roleOf(section).session;

  for (const guess of [undefined, ...USUAL_ENTRANCES]) {
    const first = guess ?? configured[0] ?? entrances.at(-1) ?? '/';
    const signIn = await browser.signIn({ section }, routeUrl(config.appUrl, first), signal);
    if ('detail' in signIn) return void warn(`Nothing was crawled as ${role}. ${signIn.detail}`);
    if (guess && isOutside()) continue;

    const starts = [...entrances, ...(guess ? [guess] : []), ...configured];
    const roleRoutes = { sections, role, ...(await explore(section, role, starts, context)) };
    if (!isOutside()) return roleRoutes;
  }
  warn(`Nothing was crawled as ${role}: no page leads to a sign-in. Name its path in auth.authPaths.`);
  return undefined;
}

async function explore(
  section: string,
  role: string,
  starts: string[],
  context: CrawlContext,
): Promise<Omit<RoleRoutes, 'sections' | 'role'>> {
  const { config, browser, declared, listed, hazards, signal, progress, maxPages = MAX_PAGES } = context;
  const sampler = new Sampler(declared);
  const frontier = new Frontier(sampler, hazards, maxPages);
  const onPage = (route: string): void => {
    const { opened, waiting } = frontier.counts;
    progress(`${role ? `As ${role}` : 'Signed out'}: ${opened} opened, ${waiting} to go · ${route}`);
  };
  const crawlFrom = (routes: string[], all: boolean): Promise<FoundPage[]> => {
    frontier.add(
      routes.map((route) => ({ route })),
      { all },
    );
    return crawl({ config, browser, section, frontier, onPage, signal });
  };
  // Links go before lists, as a link's text can warn of what a bare path does not.
  const pages = [...(await crawlFrom(starts, true)), ...(await crawlFrom(listed, false))];

  const seen = new Set(pages.map(({ route }) => sampler.patternOf(route).split('?')[0]));
  for (const pattern of declared.filter((route) => route.includes('[') && !seen.has(route))) {
    frontier.leftOut.set(pattern, 'no link gives a real value for it');
  }
  pages.sort((a, b) => a.route.localeCompare(b.route, 'en', { numeric: true }));
  return { pages, leftOut: frontier.leftOut, patternOf: (route) => sampler.patternOf(route) };
}

/** The root, and the folder that each login sits in: an admin site is often linked from nowhere. */
function entrancesOf({ auth }: Config): string[] {
  const logins = [...auth.authPaths, ...Object.values(auth.logins).flatMap(({ path }) => path ?? [])];
  return [...new Set(['/', ...logins.map((path) => path.replace(/\?.*/, '').replace(/[^/]+\/?$/, ''))])];
}
