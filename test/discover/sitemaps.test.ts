import { expect, test } from 'bun:test';
import { gzipSync } from 'node:zlib';
import { resolveConfig } from '../../src/config/resolve.ts';
import { MAX_SITEMAP_BYTES, parseSitemap } from '../../src/discover/sitemap-file.ts';
import { sitemapRoutes } from '../../src/discover/sitemaps.ts';
import { serveApp } from '../rig/app.ts';

const listOf = (root, entry, addresses) =>
  `<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${addresses.map((loc) => `<${entry}><loc>${loc}</loc></${entry}>`).join('\n')}</${root}>`;
const urlset = (...addresses) => listOf('urlset', 'url', addresses);
const CLEAN = urlset('https://shop.test/café?a=1&amp;b=2');

test('an index that lists a gzipped child and itself is read once, and production is never asked', async () => {
  const asked = [];
  const serving =
    (files) =>
    (_, { pathname }) => {
      asked.push(pathname);
      return new Response(files[pathname], { status: files[pathname] ? 200 : 404 });
    };
  await using production = serveApp({ '*': serving({ '/child.xml.gz': urlset('/from-production') }) });
  await using app = serveApp({
    '*': serving({
      '/robots.txt': `\ufeffUser-agent: *\r\nSitemap: ${production.url}/index.xml\r\n`,
      '/index.xml': listOf(
        'sitemapindex',
        'sitemap',
        ['index.xml', 'child.xml.gz', 'gone.xml'].map((file) => `${production.url}/${file}`),
      ),
      '/child.xml.gz': gzipSync(urlset(`${production.url}/a`, `${production.url}/b?page=2`, 'mailto:shop@shop.test')),
    }),
  });
  const warnings = [];
  const config = resolveConfig({ appUrl: app.url, routes: { main: ['/'] } });

  expect(await sitemapRoutes(config, (text) => warnings.push(text), AbortSignal.timeout(60_000))).toEqual([
    '/a',
    '/b?page=2',
  ]);
  expect(asked.sort()).toEqual(['/child.xml.gz', '/gone.xml', '/index.xml', '/robots.txt', '/sitemap.xml']);
  expect(warnings).toEqual([`The sitemap ${app.url}/gone.xml is listed, but is not there.`]);
});

test.each([
  ['a byte order mark', Buffer.from(`\ufeff<?xml version="1.0"?>${CLEAN}`)],
  ['blank lines before its declaration', Buffer.from(`\r\n\r\n<?xml version="1.0"?>\r\n${CLEAN}`)],
  ['a byte order mark and a comment before it', Buffer.from(`\ufeff\n<!-- cached --><?xml version="1.0"?>${CLEAN}`)],
  ['UTF-16', Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>${CLEAN}`, 'utf16le')],
  ['Latin-1', Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${CLEAN}`, 'latin1')],
  ['CDATA and padding', Buffer.from(urlset('\n  <![CDATA[https://shop.test/café?a=1&b=2]]>\n'))],
  [
    'images',
    Buffer.from(CLEAN.replace('</url>', '<i:image xmlns:i="i"><i:loc>https://shop.test/a.png</i:loc></i:image></url>')),
  ],
  ['two layers of gzip', gzipSync(gzipSync(CLEAN))],
  ['one address a line', Buffer.from('https://shop.test/café?a=1&b=2\r\n')],
])('a sitemap with %s reads as a clean one', (_, bytes) => {
  expect(parseSitemap(bytes)).toEqual({ pages: ['https://shop.test/café?a=1&b=2'], sitemaps: [] });
});

test.each([
  ['is empty', Buffer.from(' \n')],
  ['is not well-formed XML', Buffer.from(CLEAN.slice(0, -5))],
  ['is not a sitemap', Buffer.from('<rss></rss>')],
  ['cannot be unzipped', gzipSync(CLEAN).subarray(0, 30)],
  ['is larger than 50 MB', gzipSync(Buffer.alloc(MAX_SITEMAP_BYTES + 1))],
])('it says that a file %s', (message, bytes) => {
  expect(() => parseSitemap(bytes)).toThrow(message);
});
