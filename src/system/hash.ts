import { createHash } from 'node:crypto';

/** A short hash of a value's JSON. Stored files hold such hashes, so it must not change. */
export function hashOf(value: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return createHash('sha256').update(JSON.stringify(value, replacer)).digest('hex').slice(0, 12);
}
