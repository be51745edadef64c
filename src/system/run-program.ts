import { shellEnvironment } from './environment.ts';

export interface ProgramOptions {
  timeout: number;
  signal?: AbortSignal;
  cwd?: string;
  /** The program's whole environment. The default is the runner's. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface ProgramResult {
  failed: boolean;
  timedOut: boolean;
  stdout: string;
  /** The program's stderr or, if that is empty, the reason why it could not run. */
  error: string;
}

/** Milliseconds to keep reading stderr after the program has exited. */
const LINGER = 500;

/** Runs a program and waits for it to exit. On timeout or abort, the program and its descendants are killed. */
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

  // execa waits for the output pipes to close, and a daemon started by the program can hold them open forever.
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

/** The stdout of a short system command. Empty if the command is missing, fails or times out. */
export async function outputOf([file = '', ...args]: string[]): Promise<string> {
  const { failed, stdout } = await runProgram(file, args, { timeout: 15_000 });
  return failed ? '' : stdout;
}

/** Starts a program for the user, such as their browser. It keeps running after the runner exits. */
export function startDetached(command: string[]): void {
  Bun.spawn(command, { stdio: ['ignore', 'ignore', 'ignore'], detached: true, env: shellEnvironment() }).unref();
}

/** Opens a file in the user's default application. Returns false if the system has no command for that. */
export function openFile(path: string): boolean {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform as string] ?? 'xdg-open';
  if (!Bun.which(opener)) return false;
  startDetached([opener, path]);
  return true;
}
