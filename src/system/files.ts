import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';
import { readText } from './read-text.ts';

/** Replaces a file atomically: a reader, or a full disk, finds either the old one or the new one. */
export function replaceFile(path: string, content: Uint8Array | Iterable<string>, mode?: number): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const isWhole = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(draft, isWhole ? content : '', { mode });
    if (!isWhole) for (const piece of content) appendFileSync(draft, piece);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function replaceJson(path: string, value: unknown): void {
  replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Undefined for a file that is missing, damaged or of another shape. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readText(path)));
  } catch {
    return undefined;
  }
}
