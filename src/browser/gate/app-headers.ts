import { presentHeaders } from '../../config/browsers.ts';
import type { Config } from '../../config/resolve.ts';
import type { Header, Rule } from './rules.ts';

/** Headers that a page's scripts cannot set. */
const SET_BY_BROWSER = /^(user-agent|referer|origin|accept-encoding|dnt|upgrade-insecure-requests|sec-.*)$/i;
/** Matches the browser's default values for `Accept`, `Accept-Language` and the cache headers. */
const USUAL_VALUE = /;q=|^(\*\/\*|en-US|no-cache|max-age=0)$/;
/** Matches the `Authorization` value of a page that has no token, such as `Bearer null`. */
const NO_VALUE = /^(\w+ )?(null|undefined)$|^(Bearer|Token)?$/i;

/**
 * Adds `config.headers` to the requests for the origin of `appUrl`, and to no others, since they may be credentials.
 * Playwright's own options would send them along a redirect to another site. This rule checks each hop separately.
 */
export function appHeadersRule({ appUrl, headers: added }: Config): Rule {
  const { origin } = new URL(appUrl);
  return ({ url, headers }) =>
    new URL(url).origin === origin ? { kind: 'pass', headers: withHeaders(headers, presentHeaders(added)) } : undefined;
}

export function hasHeaders({ headers }: Config): boolean {
  return Object.values(headers).some(Boolean);
}

/** Merges the config's headers into a request's. They replace browser defaults, but not values that the page set. */
export function withHeaders(sent: Header[], added: Record<string, string>): Header[] {
  const all = new Map(sent.map((header) => [header.name.toLowerCase(), header]));
  for (const [name, value] of Object.entries(added)) {
    const own = all.get(name.toLowerCase())?.value.trim() ?? '';
    if (/^cookie$/i.test(name)) all.set('cookie', { name, value: withCookies(own, value) });
    else if (SET_BY_BROWSER.test(name) || USUAL_VALUE.test(own) || NO_VALUE.test(own))
      all.set(name.toLowerCase(), { name, value });
  }
  return [...all.values()];
}

function withCookies(own: string, added: string): string {
  const cookies = `${added};${own}`.split(';').map((cookie) => cookie.trim());
  return [...new Map(cookies.filter(Boolean).map((cookie) => [cookie.split('=')[0], cookie])).values()].join('; ');
}
