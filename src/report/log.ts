import type { Listener } from '../results/sweep.ts';
import { lineOf } from './event-lines.ts';

/** The whole story as plain text, each line with its time. */
export function logTo(write: (text: string) => void): Listener {
  return (event, sweep) => {
    const line = lineOf(event, sweep);
    if (!line) return;
    const time = new Date(event.at).toISOString();
    write([line.text, ...line.more.map((text) => `    ${text}`)].map((text) => `${time} ${text}\n`).join(''));
  };
}
