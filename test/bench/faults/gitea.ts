import { gitea as source } from '../detection/apps/gitea.ts';
import { Server } from '../detection/apps/server.ts';
import type { FaultApp } from './app.ts';

/** Gitea is compiled, so it has no cases. Each copy is seeded by itself, and so has its own times and commit ids. */
export const gitea: FaultApp = {
  name: 'gitea',
  startPath: '/',
  logins: { boss: source.config.auth.logins.main },
  cases: [],
  // Its first start installs it.
  async install() {},
  async copy() {},

  async start(_cache, _dir, port) {
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    await source.start(server, server.url);
    const owned = stack.move();
    // It has no way back to its seed, so it is left out with RESET=1.
    return { resetCommand: 'true', [Symbol.asyncDispose]: () => owned.disposeAsync() };
  },
};
