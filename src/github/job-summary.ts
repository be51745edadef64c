import { appendFileSync, statSync } from 'node:fs';
import { cutToFit } from './body.ts';

/** GitHub discards a step's summary if it is larger than this. */
const MAX_BYTES = 1024 * 1024;
const LEAST_USEFUL_BYTES = 1024;

/**
 * Appends to the job summary. Uses at most half of the remaining space, so that a fix's summary still fits after a
 * sweep's.
 */
export function addToJobSummary(file: string, markdown: string): void {
  const used = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const room = Math.floor((MAX_BYTES - used) / 2);
  if (room < LEAST_USEFUL_BYTES) throw new Error("this step has used up GitHub's limit of 1 MiB.");
  // The blank line separates this summary's heading from the previous summary.
  appendFileSync(file, `${used > 0 ? '\n\n' : ''}${cutToFit(markdown, room)}`);
}
