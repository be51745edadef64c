import { getDomain } from 'tldts';

export interface AppAddress {
  appUrl: string;
  appOrigins: readonly string[];
}

/**
 * Matches a loopback host after `URL` has normalised it: `127.1` becomes `127.0.0.1`, and `[::ffff:127.0.0.1]` becomes
 * `[::ffff:7f00:1]`.
 */
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(7f\w\w:\w+|0:0)\])$/;

/**
 * Whether a URL belongs to the app: it is on the site of `appUrl`, on one of `appOrigins`, or on loopback. This only
 * decides which requests and errors count as the app's. Credentials and `testData` have their own lists of origins.
 */
export function isAppUrl(address: string, { appUrl, appOrigins }: AppAddress): boolean {
  if (address.startsWith(`${appUrl}/`)) return true;
  const url = URL.parse(address.replace(/^ws/, 'http'));
  if (!url) return false;
  return (
    isLoopback(url.hostname) ||
    siteOf(address) === siteOf(appUrl) ||
    appOrigins.some((origin) => URL.parse(origin)?.origin === url.origin)
  );
}

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname);
}

/** A site is a registrable domain, so `api.example.com:8443` is on the same site as `www.example.com`. */
export function siteOf(url: string): string {
  const host = URL.parse(url)?.hostname ?? '';
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

/** A URL's port, or the default port of its scheme. */
export function portOf(url: string): number {
  const { port, protocol } = new URL(url);
  return Number(port || (protocol.endsWith('s:') ? 443 : 80));
}
