// Decides whether a navigation reached the intended page. These functions also run in pages, so use no imports.

export type Landing = 'there' | 'signed-out' | 'elsewhere';

/** The config's settings on where a URL should lead. Paths are relative to `appUrl`. */
export interface Expectation {
  appUrl: string;
  expectRedirect?: string | boolean;
  authPaths?: readonly string[];
  signedOutSelector?: string;
}

/** The location at which a navigation should end. A "place" is a path normalized by `placeOf`. */
export interface Destination {
  origin: string;
  place: string;
  /** Query parameters that the page's address must still have. The app may add others. */
  query?: [string, string][];
  /** Whether a redirect to any other page of the app is acceptable too. */
  anywhere: boolean;
  /** Whether a plain `#name` fragment identifies a page, instead of an anchor within a page. */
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
  // Sign-in paths match as prefixes, except for the root path, which would then match every page of the app.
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
  // A single password field means a sign-in form. Two would mean a "change password" form.
  if (isAuthPage || shown('[type=password]').length === 1) return 'signed-out';
  return TO.anywhere ? 'there' : 'elsewhere';
}

/** Normalizes a URL's path, so that `/docs`, `/docs/`, `/#/docs` and `/#!/docs` give the same string. */
export function placeOf({ pathname, hash }: URL | Location, anchors: boolean): string {
  const hashPath = anchors || /^#[!/]/.test(hash) ? hash.split('?')[0] : '';
  return [pathname, hashPath, ''].join('/').replace(/[/#!]+/g, '/');
}

export function queryOf({ search, hash }: URL | Location): URLSearchParams {
  return new URLSearchParams([search, hash.split('?')[1]].join('&'));
}
