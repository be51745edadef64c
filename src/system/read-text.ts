import { readFileSync } from 'node:fs';

/** A UTF-8 file's text. Unlike `readFileSync`, it drops the byte-order mark that some Windows editors write. */
export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

/** The same, but bytes that are not UTF-8 throw a `TypeError`. */
export function readStrictText(file: string): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
}
