import { shellEnvironment } from './environment.ts';
import { runProgram } from './run-program.ts';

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
