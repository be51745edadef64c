import { SetupError } from '../system/errors.ts';
import type { ParsedConfig, Route } from './schema.ts';

export const MAX_ROUTES = 100_000;
const MAX_ROUTE_BYTES = 8192;
const FULL_URL = /^([a-z][a-z\d+.-]*:\/\/|\/\/|(javascript|data|about|mailto|file|blob):)/i;
const PLACEHOLDER = /\/(:[a-z_]\w*[?*+]?|\[[^/]+\]|\{\w+\}|<[\w:]+>|\*+)(?=\/|$)/i;

/** Validates `appUrl`, and normalises it to its origin and base path, with no trailing slash. `place` is for errors. */
export function parseAppUrl(typed: string, place = 'appUrl'): string {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SetupError(`${place} is ${JSON.stringify(typed)}; it must be an address such as http://localhost:3000.`);
  }
  if (url.username || url.password) {
    throw new SetupError(
      `${place} contains a user name or password. Give them as auth: { basic: { username, password } } instead.`,
    );
  }
  if (url.search || url.hash.replace(/^#\/?/, '')) {
    throw new SetupError(
      `${place} has a ? or # part. Remove that part from ${place}, and add it to the routes that need it.`,
    );
  }
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '');
}

export function routeUrl(appUrl: string, route: string): string {
  return new URL(appUrl + route).href;
}

/** The route of a URL, or undefined if the URL is outside the app. */
export function routeOf(appUrl: string, address: string): string | undefined {
  const url = URL.parse(address, appUrl);
  if (!url) return undefined;
  const full = url.origin + url.pathname + url.search + url.hash;
  const rest = full.slice(appUrl.length);
  if (!full.startsWith(appUrl) || !/^([/?#]|$)/.test(rest)) return undefined;
  return rest.startsWith('/') ? rest : `/${rest}`;
}

/**
 * Normalises a route that the user typed: with or without a leading slash, or as a full URL. `place` names its config
 * key for errors.
 */
export function parseRoute(appUrl: string, typed: string, place: string): string {
  const refuse = (why: string): SetupError =>
    new SetupError(`${place} is ${JSON.stringify(typed.slice(0, 80))}; ${why}`);
  if (Buffer.byteLength(typed) > MAX_ROUTE_BYTES) throw refuse('a route can be 8 KB at most.');
  if (/\p{Cc}/u.test(typed))
    throw refuse('it contains a line break or another control character. Give each route its own entry.');

  const { host, protocol } = new URL(appUrl);
  const address = typed.startsWith(`${host}/`) ? `${protocol}//${typed}` : typed;
  const route = FULL_URL.test(address) ? routeOf(appUrl, address) : address.replace(/^(\.\/|\/)?/, '/');
  if (!route || !routeOf(appUrl, appUrl + route)) throw refuse(`it is outside the app at ${appUrl}. Give a path.`);
  const placeholder = placeholderIn(route);
  if (placeholder) throw refuse(`${placeholder} is a placeholder. Put a real value in its place.`);
  return route;
}

export function placeholderIn(route: string): string | undefined {
  return PLACEHOLDER.exec(route.replace(/\?.*/, ''))?.[1];
}

export function parseRoutes(appUrl: string, sections: ParsedConfig['routes']): Record<string, Route[]> {
  const total = Object.values(sections).reduce((sum, routes) => sum + routes.length, 0);
  if (total > MAX_ROUTES) {
    throw new SetupError(`routes has ${total} entries; a sweep takes 100,000 at most. Split the config.`);
  }

  const parseSection = (section: string, entries: readonly (string | Route)[]): Route[] => {
    const routes = new Map<string, Route>();
    for (const [index, entry] of entries.entries()) {
      const place = `routes.${section}[${index}]`;
      const route = typeof entry === 'string' ? { path: entry } : { ...entry };
      route.path = parseRoute(appUrl, route.path, place);
      if (typeof route.expectRedirect === 'string') {
        route.expectRedirect = parseRoute(appUrl, route.expectRedirect, `${place}.expectRedirect`);
      }
      routes.set(route.path, { ...routes.get(route.path), ...route });
    }
    return [...routes.values()];
  };
  return Object.fromEntries(Object.entries(sections).map(([name, entries]) => [name, parseSection(name, entries)]));
}

/** Whether opening this route is likely to end the session. */
export function signsOut(route: string, signOutPath?: string): boolean {
  return route === signOutPath || /[/=#](log|sign)[_-]?(out|off)(\.\w+)?\/?($|[?&#])/i.test(route);
}
