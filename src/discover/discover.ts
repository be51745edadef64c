import { checkAccounts, type SessionStore } from '../browser/auth/session-store.ts';
import { Browsers } from '../browser/browsers.ts';
import { accountOf, NO_SECTION, sectionsOf } from '../config/accounts.ts';
import { holdsKnownSecret } from '../config/address-secrets.ts';
import { keyOf } from '../config/plain-address.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { createRedactor } from '../config/secrets.ts';
import { holdsTestData } from '../config/test-data.ts';
import { newSessions } from '../drivers/driver-context.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import { SetupError } from '../system/errors.ts';
import { plural, shortList } from '../system/text.ts';
import { type Crawled, crawl } from './crawl.ts';
import { guardSignIn } from './crawl-rules.ts';
import { fileRoutes } from './file-routers.ts';
import type { FoundAddress } from './frontier.ts';
import { Patterns } from './patterns.ts';
import { WHY } from './reasons.ts';
import { RoleSession } from './role-session.ts';
import { openRoleTabs } from './role-tabs.ts';
import { type CrawlScope, scopeOf } from './scope.ts';
import { sitemapRoutes } from './sitemaps.ts';

/** The result of crawling the app as one role. An empty `role` is the signed-out visitor. */
export interface RoleRoutes extends Crawled {
  /** The config's sections that use this role. May be empty for the signed-out visitor. */
  sections: string[];
  role: string;
  patterns: Patterns;
}

export interface SearchOptions {
  maxPages?: number;
  /** Throw an error, instead of only warning, if a role cannot sign in. */
  mustSignIn?: boolean;
  /** Skip the signed-out crawl. */
  onlyRoles?: boolean;
}

export interface Search extends SearchOptions {
  signal: AbortSignal;
  say(text: string): void;
  warn(text: string): void;
  progress(text: string): void;
}

/** The state that the crawls of all roles share. */
interface CrawlContext extends Search {
  config: Config;
  browsers: Browsers;
  sessions: SessionStore;
  /** The routes found in the files of a file-based router, such as `pages/` in Next.js. */
  declared: string[];
  /** The routes listed in the app's sitemaps. */
  listed: string[];
  scope: CrawlScope;
  hazards: Map<string, string | undefined>;
  holdsKnownSecret(route: string): boolean;
}

/** The default sign-in paths of common frameworks. They are tried if no crawled page leads to a sign-in. */
const USUAL_SIGN_IN_PATHS = ['/login', '/signin', '/users/sign_in', '/accounts/login/', '/admin/'];

/**
 * Finds routes in sitemaps, in the project's files and by following links, both signed out and as each role. If the
 * signal aborts, returns what was found so far.
 */
export async function discoverRoutes(config: Config, search: Search): Promise<RoleRoutes[]> {
  const crawls: RoleRoutes[] = [];
  try {
    for await (const roleRoutes of crawlEachRole(config, search)) crawls.push(roleRoutes);
  } catch (error) {
    if (!search.signal.aborted || crawls.length === 0) throw error;
  }
  return crawls;
}

async function* crawlEachRole(config: Config, search: Search): AsyncGenerator<RoleRoutes> {
  const { signal, say, warn } = search;
  checkAccounts(config);
  if (sectionsOf(config).some((section) => accountOf(config, section).role)) requireTestDataToSignIn(config);
  // `discover.exclude` may match routes of the config, so with any exclusions the health check requests only `/`.
  await using _app = await ensureApp(config, signal, { say, onlyRoot: config.discover.exclude.length > 0 });
  const sessions = newSessions(config);
  await using browsers = new Browsers({
    config,
    sessions,
    sandbox: {},
    prepareSignIn: (context) => guardSignIn(context, config),
  });
  const declared = fileRoutes(config.projectDir);
  const listed = await sitemapRoutes(config, warn, signal);
  const scope = scopeOf(config);
  const { redact } = createRedactor(config);
  const context: CrawlContext = {
    ...{ ...search, config, browsers, sessions, declared, listed, scope },
    hazards: new Map(),
    holdsKnownSecret: (route) => holdsKnownSecret(route, redact),
  };
  const byRole = Map.groupBy(sectionsOf(config), (section) => accountOf(config, section).role);

  // Crawl signed in first. Only then is the sign-out link visible, and the signed-out crawl must avoid that URL too.
  for (const role of [...new Set([...byRole.keys(), ''])].sort((a, b) => Number(!a) - Number(!b))) {
    signal.throwIfAborted();
    if (!role && search.onlyRoles) continue;
    const roleRoutes = await crawlAsRole(role, byRole.get(role) ?? [], context);
    if (!roleRoutes) continue;
    say(`${nameOf(role)}: opened ${plural(roleRoutes.opened, 'page')}, and kept ${roleRoutes.pages.length}.`);
    yield roleRoutes;
  }
}

