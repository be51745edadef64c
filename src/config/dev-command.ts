import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../system/files.ts';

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
  return devScriptOf(projectDir) === undefined ? undefined : `${lockfileOf(projectDir)?.manager ?? 'npm'} run dev`;
}

/** Adds `--port {port}` to a command that runs the `dev` script, if that starts a server which is known to take it. */
export function withPortFlag(command: string, projectDir: string): string {
  const [, manager] = /^(npm|bun|pnpm|yarn)(?: run)? dev$/.exec(command) ?? [];
  const takesFlag = /(^|&& *)(vite|astro|next|nux[ti]|react-router|ng)\b[^&|;]*$/.test(devScriptOf(projectDir) ?? '');
  return manager && takesFlag ? `${command}${manager === 'npm' ? ' --' : ''} --port {port}` : command;
}

export function isLocal(appUrl: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(appUrl).hostname);
}

/** The command that installs the lockfile's packages in a fresh checkout at `root`, if that has a lockfile. */
export function installCommand(projectDir: string, root: string): string | undefined {
  const { folder, manager } = lockfileOf(projectDir) ?? {};
  if (!folder?.startsWith(root)) return undefined;
  return manager === 'npm' ? 'npm ci' : `${manager} install --frozen-lockfile`;
}

export function isLockfile(name: string): boolean {
  return LOCKFILES.some(([file]) => file === name);
}

function devScriptOf(projectDir: string): string | undefined {
  return readJson(join(projectDir, 'package.json'), withDevScript)?.scripts.dev;
}

// In a monorepo the lockfile is further up.
function lockfileOf(folder: string): { folder: string; manager: string } | undefined {
  const found = LOCKFILES.find(([file]) => existsSync(join(folder, file)));
  if (found) return { folder, manager: found[1] };
  return dirname(folder) === folder ? undefined : lockfileOf(dirname(folder));
}
