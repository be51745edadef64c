import { CommanderError } from 'commander';
import { SetupError } from '../system/errors.ts';
import { printable } from '../system/text.ts';
import { EXIT, interruptCode } from './exit.ts';
import { say } from './output.ts';
import { runProgram } from './program.ts';

export async function main(args: string[]): Promise<never> {
  // Ignores write errors, so that a closed terminal or pipe does not end the sweep.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const code = await runCommand(args);
  await new Promise((flushed) => process.stdout.write('', flushed));
  // Exits explicitly, since the user's config or a reporter may have left a timer or a socket open.
  process.exit(code);
}

/** Runs the command that `args` name, prints its error if it has one, and returns the exit code. */
export function runCommand(args: string[]): Promise<number> {
  return runProgram(args).catch(explain);
}

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.couldNotStart;
  if (error instanceof SetupError) {
    say(printable(error.message));
    return EXIT.couldNotStart;
  }
  const interrupted = interruptCode();
  if (interrupted) return interrupted;
  console.error('claude-runner hit an internal error. Finished routes are saved.\n', error);
  return EXIT.couldNotStart;
}
