import type { Page } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import type { Route } from '../config/schema.ts';

export type Landing = 'there' | 'signed-out' | 'elsewhere';

/** Where a page is meant to be. Places are spelled by `placeOf`. */
export interface Destination {
  origin: string;
  place: string;
  /** Parameters that have to survive. The app may add others. */
  query: [string, string][];
  /** Whether any other page of the app will do as well. */
  anywhere: boolean;
  /** Whether a plain `#name` tells pages apart, and is more than a spot on one. */
  anchors: boolean;
  authPlaces: string[];
  signedOutSelector?: string;
}

export function destinationOf({ appUrl, auth }: Config, url: string, redirect?: Route['expectRedirect']): Destination {
  const wanted = new URL(typeof redirect === 'string' ? routeUrl(appUrl, redirect) : url);
  const authUrls = auth.authPaths.map((path) => new URL(routeUrl(appUrl, path)));
  const anchors = [wanted, ...authUrls].some(({ hash }) => /^#\w/.test(hash));
  const root = placeOf(new URL(appUrl), false);
  const place = placeOf(wanted, anchors);
  // A login at the root covers only the root: as a leading segment it would cover the whole app.
  const authPlaces = authUrls.map((authUrl) => placeOf(authUrl, anchors)).map((at) => (at === root ? `${at}?` : at));
  const isAuthRoute = authPlaces.some((at) => `${place}?`.startsWith(at));
  return {
    origin: wanted.origin,
    place,
    query: [...new URLSearchParams(queryOf(wanted))],
    anywhere: redirect === true,
    anchors,
    authPlaces,
    signedOutSelector: isAuthRoute ? undefined : auth.signedOutSelector,
  };
}

/** Judges an open page as the page script does. */
export function landingOf(page: Page, config: Config, url: string): Promise<Landing> {
  const destination = JSON.stringify(destinationOf(config, url));
  return page.evaluate(`{ ${placeOf}; ${queryOf}; (${judgeLanding})(${destination}) }`);
}

// The three functions below run inside the page, and can use nothing but each other.

export function judgeLanding(to: Destination): Landing {
  const shown = (selector: string): number =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()).length;
  const place = placeOf(location, to.anchors);
  if (location.origin !== to.origin) return location.host ? 'signed-out' : 'elsewhere';
  if (to.signedOutSelector && shown(to.signedOutSelector)) return 'signed-out';
  if (place === to.place) {
    const kept = to.query.every(([name, value]) => new URLSearchParams(queryOf(location)).has(name, value));
    return kept || to.anywhere ? 'there' : 'elsewhere';
  }
  // A form with two password fields changes a password.
  // biome-ignore lint/style/useTemplate: the page script has no backticks
  if (to.authPlaces.some((at) => (place + '?').startsWith(at)) || shown('[type=password]') === 1) return 'signed-out';
  return to.anywhere ? 'there' : 'elsewhere';
}

/** One spelling for `/docs`, `/docs/`, `/#/docs` and `/#!/docs`. */
export function placeOf({ pathname, hash }: URL | Location, anchors: boolean): string {
  const hashPath = anchors || /^#[!/]/.test(hash) ? hash.split('?')[0] : '';
  return [pathname, hashPath, ''].join('/').replace(/[/#!]+/g, '/');
}

export function queryOf({ search, hash }: URL | Location): string {
  return [search, hash.split('?')[1]].join('&');
}
