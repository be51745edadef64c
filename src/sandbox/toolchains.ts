// Finds the folders that installed programs need, so that the sandbox can allow those and nothing else.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../system/paths.ts';

/** The folders that hold the user's own files. */
export interface UserFolders {
  home: string;
  checkout: string;
}

/** The subfolders of a tool's installation that hold code. Its other files may be credentials, as in `~/.cargo`. */
const CODE = [
  ...['bin', 'sbin', 'lib', 'lib64', 'libexec', 'shims', 'versions', 'version', 'installs', 'plugins'],
  ...['pyenv.d', 'rbenv.d', 'nodenv.d'],
];
/** File and folder names that show that a folder is a complete language runtime, and not a project or some scripts. */
const SIGNS_OF_RUNTIME = ['include', 'pyvenv.cfg', 'conda-meta', 'release'];
const RUNTIME_PARTS = [...CODE, ...SIGNS_OF_RUNTIME, 'share', 'ssl', 'conf'];
/** The paths, relative to the home folder, where version managers and package managers install tools. */
const IN_HOME = [
  ...['.local/lib', '.local/share/uv/python', '.local/share/mise', '.local/share/gem', '.tool-versions'],
  ...[
    '.local/share/pnpm/.tools',
    'Library/pnpm/.tools',
    '.cache/node/corepack',
    '.volta/tools',
    '.rustup',
    '.gem/ruby',
  ],
];

/** The paths that the sandbox must allow so that the programs in these PATH folders can run. */
export function toolchainsOn(folders: string[], user: UserFolders): string[] {
  const programs = folders
    .filter(isFolder)
    .flatMap((folder) => [...installationOf(folder, user), ...linksIn(folder).flatMap((link) => neededBy(link, user))]);
  return [...new Set([...programs, ...IN_HOME.map((path) => join(user.home, path)).filter(existsSync)])];
}

/**
 * The paths needed to use a file: the file itself or, for a program, its whole installation. Links are followed, since
 * a virtual environment's `python` links to another installation.
 */
export function neededBy(file: string, user: UserFolders): string[] {
  if (!existsSync(file)) return [];
  return [file, realpathSync(file)].flatMap((path) => {
    const [packages] = /^.*?\/node_modules(?=\/)/.exec(path) ?? [];
    return packages ?? (isProgramFolder(dirname(path)) ? installationOf(dirname(path), user) : path);
  });
}

function installationOf(folder: string, { home, checkout }: UserFolders): string[] {
  // Include the symlink's target too, since version managers such as fnm put a link to the installation on PATH.
  return [folder, realpathSync(folder)].flatMap((path) => {
    const prefix = dirname(path);
    const existing = (names: string[]): string[] => names.map((name) => join(prefix, name)).filter(existsSync);
    if (isWithin(home, path) || isWithin(checkout, path)) return [];
    if (!isProgramFolder(path) || [home, join(home, '.local'), checkout].includes(prefix)) return path;
    if (existing(SIGNS_OF_RUNTIME).length > 0) return existing(RUNTIME_PARTS);
    return isWithin(prefix, checkout) && !isWithin(home, checkout) ? path : existing(CODE);
  });
}

function linksIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter(isFile);
}

function isProgramFolder(path: string): boolean {
  return ['bin', 'sbin', 'shims'].includes(basename(path));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
