import type { Target } from '../results/job.ts';
import { BrowserError } from './browser-error.ts';
import { BrowserPool } from './browser-pool.ts';
import { browserOpeners, type LaunchSettings } from './engines/open-browser.ts';

/**
 * The browser processes for one app. Routes, flows and successive sweeps can share them, since cookies, storage and the
 * cache belong to a context. A browser keeps the sandbox and headers that it was started with, so another app needs its own.
 */
export class BrowserPools implements AsyncDisposable {
  readonly #pools = new Map<string, BrowserPool>();
  #isClosed = false;

  poolOf(name: Target['browser'], settings: LaunchSettings): BrowserPool {
    if (this.#isClosed) throw new BrowserError('The browser has been closed');
    // An extension reaches every context of its browser, and flows run without it.
    const key = JSON.stringify([name, settings.extensionDir]);
    return this.#pools.getOrInsertComputed(key, () => new BrowserPool(browserOpeners(settings, name)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#pools.values()].map((pool) => pool.close()));
  }
}
