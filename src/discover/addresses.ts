// Normalises routes, and recognises parameters that do not select a page.

import { parametersOf } from '../config/address-parts.ts';

const TRACKING =
  /^(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium)|\w*clid|[gw]braid|gad_\w+|mc_[ce]id|_ga|_gl|_hs\w+|igshid|mkt_tok|srsltid|ref_(src|url))$/i;
/** Where cookies are off, some servers carry the session in each link. */
const SESSION_ID = /^(phpsessid|jsessionid|cfid|cftoken)$/i;
const PREFERENCE =
  /^(set[_-]?)?(lang(uage)?|locale|hl|theme|skin|style|color[_-]?(scheme|mode)|currency|time[_-]?zone|tz|density|zoom|whitespace|(show|hide|toggle)[_-]\w+)$/i;
/** `mode` may as well choose a screen, so here the value decides. */
const DISPLAY_MODE = /^((view|display)[_-]?)?(mode|layout)=(grid|list|tiles?|cards?|compact|dark|light)$/i;
const SETS_PREFERENCE = /\/(set|switch|change|toggle)[_/-]?(lang(uage)?|locale|theme|currency)\b/i;

/** A key that is the same for `/docs` and `/docs/`, for `/` and `/#/`, and for the same parameters in any order. */
export function keyOf(route: string): string {
  return route
    .replace(/#!?\/?$/, '')
    .replace(/\/+(?=$|[?#])/g, '')
    .replace(/\?([^#]*)/g, (_, query: string) => query && `?${query.split('&').sort().join('&')}`);
}

/** Removes the anchor, tracking parameters and session id, none of which change the page. */
export function tidied(route: string): string {
  const plain = route.replace(/#(?![!/]).*|;jsessionid=[^/?#]*/gi, '');
  return withoutParameters(plain, ([name = '']) => TRACKING.test(name) || SESSION_ID.test(name));
}

/**
 * Removes parameters such as a language or a theme. Many apps save those to the account as soon as a URL names them.
 */
export function withoutPreferences(route: string): string {
  return withoutParameters(route, isPreference);
}

export function mayStorePreference(route: string): boolean {
  return SETS_PREFERENCE.test(route) || parametersOf(route).some(isPreference);
}

export function withoutQuery(route: string): string {
  return route.replace(/\?[^#]*/, '');
}

function isPreference([name = '', value]: string[]): boolean {
  return PREFERENCE.test(name) || DISPLAY_MODE.test(`${name}=${value}`);
}

/** Drops parameters without re-encoding the others. */
function withoutParameters(route: string, isDropped: (pair: string[]) => boolean): string {
  return route.replace(/\?([^#]*)/g, (_, query: string) => {
    const kept = query.split('&').filter((pair) => pair && !isDropped(pair.split('=')));
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });
}
