/** What a short system command prints; nothing if it is missing, fails or takes too long. */
export async function outputOf([file = '', ...args]: string[]): Promise<string> {
  const { execa } = await import('execa');
  const { failed, stdout } = await execa(file, args, { reject: false, stdin: 'ignore', timeout: 15_000 });
  return failed ? '' : stdout;
}

/** Starts a program that is the user's from then on, and outlives the runner. */
export function startDetached(command: string[]): void {
  Bun.spawn(command, { stdio: ['ignore', 'ignore', 'ignore'], detached: true }).unref();
}
