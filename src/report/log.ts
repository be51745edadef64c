import type { Listener } from '../results/sweep.ts';
import { boundedLog } from '../system/bounded-log.ts';
import { lineOf } from './event-lines.ts';

const MAX_BYTES = 10 * 1024 * 1024;

/** Writes every event to `runner.log` as plain text, each line with its time. */
export function logReporter({ state }: { state: { log: string } }): { listener: Listener } {
  const write = boundedLog(state.log, MAX_BYTES);
  return {
    listener(event, sweep) {
      const line = lineOf(event, sweep);
      if (!line) return;
      const time = new Date(event.at).toISOString();
      write([line.text, ...line.more.map((text) => `    ${text}`)].map((text) => `${time} ${text}\n`).join(''));
    },
  };
}
