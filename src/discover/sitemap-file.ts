import { gunzipSync } from 'node:zlib';
import { messageOf } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';

export const MAX_SITEMAP_BYTES = 50 * 1024 * 1024;

/** The URLs in one sitemap file. A normal sitemap lists `pages`, and a sitemap index lists further `sitemaps`. */
export interface SitemapFile {
  pages: string[];
  sitemaps: string[];
}

/** A problem with a sitemap. Its message completes "The sitemap <url> …". */
export class SitemapError extends Error {}

export const TOO_LARGE = 'is larger than 50 MB once unzipped. Split it, and list the parts in an index.';

/** Reads a sitemap, an index or a plain list of URLs. Undefined for an app's catch-all HTML page. */
export function parseSitemap(received: Buffer): SitemapFile | undefined {
  // Unzip twice, since the server may gzip a .gz file again for transfer.
  const bytes = unzipped(unzipped(received));
  const start = new TextDecoder().decode(bytes.subarray(0, 1024)).trimStart();
  if (!start && bytes.length <= 1024) throw new SitemapError('is empty.');
  if (/^(<!--((?!-->).)*-->\s*)*<(!doctype html|html|head|body|meta|title|h1|div|p)\b/is.test(start)) return undefined;
  if (/^https?:/.test(start))
    return {
      pages: new TextDecoder()
        .decode(bytes)
        .split(/[\r\n]+/)
        .flatMap((line) => line.trim() || []),
      sitemaps: [],
    };

  const root = rootOf(bytes);
  const kind = localName(root);
  if (kind !== 'urlset' && kind !== 'sitemapindex')
    throw new SitemapError(`is not a sitemap: it begins with <${cut(kind, 40)}>.`);
  const addresses = elementsOf(root)
    .flatMap(elementsOf)
    .filter((element) => localName(element) === 'loc')
    .map(({ children }) =>
      children
        .filter((child) => typeof child === 'string')
        .join('')
        .trim(),
    )
    .filter(Boolean);
  return kind === 'urlset' ? { pages: addresses, sitemaps: [] } : { pages: [], sitemaps: addresses };
}

function unzipped(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES });
  } catch (error) {
    throw new SitemapError(error instanceof RangeError ? TOO_LARGE : `cannot be unzipped (${messageOf(error)}).`);
  }
}

function rootOf(bytes: Buffer): Bun.XML.Node {
  // Skip to `<?xml`. Templates often put a blank line or a comment before it, which a strict XML parser rejects.
  const first = Math.max(0, bytes.subarray(0, 1024).indexOf('<?xml '));
  try {
    return Bun.XML.parse(bytes.subarray(first), { compact: false });
  } catch (error) {
    throw new SitemapError(`is not well-formed XML (${cut(oneLine(messageOf(error)), 200)}).`);
  }
}

function elementsOf({ children }: Bun.XML.Node): Bun.XML.Node[] {
  return children.filter((child) => typeof child === 'object' && 'name' in child);
}

function localName({ name }: Bun.XML.Node): string {
  return name.slice(name.indexOf(':') + 1);
}
