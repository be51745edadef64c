import { createInterface } from 'node:readline/promises';
import { interruptSignal } from './interrupt.ts';

/** The typed answer; with Enter alone, `usual`. */
export async function ask(question: string, usual = '', signal: AbortSignal = interruptSignal()): Promise<string> {
  // Without `terminal`, Ctrl+C stays a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    return (await lines.question(`${question}${usual && ` [${usual}]`} `, { signal })).trim() || usual;
  } finally {
    lines.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y/i.test(await ask(`${question} [y/N]`));
}
