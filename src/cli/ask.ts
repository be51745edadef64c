import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { SetupError } from '../system/errors.ts';
import { interruptSignal } from './interrupt.ts';

/** The typed answer; with Enter alone, `usual`. */
export async function ask(question: string, usual = '', signal: AbortSignal = interruptSignal()): Promise<string> {
  // Without `terminal`, Ctrl+C stays a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    const answer = await Promise.race([
      lines.question(`${question}${usual && ` [${usual}]`} `, { signal }),
      once(lines, 'close'),
    ]);
    if (typeof answer !== 'string') throw new SetupError('\nThe input ended before an answer. Nothing was changed.');
    return answer.trim() || usual;
  } finally {
    lines.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y/i.test(await ask(`${question} [y/N]`));
}
