import { expect, test } from 'bun:test';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';

// This fails if a new Playwright injects its library in another way.
test("a tab keeps Playwright's library for its later documents, whatever their content security policy", async () => {
  const headers = { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" };
  await using app = serveApp({ '*': (_, { pathname }) => new Response(`<h1>${pathname}</h1>`, { headers }) });
  await using browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
  const page = await browser.newPage();
  const cdp = await page.context().newCDPSession(page);
  const hashes = new Set();
  cdp.on('Debugger.scriptParsed', ({ length, hash }) => length > 100_000 && hashes.add(hash));
  await cdp.send('Debugger.enable');

  for (const path of ['/one', '/two', '/three']) {
    await page.goto(app.url + path);
    const heading = page.getByRole('heading');
    expect([await heading.count(), await heading.evaluate((one) => one.textContent)]).toEqual([1, path]);
  }
  await cdp.send('Debugger.disable');
  // One source is sent on demand, and the other is the one that the tab keeps.
  expect(hashes.size).toBe(2);
});
