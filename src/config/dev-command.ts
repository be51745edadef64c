import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../system/files.ts';
import { isLoopback } from './app-address.ts';

const LOCKFILES = [
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
] as const;

const withDevScript = z.object({ scripts: z.object({ dev: z.string() }) });
const packages = z.record(z.string(), z.string()).optional();
const withPackages = z.object({ dependencies: packages, devDependencies: packages });

/** The command that runs the project's `dev` script, with the package manager that its lockfile names. */
export function devScriptCommand(projectDir: string): string | undefined {
  return devScriptOf(projectDir) === undefined ? undefined : `${lockfileOf(projectDir)?.manager ?? 'npm'} run dev`;
}

/** Adds `--port {port}` to a command such as `npm run dev`, if the script starts a server known to accept that flag. */
export function withPortFlag(command: string, projectDir: string): string {
  const [, manager] = /^(npm|bun|pnpm|yarn)(?: run)? dev$/.exec(command) ?? [];
  const takesFlag = /(^|&& *)(vite|astro|next|nux[ti]|react-router|ng)\b[^&|;]*$/.test(devScriptOf(projectDir) ?? '');
  return manager && takesFlag ? `${command}${manager === 'npm' ? ' --' : ''} --port {port}` : command;
}

export function isLocal(appUrl: string): boolean {
  return isLoopback(new URL(appUrl).hostname);
}

/** The command that installs a project's packages in a fresh checkout at `root`. In a workspace it runs beside the lockfile. */
export function installCommand(projectDir: string, root: string): { command: string; cwd: string } | undefined {
  const { folder, manager } = lockfileOf(projectDir) ?? {};
  if (folder?.startsWith(root))
    return { command: manager === 'npm' ? 'npm ci' : `${manager} install --frozen-lockfile`, cwd: folder };
  const { dependencies, devDependencies } = readJson(join(projectDir, 'package.json'), withPackages) ?? {};
  const needsPackages = Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  return needsPackages ? { command: 'npm install --no-package-lock', cwd: projectDir } : undefined;
}

export function isLockfile(name: string): boolean {
  return LOCKFILES.some(([file]) => file === name);
}

function devScriptOf(projectDir: string): string | undefined {
  return readJson(join(projectDir, 'package.json'), withDevScript)?.scripts.dev;
}

// Finds the nearest lockfile and its package manager. Searches parent folders too, for monorepos.
export function lockfileOf(folder: string): { folder: string; manager: string } | undefined {
  const found = LOCKFILES.find(([file]) => existsSync(join(folder, file)));
  if (found) return { folder, manager: found[1] };
  return dirname(folder) === folder ? undefined : lockfileOf(dirname(folder));
}
