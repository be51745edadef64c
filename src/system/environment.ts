// Bun loads the working directory's .env files into process.env. The config may read those variables, but child
// processes must not inherit them: they would override the child's own .env files, or reconfigure claude.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { startingEnvironment } from './processes.ts';

export const DOTENV_QUOTING = "In a .env file, put a password in quotes and write each $ as \\$: PW='pa\\$s#1'.";

const startedIn = process.cwd();

/** `process.env` without the variables that Bun loaded from .env files. */
export function shellEnvironment(): Record<string, string | undefined> {
  const loaded = new Set(dotenvNames());
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !loaded.has(name)));
}

/** The names of the environment variables that Bun loaded from a .env file, and that the shell did not set. */
export function dotenvNames(): string[] {
  const written = dotenvFiles().flatMap((file) => Object.entries(parseEnv(readFileSync(file, 'utf8'))));
  const started = written.length > 0 ? startingEnvironment() : undefined;
  // Windows does not report the starting environment, so compare values instead. A value that differs from the file's
  // came from the shell, unless Bun has expanded a $ in it.
  const isLoaded = ([name, value = '']: [string, string | undefined]): boolean =>
    started ? !started.has(name) : process.env[name] === value || value.includes('$');
  return [...new Set(written.filter(isLoaded).map(([name]) => name))].filter((name) => name in process.env);
}

function dotenvFiles(): string[] {
  const named = [...process.execArgv.join('\0').matchAll(/--env-file[=\0]([^\0]+)/g)].flatMap(([, files = '']) =>
    files.split(','),
  );
  const modes = ['', '.development', '.production', '.test'];
  const usual = modes.flatMap((mode) => [`.env${mode}`, `.env${mode}.local`]);
  return [...named, ...usual]
    .map((file) => resolve(startedIn, file))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

export function isCi(): boolean {
  return !['', '0', 'false'].includes(process.env.CI ?? '');
}
