import { join, posix } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../system/files.ts';

/** The words of a command that only lead up to what it runs: variables, flags, launchers and interpreters. */
const LEADS_UP =
  /^(\w+=.*|-.*|env|cross-env|npx|bunx|npm|pnpm|yarn|run|exec|node|bun|deno|tsx|ts-node|bash|sh|python3?|ruby|php|uv|poetry|pipenv|bundle)$/;
const packageSchema = z.object({ scripts: z.record(z.string(), z.string()) });

/**
 * The files that these commands run, also through the package's scripts, such as `check.sh` in `bash check.sh`. A file that
 * is only an argument, as in `eslint app.js`, is none.
 */
export function scriptsRunBy(commands: string[], projectDir: string): string[] {
  const scripts = new Map(Object.entries(readJson(join(projectDir, 'package.json'), packageSchema)?.scripts ?? {}));
  const all = new Set(commands);
  const files: string[] = [];
  // The set grows during the loop, by each script that a command names.
  for (const command of all) {
    let folder = '.';
    for (const words of command.split(/[;&|]+/).map((part) => part.trim().split(/\s+/))) {
      const program = words.find((word) => !LEADS_UP.test(word) && !LEADS_UP.test(posix.basename(word))) ?? '';
      const script = scripts.get(program);
      if (program === 'cd') folder = posix.join(folder, words[1] ?? '');
      else if (script) all.add(script);
      else if (program === 'make' || /[./]/.test(program))
        files.push(posix.join(folder, program === 'make' ? 'Makefile' : program));
    }
  }
  return files;
}
