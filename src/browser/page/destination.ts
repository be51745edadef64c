// These functions also run inside pages, so they use nothing but each other.

export type Landing = 'there' | 'signed-out' | 'elsewhere';

/** What the config says about where a URL should lead. Paths are routes of the app. */
export interface Expectation {
  appUrl: string;
  expectRedirect?: string | boolean;
  authPaths?: readonly string[];
  signedOutSelector?: string;
}

/** Where a page is meant to be. A place is a path in the form that `placeOf` returns. */
export interface Destination {
  origin: string;
  place: string;
  /** Query parameters that the page's address must still have. The app may add others. */
  query?: [string, string][];
  /** Whether any other page of the app will do as well. */
  anywhere: boolean;
  /** Whether a plain `#name` tells pages apart, instead of naming a spot on one page. */
  anchors: boolean;
  authPlaces?: string[];
  signedOutSelector?: string;
}

export function destinationOf(url: string, expectation: Expectation): Destination {
  const { appUrl, expectRedirect, authPaths = [], signedOutSelector } = expectation;
  const wanted = new URL(typeof expectRedirect === 'string' ? appUrl + expectRedirect : url);
  const authUrls = authPaths.map((path) => new URL(appUrl + path));
  const anchors = [wanted, ...authUrls].some(({ hash }) => /^#\w/.test(hash));
  const root = placeOf(new URL(appUrl), false);
  const place = placeOf(wanted, anchors);
  const query = [...queryOf(wanted)];
  // A login at the root covers only the root: as a leading segment it would cover the whole app.
  const authPlaces = authUrls.map((authUrl) => placeOf(authUrl, anchors)).map((at) => (at === root ? `${at}?` : at));
  const isAuthRoute = authPlaces.some((at) => `${place}?`.startsWith(at));
  return {
    origin: wanted.origin,
    place,
    query: query.length > 0 ? query : undefined,
    anywhere: expectRedirect === true,
    anchors,
    authPlaces: authPlaces.length > 0 ? authPlaces : undefined,
    signedOutSelector: isAuthRoute ? undefined : signedOutSelector,
  };
}

export function judgeLanding(TO: Destination): Landing {
  // Only a frame of the same origin has a `contentDocument`.
  const shown = (selector: string, root: Document | null = document): Element[] =>
    [...(root?.querySelectorAll<HTMLIFrameElement>(selector.concat(',iframe,frame')) ?? [])]
      .filter((element) => element.checkVisibility())
      .flatMap((element) => (element.matches(selector) ? element : shown(selector, element.contentDocument)));
  const place = placeOf(location, TO.anchors);
  if (location.origin !== TO.origin) return location.host ? 'signed-out' : 'elsewhere';
  if (TO.signedOutSelector && shown(TO.signedOutSelector)[0]) return 'signed-out';
  if (place === TO.place) {
    const isKept = !TO.query || TO.query.every(([name, value]) => queryOf(location).has(name, value));
    return isKept || TO.anywhere ? 'there' : 'elsewhere';
  }
  const isAuthPage = TO.authPlaces ? TO.authPlaces.some((at) => place.concat('?').startsWith(at)) : false;
  // A form with two password fields changes a password.
  if (isAuthPage || shown('[type=password]').length === 1) return 'signed-out';
  return TO.anywhere ? 'there' : 'elsewhere';
}

/** The same string for `/docs`, `/docs/`, `/#/docs` and `/#!/docs`. */
export function placeOf({ pathname, hash }: URL | Location, anchors: boolean): string {
  const hashPath = anchors || /^#[!/]/.test(hash) ? hash.split('?')[0] : '';
  return [pathname, hashPath, ''].join('/').replace(/[/#!]+/g, '/');
}

export function queryOf({ search, hash }: URL | Location): URLSearchParams {
  return new URLSearchParams([search, hash.split('?')[1]].join('&'));
}
