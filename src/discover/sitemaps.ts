import type { Config } from '../config/resolve.ts';
import { MAX_ROUTES, routeOf } from '../config/routes.ts';
import { fetchFromApp } from '../recovery/health.ts';
import { messageOf } from '../system/errors.ts';
import { scopeOf } from './scope.ts';
import { MAX_SITEMAP_BYTES, parseSitemap, SitemapError, TOO_LARGE } from './sitemap-file.ts';

/** The maximum URL length that the sitemap protocol allows. */
const LONGEST_ADDRESS = 2048;
const MOST_FILES = 200;
const MOST_REDIRECTS = 5;

/** The routes in the app's sitemaps. Every URL in them is mapped onto `appUrl`, so no other host is ever contacted. */
export async function sitemapRoutes(
  config: Config,
  warn: (text: string) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const { appUrl } = config;
  const { origin } = new URL(appUrl);
  const roots = [...new Set([appUrl, origin])];
  const robots = await Promise.all(
    roots.map((root) => download(config, `${root}/robots.txt`, signal).catch(() => undefined)),
  );
  const named = robots.flatMap((bytes) => [
    ...new TextDecoder().decode(bytes).matchAll(/^[ \t]*sitemap[ \t]*:[ \t]*(\S+)/gim),
  ]);
  const guessed = roots.map((root) => `${root}/sitemap.xml`);
  // Iterating over a Set also visits the entries added meanwhile, so sitemaps listed in an index are read too, once
  // each.
  const files = new Set([...named.flatMap(([, address = '']) => onApp(appUrl, address) ?? []), ...guessed]);
  const routes = new Set<string>();

  let count = 0;
  for (const file of files) {
    if (count++ >= MOST_FILES || routes.size >= MAX_ROUTES) {
      warn(`Only the first ${count - 1} sitemaps were read, with ${routes.size} routes.`);
      break;
    }
    try {
      const bytes = await download(config, file, signal);
      const sitemap = bytes && parseSitemap(bytes);
      if (!sitemap && !guessed.includes(file) && !isExcluded(config, file))
        warn(`The sitemap ${file} is listed, but is not there.`);
      for (const address of sitemap?.sitemaps ?? []) files.add(onApp(appUrl, address) ?? file);
      for (const address of sitemap?.pages ?? []) {
        const route = routeOf(appUrl, onApp(appUrl, address) ?? 'about:blank');
        if (route) routes.add(route);
      }
    } catch (error) {
      signal.throwIfAborted();
      warn(
        `The sitemap ${file} ${error instanceof SitemapError ? error.message : `cannot be fetched (${messageOf(error)}).`}`,
      );
    }
  }
  return [...routes];
}

/** Maps a URL onto the app. Adds the base path if needed, since a sitemap often lists production URLs that lack it. */
function onApp(appUrl: string, address: string): string | undefined {
  const url = URL.parse(address, `${appUrl}/`);
  if (!url || address.length > LONGEST_ADDRESS || !/^https?:$/.test(url.protocol)) return undefined;
  const { origin } = new URL(appUrl);
  const rest = url.pathname + url.search + url.hash;
  return url.origin === origin || routeOf(appUrl, origin + rest) ? origin + rest : appUrl + rest;
}

function isExcluded(config: Config, url: string): boolean {
  const route = routeOf(config.appUrl, url);
  return route !== undefined && scopeOf(config).isExcluded(route);
}

/**
 * Downloads a file, or returns undefined if it does not exist. It is not unzipped here, so that the size limit can be
 * enforced later.
 */
async function download(config: Config, url: string, signal: AbortSignal, redirects = 0): Promise<Buffer | undefined> {
  if (isExcluded(config, url)) return undefined;
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(config.navigationTimeout)]);
  const response = await fetchFromApp(config, url, deadline, { accept: '*/*', 'accept-encoding': 'gzip' });
  if (!response.ok) {
    await response.body?.cancel();
    const location = URL.parse(response.headers.get('location') ?? url, url);
    const next = location && onApp(config.appUrl, location.href);
    const isSitemap = next && next !== url && /sitemap|robots|\.(xml|gz|txt)\b/i.test(next);
    return isSitemap && redirects < MOST_REDIRECTS ? download(config, next, signal, redirects + 1) : undefined;
  }

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_SITEMAP_BYTES) throw new SitemapError(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
