import { BrowserPools } from '../../src/browser/browser-pools.ts';

let pools: BrowserPools | undefined;
let users = 0;

/**
 * One Chrome for all the tests of a file that run side by side. The last of them closes it. It is not for a test that
 * restarts the browser, or whose config has `headers` or `chrome.args`.
 */
export function sharedBrowsers() {
  pools ??= new BrowserPools();
  users++;
  const browserPools = pools;
  return {
    openDriver: (kind, context) => kind.openDriver({ ...context, browserPools }),
    async [Symbol.asyncDispose]() {
      if (--users > 0) return;
      pools = undefined;
      await browserPools[Symbol.asyncDispose]();
    },
  };
}
