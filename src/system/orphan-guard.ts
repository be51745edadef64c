// A process that waits for the runner to end, however that happens, and then ends what the runner had started.
import { endTrees } from './processes.ts';

/** `mark` is that of the runner's children. Disposing of it ends the guard alone. */
export function guardAgainstOrphans(mark: string): AsyncDisposable {
  // In a group of its own, so that a signal to the runner's group leaves it to do its work.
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
