import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { Children } from '../system/children.ts';
import { SetupError } from '../system/errors.ts';
import { guardAgainstOrphans } from '../system/orphan-guard.ts';
import { type App, usersApp } from './app.ts';
import { createRecovery } from './recovery.ts';

interface EnsureOptions extends Pick<App, 'onlyRoot'> {
  say?(text: string): void;
  /** The run's child process tracker. Pass it if the caller holds the state folder's lock. */
  lockChildren?: Children;
}

/**
 * Starts the app if it is down, for commands other than a sweep. Writes nothing to the state folder. Disposing of the
 * result stops the dev server if this call started it.
 */
export async function ensureApp(
  config: Config,
  signal: AbortSignal,
  { say, lockChildren, onlyRoot }: EnsureOptions = {},
): Promise<AsyncDisposable & { wasStarted: boolean }> {
  await using stack = new AsyncDisposableStack();
  const scratch = stack.use(mkdtempDisposableSync(join(tmpdir(), 'claude-runner-')));
  const children = lockChildren ?? new Children();
  const logFile = join(scratch.path, 'dev-server.log');
  const recovery = createRecovery(config, { ...usersApp(config, children, logFile), onlyRoot });

  const { up } = await recovery.probeApp(signal);
  if (!up) {
    // Without the lock, child processes are not recorded, so start a watchdog to stop the server after a `kill -9`.
    if (config.devServer && !lockChildren) stack.use(guardAgainstOrphans(children.mark));
    if (config.devServer) say?.(`Starting the dev server: ${config.devServer.command}`);
    const { isUp, detail } = await stack.use(recovery).restoreApp({ force: false }, signal);
    if (!isUp) throw new SetupError(detail);
  }
  return Object.assign(stack.move(), { wasStarted: !up && config.devServer !== undefined });
}
