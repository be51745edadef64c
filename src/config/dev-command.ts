import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';

const LOCKFILES = [
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
] as const;

const withDevScript = z.object({ scripts: z.object({ dev: z.string() }) });

/** The command that runs the project's `dev` script, with the package manager that its lockfile names. */
export function devScriptCommand(projectDir: string): string | undefined {
  try {
    withDevScript.parse(JSON.parse(new TextDecoder().decode(readFileSync(join(projectDir, 'package.json')))));
  } catch {
    return undefined;
  }
  return `${packageManager(projectDir)} run dev`;
}

export function isLocal(appUrl: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(appUrl).hostname);
}

// In a monorepo the lockfile is further up.
function packageManager(folder: string): string {
  const found = LOCKFILES.find(([file]) => existsSync(join(folder, file)));
  if (found) return found[1];
  return dirname(folder) === folder ? 'npm' : packageManager(dirname(folder));
}
