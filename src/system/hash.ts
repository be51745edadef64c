import { createHash } from 'node:crypto';

/** A short hash of a value's JSON. These hashes are saved in users' files, so the algorithm must not change. */
export function hashOf(value: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return createHash('sha256').update(JSON.stringify(value, replacer)).digest('hex').slice(0, 12);
}
