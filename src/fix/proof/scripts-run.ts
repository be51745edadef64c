import { join, posix } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../system/files.ts';

/** Matches words before a command's script file: variables, flags, launchers and interpreters (`npx`, `node`). */
const PREFIX_WORD =
  /^(\w+=.*|-.*|env|cross-env|npx|bunx|npm|pnpm|yarn|run|exec|node|bun|deno|tsx|ts-node|bash|sh|python3?|ruby|php|uv|poetry|pipenv|bundle)$/;
const packageSchema = z.object({ scripts: z.record(z.string(), z.string()) });

/**
 * The files that these commands run, directly or through the scripts of `package.json`. `bash check.sh` runs `check.sh`,
 * but `eslint app.js` does not run `app.js`.
 */
export function scriptsRunBy(commands: string[], projectDir: string): string[] {
  const scripts = new Map(Object.entries(readJson(join(projectDir, 'package.json'), packageSchema)?.scripts ?? {}));
  const all = new Set(commands);
  const files: string[] = [];
  // A `package.json` script that a command calls is added to `all`, so this loop visits the script's command too.
  for (const command of all) {
    let folder = '.';
    for (const words of command.split(/[;&|]+/).map((part) => part.trim().split(/\s+/))) {
      const program = words.find((word) => !PREFIX_WORD.test(word) && !PREFIX_WORD.test(posix.basename(word))) ?? '';
      const script = scripts.get(program);
      if (program === 'cd') folder = posix.join(folder, words[1] ?? '');
      else if (script) all.add(script);
      else if (program === 'make' || /[./]/.test(program))
        files.push(posix.join(folder, program === 'make' ? 'Makefile' : program));
    }
  }
  return files;
}
