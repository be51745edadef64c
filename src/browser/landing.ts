import type { Page } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import type { Route } from '../config/schema.ts';
import { sourceWith } from './source-with.ts';

export type Landing = 'there' | 'signed-out' | 'elsewhere';

/** Where a page is meant to be. Places are spelled by `placeOf`. */
interface Destination {
  origin: string;
  place: string;
  /** Parameters that have to survive. The app may add others. */
  query?: [string, string][];
  /** Whether any other page of the app will do as well. */
  anywhere: boolean;
  /** Whether a plain `#name` tells pages apart, and is more than a spot on one. */
  anchors: boolean;
  authPlaces?: string[];
  signedOutSelector?: string;
}
declare const TO: Destination;

/** Judges an open page as the page script does. */
export function landingOf(page: Page, config: Config, url: string): Promise<Landing> {
  return page.evaluate(`(() => { ${landingSource(config, url)}; return judgeLanding() })()`);
}

/** Declares `judgeLanding` for one URL. */
export function landingSource(config: Config, url: string, redirect?: Route['expectRedirect']): string {
  const to = destinationOf(config, url, redirect);
  return [placeOf, to.query ? queryOf : '', sourceWith(judgeLanding, 'TO', { ...to })].join(';');
}

function destinationOf({ appUrl, auth }: Config, url: string, redirect?: Route['expectRedirect']): Destination {
  const wanted = new URL(typeof redirect === 'string' ? routeUrl(appUrl, redirect) : url);
  const authUrls = auth.authPaths.map((path) => new URL(routeUrl(appUrl, path)));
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
    anywhere: redirect === true,
    anchors,
    authPlaces: authPlaces.length > 0 ? authPlaces : undefined,
    signedOutSelector: isAuthRoute ? undefined : auth.signedOutSelector,
  };
}

// The functions below run inside the page, and can use nothing but each other.

export function judgeLanding(): Landing {
  const shown = (selector: string): number =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()).length;
  const place = placeOf(location, TO.anchors);
  if (location.origin !== TO.origin) return location.host ? 'signed-out' : 'elsewhere';
  if (TO.signedOutSelector && shown(TO.signedOutSelector)) return 'signed-out';
  if (place === TO.place) {
    const isKept = !TO.query || TO.query.every(([name, value]) => queryOf(location).has(name, value));
    return isKept || TO.anywhere ? 'there' : 'elsewhere';
  }
  const isAuthPage = TO.authPlaces ? TO.authPlaces.some((at) => place.concat('?').startsWith(at)) : false;
  // A form with two password fields changes a password.
  if (isAuthPage || shown('[type=password]') === 1) return 'signed-out';
  return TO.anywhere ? 'there' : 'elsewhere';
}

/** One spelling for `/docs`, `/docs/`, `/#/docs` and `/#!/docs`. */
function placeOf({ pathname, hash }: URL | Location, anchors: boolean): string {
  const hashPath = anchors || /^#[!/]/.test(hash) ? hash.split('?')[0] : '';
  return [pathname, hashPath, ''].join('/').replace(/[/#!]+/g, '/');
}

function queryOf({ search, hash }: URL | Location): URLSearchParams {
  return new URLSearchParams([search, hash.split('?')[1]].join('&'));
}
