import type { Config } from '../config/resolve.ts';
import type { SessionStore } from './auth/session-store.ts';
import { OwnBrowser } from './own-browser.ts';

/** The browsers that one driver has used. */
export class DriverBrowsers implements AsyncDisposable {
  readonly #byName = new Map<string | undefined, OwnBrowser>();

  constructor(
    private readonly config: Config,
    private readonly sessions: SessionStore,
  ) {}

  named(name: string | undefined): OwnBrowser {
    return this.#byName.getOrInsertComputed(name, () => new OwnBrowser(this.config, this.sessions, name));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#byName.values()].map((browser) => browser[Symbol.asyncDispose]()));
  }
}
