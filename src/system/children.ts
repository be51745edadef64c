import type { Readable } from 'node:stream';
import { shellEnvironment } from './environment.ts';
import type { ProcessId } from './process-id.ts';
import { endTrees, identify, MARK_VARIABLE } from './processes.ts';

export interface SpawnOptions {
  cwd?: string;
  /** The child's whole environment. Nothing else is inherited. */
  env?: Record<string, string | undefined>;
  /** Text for stdin, which is then closed. If omitted, stdin stays open, as some dev servers exit when it closes. */
  input?: string;
  shell?: boolean;
}

/** How a process ended. With neither `code` nor `signal`, it could not be started. */
export interface Exit {
  code?: number;
  signal?: string;
  /** How the process ended, worded for messages, such as `exit code 1`. */
  description: string;
}

/**
 * A child process. Disposing of it kills the process and its descendants. Both streams must be read, or the child
 * blocks.
 */
export interface Child extends AsyncDisposable {
  stdout: Readable;
  stderr: Readable;
  /** Resolves when this process has exited. Processes that it started may still be running. */
  exited: Promise<Exit>;
}

/**
 * Starts child processes with a unique id (`mark`) in an environment variable. The id lets this runner, or the next one
 * after a `kill -9`, find and stop them.
 */
export class Children {
  readonly #roots = new Set<ProcessId>();
  #spawned = 0;

  constructor(
    readonly mark: string = crypto.randomUUID(),
    private readonly onChange: (roots: ProcessId[]) => void = () => {},
  ) {}

  async spawn(
    file: string,
    args: readonly string[],
    { env = shellEnvironment(), ...options }: SpawnOptions,
  ): Promise<Child> {
    const { execa } = await import('execa');
    const mark = `${this.mark}.${this.#spawned++}.`;
    const subprocess = execa(file, args, {
      ...options,
      env: { ...env, [MARK_VARIABLE]: mark },
      extendEnv: false,
      stdin: 'pipe',
      buffer: false,
      reject: false,
      killDescendants: true,
    });
    const root = subprocess.pid ? identify(subprocess.pid) : undefined;
    if (root) this.onChange([...this.#roots.add(root)]);

    // Use the `exit` event. execa's promise also waits for the output pipes, which a grandchild can hold open.
    const exited: Child['exited'] = new Promise((resolve) => {
      subprocess.nodeChildProcess.once('exit', (code, signal) =>
        resolve({
          code: code ?? undefined,
          signal: signal ?? undefined,
          description: signal ? `signal ${signal}` : `exit code ${code}`,
        }),
      );
      subprocess.then(({ exitCode, originalMessage }) =>
        resolve({ code: exitCode, description: `${originalMessage}` }),
      );
    });
    // Forget the process, since the system may reuse its pid. If saving the list fails, the next spawn saves it again.
    exited.then(() => root && this.#roots.delete(root) && this.onChange([...this.#roots])).catch(() => {});
    return {
      stdout: subprocess.stdout,
      stderr: subprocess.stderr,
      exited,
      [Symbol.asyncDispose]: () => endTrees(root ? [root] : [], mark),
    };
  }
}
