import { shellEnvironment } from './environment.ts';

export interface ProgramOptions {
  timeout: number;
  signal?: AbortSignal;
  cwd?: string;
  /** The whole environment. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface ProgramResult {
  failed: boolean;
  timedOut: boolean;
  stdout: string;
  /** What it wrote to stderr, or else why it could not run. */
  error: string;
}

/** How long stderr may stay open after the program has ended. */
const LINGER = 500;

/** Runs a program to its end. At the deadline, or when `signal` aborts, it is ended with all that it has started. */
export async function runProgram(
  file: string,
  args: string[],
  { timeout, signal, env = process.env, input = '', cwd }: ProgramOptions,
): Promise<ProgramResult> {
  const { execa } = await import('execa');
  const deadline = AbortSignal.timeout(timeout);
  const cancelSignal = AbortSignal.any(signal ? [deadline, signal] : [deadline]);
  const subprocess = execa(file, args, {
    cwd,
    env,
    input,
    cancelSignal,
    extendEnv: false,
    killDescendants: true,
    reject: false,
  });

  // execa waits for the pipes, and a daemon that the program has started can hold them open for good.
  const closePipes = (): void => {
    subprocess.stdout.destroy();
    subprocess.stderr.destroy();
  };
  cancelSignal.addEventListener('abort', closePipes);
  subprocess.nodeChildProcess.once('exit', () => setTimeout(() => subprocess.stderr.destroy(), LINGER).unref());
  const { failed, stdout, stderr, originalMessage = '' } = await subprocess;
  cancelSignal.removeEventListener('abort', closePipes);

  return {
    stdout,
    failed: failed || cancelSignal.aborted,
    timedOut: deadline.aborted,
    error: stderr || originalMessage,
  };
}

/** What a short system command prints; nothing if it is missing, fails or takes too long. */
export async function outputOf([file = '', ...args]: string[]): Promise<string> {
  const { failed, stdout } = await runProgram(file, args, { timeout: 15_000 });
  return failed ? '' : stdout;
}

/** Starts a program that is the user's from then on, and outlives the runner. */
export function startDetached(command: string[]): void {
  Bun.spawn(command, { stdio: ['ignore', 'ignore', 'ignore'], detached: true, env: shellEnvironment() }).unref();
}

/** Opens a file in the program that the user has for it. False if the system has no way to. */
export function openFile(path: string): boolean {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform as string] ?? 'xdg-open';
  if (!Bun.which(opener)) return false;
  startDetached([opener, path]);
  return true;
}
