import type { Target } from '../results/job.ts';
import { BrowserError } from './browser-error.ts';
import { BrowserPool } from './browser-pool.ts';
import { browserOpeners, type LaunchSettings } from './engines/open-browser.ts';
import { hasHeaders } from './gate/app-headers.ts';

/**
 * The browser processes of a run. Routes, flows, successive sweeps and the two versions of a comparison can share them,
 * since cookies, storage and the cache belong to a context.
 */
export class BrowserPools implements AsyncDisposable {
  readonly #pools = new Map<string, BrowserPool>();
  #isClosed = false;

  poolOf(name: Target['browser'], settings: LaunchSettings): BrowserPool {
    if (this.#isClosed) throw new BrowserError('The browser has been closed');
    const { config, sandbox, extensionDir } = settings;
    // A browser keeps the sandbox and credentials that it was started with, and those are for one address.
    const isForOneAddress = sandbox.reachablePorts || config.auth.basic || hasHeaders(config);
    // An extension reaches every context of its browser, and flows run without it.
    const key = JSON.stringify([name, extensionDir, isForOneAddress && config.appUrl]);
    return this.#pools.getOrInsertComputed(key, () => new BrowserPool(browserOpeners(settings, name)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#pools.values()].map((pool) => pool.close()));
  }
}
