// What an address says by itself, before it is opened.

const ID = /^(-?\d[\d.:_-]*|[\da-f-]{16,}|(?=.*\d.*\d)(?=.*[a-z])[\w-]{16,}|[a-z]{1,5}[_-]?\d{3,})$/i;
const TRACKING =
  /^(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium)|\w*clid|[gw]braid|gad_\w+|mc_[ce]id|_ga|_gl|_hs\w+|igshid|mkt_tok|srsltid|ref_(src|url))$/i;
const PREFERENCE =
  /^(set[_-]?)?(lang(uage)?|locale|hl|theme|skin|style|color[_-]?(scheme|mode)|currency|time[_-]?zone|tz|density|zoom|whitespace|(show|hide|toggle)[_-]\w+)$/i;
const SETS_PREFERENCE = /\/(set|switch|change|toggle)[_/-]?(lang(uage)?|locale|theme|currency)\b/i;
const SORTS_OR_SEARCHES =
  /^(sort|order|direction|filter|per[_-]?page|page[_-]?size)|^(o|q|dir|query|search|limit|offset|cursor|ref|referr?er|via)$/i;
const CHOOSES_SCREEN =
  /^((\w+[_-]|sub)?tab|tab[_-]\w+|view|section|screen|page|panel|step|action|act|op|cmd|do|module|controller|route)$/i;
const SECRET_VALUE =
  /([?&;][^=&?#]*(key|tok|secret|pass|auth(?!or)|(?<![a-z])(sig|sid)|sess|[cx]srf|nonce|jwt)[^=&#]*=)[^&#]{8,}/gi;

/** One spelling for `/docs` and `/docs/`, for `/` and `/#/`, and for the same parameters in any order. */
export function keyOf(route: string): string {
  return route
    .replace(/#!?\/?$/, '')
    .replace(/\/+(?=$|[?#])/g, '')
    .replace(/\?([^#]*)/g, (_, query: string) => query && `?${query.split('&').sort().join('&')}`);
}

/** The path of a hash route follows as `#`, and then its own segments. */
export function segmentsOf(route: string): string[] {
  return route
    .replace(/\?[^#]*/g, '')
    .replace('#', '/#')
    .split('/')
    .filter(Boolean);
}

export function isId(text: string): boolean {
  return ID.test(text);
}

export function pathOf(route: string): string {
  return `/${segmentsOf(route).join('/')}`;
}

export function parametersOf(route: string): [name: string, value: string][] {
  return [...route.matchAll(/\?([^#]*)/g)].flatMap(([, query]) => [...new URLSearchParams(query)]);
}

/** Without an anchor and tracking parameters, which change no page. */
export function tidied(route: string): string {
  return withoutParameters(route.replace(/#(?![!/]).*/, ''), TRACKING);
}

/** Many apps store a language, a theme or a diff style as soon as an address names it. */
export function withoutPreferences(route: string): string {
  return withoutParameters(route, PREFERENCE);
}

export function mayStorePreference(route: string): boolean {
  return SETS_PREFERENCE.test(route) || parametersOf(route).some(([name]) => PREFERENCE.test(name));
}

/** For printing: a feed's address often holds the user's access key. */
export function withSecretsMasked(route: string): string {
  return route.replace(SECRET_VALUE, '$1***');
}

/** What a parameter is usually for, going by its name. */
export function purposeOf(name: string): 'listing' | 'screen' | 'unknown' {
  if (SORTS_OR_SEARCHES.test(name)) return 'listing';
  return CHOOSES_SCREEN.test(name) ? 'screen' : 'unknown';
}

/** Such as `do=edit`, but not `page=2`. */
export function choosesScreen([name, value]: [string, string]): boolean {
  return purposeOf(name) === 'screen' && value !== '' && !isId(value);
}

/** What is left keeps its spelling. */
function withoutParameters(route: string, names: RegExp): string {
  return route.replace(/\?([^#]*)/g, (_, query: string) => {
    const kept = query.split('&').filter((pair) => pair && !names.test(pair.replace(/=.*/, '')));
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });
}