/** Throws unless the app holds only test data. Just opening a page while signed in can change data. */
function requireTestDataToSignIn(config: Config): void {
  if (holdsTestData(config)) return;
  const { origin } = new URL(config.appUrl);
  throw new SetupError(
    `A signed-in crawl can change data, and ${origin} is not this machine. If it holds only test data, ` +
      `add testData: ['${origin}'] to the config, or give init --test-data.`,
  );
}

/** Signs in as a role and crawls the app. Returns undefined if the role cannot sign in. */
async function crawlAsRole(role: string, sections: string[], context: CrawlContext): Promise<RoleRoutes | undefined> {
  const { config, browsers, sessions, scope, signal } = context;
  const [section = NO_SECTION] = sections;
  const configured = sections.flatMap((name) => config.routes[name] ?? []).map(({ path }) => path);
  const startPaths = startPathsOf(config);
  const isAllowed = (route: string): boolean => !scope.isExcluded(route);
  const giveUp = (message: string): undefined => {
    if (context.mustSignIn) throw new SetupError(message);
    context.warn(message);
  };
  const lacksSession = (): boolean => role !== '' && !sessions.roleOf(section).session;

  for (const guess of [undefined, ...USUAL_SIGN_IN_PATHS.filter(isAllowed)]) {
    const first = guess ?? configured.find(isAllowed) ?? startPaths.findLast(isAllowed);
    const signIn = first
      ? await browsers.signIn({ role: sessions.roleOf(section), target: {} }, routeUrl(config.appUrl, first), signal)
      : {};
    if ('detail' in signIn) return giveUp(`Nothing was crawled as ${role}. ${signIn.detail}`);
    if (guess && lacksSession()) continue;

    const starts = [
      ...[...startPaths, ...(guess ? [guess] : [])].map((route) => ({ route })),
      ...scope.starts.map((route) => ({ route, isGuess: true })),
    ];
    const roleRoutes = { sections, role, ...(await crawlFrom({ section, role, starts, configured }, context)) };
    if (!lacksSession() || signal.aborted) return roleRoutes;
  }
  return giveUp(
    `Nothing was crawled as ${role}: no page leads to a sign-in. Add the path of the sign-in page to auth.authPaths.`,
  );
}

async function crawlFrom(
  {
    section,
    role,
    starts,
    configured,
  }: { section: string; role: string; starts: FoundAddress[]; configured: string[] },
  context: CrawlContext,
): Promise<Omit<RoleRoutes, 'sections' | 'role'>> {
  const {
    config,
    browsers,
    sessions,
    declared,
    scope,
    signal,
    progress,
    maxPages = config.discover.maxPages,
  } = context;
  const patterns = new Patterns(declared);
  const hasParameter = (route: string): boolean => route.includes('[');
  const files = declared.filter((route) => !hasParameter(route));
  const stored = sessions.roleOf(section);
  await using tabs = await openRoleTabs(config, browsers, stored, signal);
  const session = new RoleSession({
    open: tabs.open,
    signIn: tabs.signIn,
    hasSession: () => stored.session !== undefined,
    guardedRoute: stored.guardedUrl && routeOf(config.appUrl, stored.guardedUrl),
    onSignOut: (route) => context.hazards.set(keyOf(route), WHY.endsSession),
    onLost(suspects) {
      const pages = `One of these pages may have ended it: ${shortList(suspects, suspects.length)}`;
      context.warn(
        `The session of ${role} ended, and signing in again failed. ${pages}. Add that page to discover.exclude.`,
      );
    },
  });
  const crawled = await crawl({
    ...context,
    appUrl: config.appUrl,
    patterns,
    maxPages,
    starts,
    open: role ? (route, refusalOf) => session.open(route, refusalOf) : tabs.open,
    finish: () => session.finish(),
    listed: [...files, ...context.listed],
    required: [...files, ...configured].filter(scope.isIncluded),
    onProgress({ route, opened, screens, waiting }) {
      const counts = `${plural(screens, 'screen')}, ${opened} of at most ${plural(maxPages, 'page')} opened, ${waiting} waiting`;
      progress(`${nameOf(role)}: ${counts} · ${route}`);
    },
  });

  const met = [...crawled.pages.map(({ route }) => route), ...crawled.leftOut.keys()];
  const filled = new Set(met.map((route) => patterns.pathPatternOf(route)));
  const unfilled = signal.aborted ? [] : declared.filter((route) => hasParameter(route) && !filled.has(route));
  for (const pattern of unfilled) crawled.leftOut.set(pattern, { why: WHY.noValue });
  return { ...crawled, patterns };
}

function nameOf(role: string): string {
  return role ? `As ${role}` : 'Signed out';
}

/** The paths where a crawl starts: `/`, and each sign-in page's parent (`/admin/`), which often has no link to it. */
function startPathsOf({ auth }: Config): string[] {
  const logins = [...auth.authPaths, ...Object.values(auth.logins).flatMap(({ path }) => path ?? [])];
  return [...new Set(['/', ...logins.map((path) => path.replace(/\?.*/, '').replace(/[^/]+\/?$/, ''))])];
}
