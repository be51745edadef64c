import { CommanderError } from 'commander';
import { SetupError } from '../system/errors.ts';
import { printable } from '../system/text.ts';
import { EXIT } from './exit.ts';
import { interruptCode } from './interrupt.ts';
import { say } from './output.ts';
import { runProgram } from './program.ts';

export async function main(args: string[]): Promise<never> {
  // A closed terminal or pipe is no reason to lose a sweep.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const code = await runProgram(args).catch(explain);
  await new Promise((flushed) => process.stdout.write('', flushed));
  // A config or a reporter may have left a timer or a socket open.
  process.exit(code);
}

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.couldNotStart;
  if (error instanceof SetupError) {
    say(printable(error.message));
    return EXIT.couldNotStart;
  }
  const interrupted = interruptCode();
  if (interrupted) return interrupted;
  console.error('claude-runner met an error that it did not expect. Finished routes are saved.\n', error);
  return EXIT.couldNotStart;
}
