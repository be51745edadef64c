import { createHash } from 'node:crypto';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';

/** A hash that tells whether a recording needs a new proof. It ignores comments, key order, timeouts and clean-up. */
export function proofHashOf({ source, steps, answerOnly }: Recording): string {
  const withSortedKeys = (_key: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const proved = [source, steps.map(({ timeout: _, ...step }) => step), answerOnly];
  return createHash('sha256').update(JSON.stringify(proved, withSortedKeys)).digest('hex').slice(0, 12);
}

/** Whether someone has edited a recording of claude's since it was last proved. */
export function wasEditedSinceProof(recording: Recording, { store }: FlowContext): boolean {
  if (!recording.source) return false;
  const hash = proofHashOf(recording);
  // Earlier releases wrote no hash into the file. Such a recording counts as proved in the form in which it is first seen.
  if (!store.provedHash) store.provedHash = recording.proof ?? hash;
  return hash !== recording.proof && hash !== store.provedHash;
}
