import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { SetupError } from '../system/errors.ts';
import { interruptSignal } from './exit.ts';

/** Returns the typed answer, or `fallback` if the user only presses Enter. */
export async function ask(question: string, fallback = '', signal: AbortSignal = interruptSignal()): Promise<string> {
  // With `terminal: false`, readline does not swallow Ctrl+C.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  return (await answerOf(lines, `${question}${fallback && ` [${fallback}]`} `, signal)).trim() || fallback;
}

export async function confirm(question: string): Promise<boolean> {
  return /^y/i.test(await ask(`${question} [y/N]`));
}

/** Like `ask`, but what is typed is not shown. It needs a terminal. */
export async function askSecret(question: string): Promise<string> {
  const signal = interruptSignal();
  const nowhere = new Writable({ write: (_text, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  // While input is hidden, Ctrl+C arrives as a key press instead of a signal, so raise the signal here.
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  process.stderr.write(`${question} `);
  try {
    return await answerOf(lines, '', signal);
  } finally {
    process.stderr.write('\n');
  }
}

async function answerOf(lines: Interface, prompt: string, signal: AbortSignal): Promise<string> {
  try {
    const answer = await Promise.race([lines.question(prompt, { signal }), once(lines, 'close')]);
    if (typeof answer !== 'string') throw new SetupError('\nThe input ended before an answer. Nothing was changed.');
    return answer;
  } finally {
    lines.close();
  }
}
