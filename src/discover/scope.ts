import { decoded, parametersOf } from '../config/address-parts.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf } from '../config/routes.ts';

type Pattern = string | RegExp;

/** Matches routes against the `discover.include` and `discover.exclude` settings. */
export interface CrawlScope {
  isExcluded(route: string): boolean;
  isIncluded(route: string): boolean;
  /** The literal paths in `include`. They are opened even if no page links to them. */
  starts: string[];
}

export function scopeOf({ appUrl, discover }: Pick<Config, 'appUrl' | 'discover'>): CrawlScope {
  const basePath = new URL(appUrl).pathname.replace(/\/$/, '');
  const asRoute = (pattern: Pattern): Pattern =>
    typeof pattern === 'string' && /^https?:\/\//.test(pattern) ? (routeOf(appUrl, pattern) ?? pattern) : pattern;
  const matcherOfAll = (patterns: readonly Pattern[]): ((route: string) => boolean) => {
    const matchers = patterns.map(asRoute).map(matcherOf);
    return (route) => matchers.some((matches) => matches(route) || (basePath !== '' && matches(basePath + route)));
  };
  const paths = discover.include.map(asRoute).filter((pattern) => typeof pattern === 'string');
  return {
    isExcluded: matcherOfAll(discover.exclude),
    isIncluded: discover.include.length > 0 ? matcherOfAll(discover.include) : () => true,
    starts: paths.map((path) => path.replace(/\/\*+$/, '')).filter((path) => /^\/[^*]*$/.test(path)),
  };
}

/**
 * Builds a matcher for a pattern. `/admin` matches that path and everything below it, `do=edit` a parameter, and
 * `/wiki?do=edit` both. Any other text matches anywhere in the route.
 */
function matcherOf(pattern: Pattern): (route: string) => boolean {
  if (pattern instanceof RegExp) return (route) => [route, decoded(route)].some((text) => text.search(pattern) >= 0);
  const spelled = pattern.replace(/^&?(?=[^*/?=]+=)/, '?');
  if (!/^[/?]/.test(spelled)) {
    const anywhere = new RegExp(wildcards(decoded(spelled), '.*'), 'i');
    return (route) => anywhere.test(decoded(route));
  }

  const [path = '', query] = spelled.split(/\?(.*)/);
  const hasPath = pathMatcher(decoded(path));
  const parameters = [...new URLSearchParams(query)].map(
    ([name, value]) => new RegExp(`^${wildcards(`${name}=${value || '*'}`, '.*')}$`, 'is'),
  );
  return (route) => {
    const given = parametersOf(route);
    return hasPath(route) && parameters.every((wanted) => given.some((pair) => wanted.test(pair.join('='))));
  };
}

function pathMatcher(path: string): (route: string) => boolean {
  const folder = path.replace(/\/+/g, '/').replace(/(\/\*\*)?\/?$/, '');
  const source = folder.split('/**/').map((part) =>
    part
      .split('**')
      .map((text) => wildcards(text, '[^/]*'))
      .join('.*'),
  );
  const matcher = new RegExp(`^${source.join('/(.*/)?')}(/|#|$)`, 'i');
  return (route) => {
    const place = decoded(route.replace(/\?[^#]*/g, '')).replace(/\/+/g, '/');
    // Also match the path inside a hash route, such as `/admin` in `/#/admin`.
    return [place, ...(/#!?(\/.*)/.exec(place)?.slice(1) ?? [])].some((one) => matcher.test(one.replace(/\/$/, '')));
  };
}

function wildcards(text: string, star: string): string {
  return text.split(/\*+/).map(RegExp.escape).join(star);
}
