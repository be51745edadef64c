import { expect, test } from 'bun:test';
import { SessionStore } from '../../src/browser/auth/session-store.ts';
import { BrowserPools } from '../../src/browser/browser-pools.ts';
import { Browsers } from '../../src/browser/browsers.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';

test('successive sweeps share a browser and nothing that a page stored, and flows never get the extension', async () => {
  await using app = serveApp({ '/': '<h1>Home</h1>' });
  const chrome = { executable: QUICKEST_CHROME };
  const config = resolveConfig({ appUrl: app.url, driver: 'direct', routes: { main: ['/'] }, chrome });
  await using browserPools = new BrowserPools();
  const settings = { config, sandbox: {}, browserPools };
  async function sweep() {
    const sessions = new SessionStore(config);
    await using browsers = new Browsers({ ...settings, sessions });
    const signal = new AbortController().signal;
    // The visit is left open, as the tab of a route is.
    const visit = await browsers.visit({ role: sessions.roleOf('main'), target: {}, policy: 'route', signal });
    await visit.goto(app.url);
    const { page } = visit.tab;
    const found = await page.evaluate('document.cookie + localStorage.length');
    await page.evaluate('document.cookie = localStorage.seen = "seen=1"');
    return { found, browser: page.context().browser() };
  }

  const [first, second] = [await sweep(), await sweep()];

  expect([first.found, second.found]).toEqual(['0', '0']);
  expect([second.browser === first.browser, first.browser.contexts().length]).toEqual([true, 0]);
  const poolWith = (extensionDir) => browserPools.poolOf(undefined, { ...settings, extensionDir });
  expect(poolWith('extension')).not.toBe(poolWith(undefined));
  await browserPools[Symbol.asyncDispose]();
  expect(first.browser.isConnected()).toBe(false);
  await expect(sweep()).rejects.toThrow('has been closed');
});
