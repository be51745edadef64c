// When fetching a page from both servers may take the place of rendering it.
import { expect, test } from 'bun:test';
import { Sources } from '../../src/compare/looking/sources.ts';

const VISITOR = { account: { role: '' }, sharing: { isShared: true } };

/** The fingerprint of /admin for a signed-out visitor, on a server with these routes. */
async function fingerprintOn(routes) {
  await using server = Bun.serve({ hostname: '127.0.0.1', port: 0, routes });
  const config = {
    appUrl: server.url.origin,
    navigationTimeout: 30_000,
    headers: {},
    chrome: {},
    auth: { authPaths: [] },
  };
  const fetch = { path: '/admin', varying: [], headers: {} };
  return await new Sources(config).fingerprint(fetch, VISITOR, new AbortController().signal);
}

test('a redirect to the sign-in is compared as it is, and any other redirect has to be rendered', async () => {
  const redirectTo = (path) => fingerprintOn({ '/admin': Response.redirect(path) });
  expect(await redirectTo('/login?next=/admin')).toBeString();
  expect(await redirectTo('/admin/')).toBeUndefined();
});

test('the same HTML differs if a script that it names does', async () => {
  const withScript = (code) =>
    fingerprintOn({ '/admin': new Response('<script src="admin.js"></script>'), '/admin.js': new Response(code) });
  const first = await withScript('show(1)');
  expect(first).toBeString();
  expect(await withScript('show(1)')).toBe(first);
  expect(await withScript('show(2)')).not.toBe(first);
});
