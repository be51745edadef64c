import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { probe } from '../../src/recovery/health.ts';
import { redirect, serveApp } from '../rig/app.ts';

test("a redirect counts as up, and the app's headers do not follow it to another site", async () => {
  await using otherSite = serveApp();
  await using app = serveApp({ '*': () => redirect(otherSite.url) });
  const config = resolveConfig({ appUrl: app.url, routes: { main: ['/'] }, headers: { 'X-Key': 'only-for-the-app' } });

  expect(await probe(config, new AbortController().signal)).toEqual({ up: true });
  expect(otherSite.hits).toEqual([]);
});
