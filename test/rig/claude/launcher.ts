import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes an executable named `claude` into `folder` that becomes `commandLine`, in the same process. */
export function writeLauncher(folder: string, commandLine: string[]): string {
  const path = join(folder, 'claude');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `#!/bin/sh\nexec ${commandLine.join(' ')} "$@"\n`, { mode: 0o755 });
  return path;
}

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
