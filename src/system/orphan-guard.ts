// A small watchdog process. When the runner exits, even by `kill -9`, it stops the processes that the runner started.
import { endTrees } from './processes.ts';

/** Starts the watchdog for the child processes that carry `mark`. Disposing of the result stops only the watchdog. */
export function guardAgainstOrphans(mark: string): AsyncDisposable {
  // Detached, so that a signal to the runner's process group does not also kill the watchdog.
  const guard = Bun.spawn([process.execPath, import.meta.path, mark], {
    cwd: import.meta.dir,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  return {
    async [Symbol.asyncDispose]() {
      guard.kill();
      await guard.exited;
    },
  };
}

if (import.meta.main) {
  // Nothing is ever written to the pipe. The system closes it when the runner dies.
  await Bun.stdin.text();
  await endTrees([], `${process.argv[2]}.`);
}
