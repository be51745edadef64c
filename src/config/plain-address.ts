// Normalises routes, and recognises query parameters that do not select a page, such as `utm_source` or `theme`.

import { parametersOf } from './address-parts.ts';

const TRACKING =
  /^(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium)|\w*clid|[gw]braid|gad_\w+|mc_[ce]id|_ga|_gl|_hs\w+|igshid|mkt_tok|srsltid|ref_(src|url))$/i;
/** Query parameters in which some servers put the session id when cookies are off. */
const SESSION_ID = /^(phpsessid|jsessionid|cfid|cftoken)$/i;
const PREFERENCE =
  /^(set[_-]?)?(lang(uage)?|locale|hl|theme|skin|style|color[_-]?(scheme|mode)|currency|time[_-]?zone|tz|density|zoom|whitespace)$/i;
const VIEW_OPTION = /^(show|hide|toggle)[_-]\w+$/i;
/** Matches `mode=grid` and the like. The value is checked too, since `mode=edit` would open a different screen. */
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

/** Removes query parameters such as `lang` or `theme`. Many apps save those to the account when the URL is opened. */
export function withoutPreferences(route: string): string {
  return withoutParameters(route, isPreference);
}

/** Removes query parameters such as `show_closed`. Unlike a language, they change only one list. */
export function withoutViewOptions(route: string): string {
  return withoutParameters(route, ([name = '']) => VIEW_OPTION.test(name));
}

export function mayStorePreference(route: string): boolean {
  return SETS_PREFERENCE.test(route) || parametersOf(route).some(isPreference);
}

export function withoutQuery(route: string): string {
  return route.replace(/\?[^#]*/, '');
}

function isPreference([name = '', value]: string[]): boolean {
  return PREFERENCE.test(name) || VIEW_OPTION.test(name) || DISPLAY_MODE.test(`${name}=${value}`);
}

/** Removes the query parameters that `isDropped` selects, without re-encoding the others. */
function withoutParameters(route: string, isDropped: (pair: string[]) => boolean): string {
  return route.replace(/\?([^#]*)/g, (_, query: string) => {
    const kept = query.split('&').filter((pair) => pair && !isDropped(pair.split('=')));
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });
}
