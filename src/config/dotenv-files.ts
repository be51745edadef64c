// Finds and reads the `.env*` files of a project, whichever program they are meant for, and files such as `secrets.yml`.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { readText } from '../system/files.ts';
import type { Config } from './resolve.ts';
import { DOTENV_NAME, holdsSecrets } from './secret-files.ts';

export type Variable = [name: string, value: string];

const MAX_FILE_BYTES = 1_000_000;
/** How many folder levels to search for `.env` files. Two reach a workspace package such as `apps/api`. */
const PACKAGE_DEPTH = 2;
const MAX_SUBFOLDERS = 500;
/** Settings files that often contain a password. claude may read these, with the password masked. */
const SETTINGS_FILE = /^(database|(docker-)?compose|application|appsettings)([.-][\w.-]+)?\.(ya?ml|properties|json)$/i;
const ASSIGNMENT = /^[-# \t]*(?:export +|\/\/\S+:)?"?(\w[\w.-]*)"? *[=:] *(["']?)(\S+?)\2,?(?:[ \t]+#.*)?[ \t\r]*$/gm;
/** An escaped dollar sign, `${NAME}` or `${NAME:-fallback}`. */
const EXPANSION = /[\\$]\$|\$\{(\w+)(?::?-([^}]*))?\}/g;

/** The folders to search for `.env` files: the project's, their parents up to the git root, and workspace packages. */
export function dotenvFolders({ configDir, projectDir, devServer }: Config): string[] {
  const chains = [configDir, projectDir, ...(devServer ? [devServer.cwd] : [])].map(upToRepositoryRoot);
  // Search subfolders only of a repository or the dev server's folder. Any other folder could be the user's home.
  const roots = new Set(chains.flat().filter((folder) => isRepositoryRoot(folder) || folder === devServer?.cwd));
  return [...new Set([...chains.flat(), ...[...roots].flatMap((root) => subfolders(root, PACKAGE_DEPTH))])];
}

/** All variables in a folder's secrets and settings files. A name can appear several times, with different values. */
export function dotenvVariables(folder: string): Variable[] {
  const files = entriesOf(folder).filter(({ name }) => holdsSecrets(name) || SETTINGS_FILE.test(name));
  return files.flatMap(({ name }) => {
    const text = textOf(join(folder, name));
    // Outside .env files, only values with a digit count: a `credentials.json` may just hold the translations of a
    // login form.
    return DOTENV_NAME.test(name) ? variablesIn(text) : assignmentsIn(text).filter(([, value]) => /\d/.test(value));
  });
}

// Parses a `.env` file into every plausible value of each variable. Parsers disagree about `#` and `$` in a value, and
// a commented-out key may still be valid.
function variablesIn(text: string): Variable[] {
  const values = parseEnv(text);
  const expand = (value: string): string =>
    value.replace(EXPANSION, (written, name?: string, fallback?: string) =>
      name ? values[name] || (fallback ?? written) : '$',
    );
  const parsed = Object.entries(values).flatMap(([name, value = '']): Variable[] => [
    [name, value],
    [name, expand(value)],
  ]);
  return [...parsed, ...assignmentsIn(text)];
}

function assignmentsIn(text: string): Variable[] {
  return [...text.matchAll(ASSIGNMENT)].map(([, name = '', , value = '']) => [name, value]);
}

function upToRepositoryRoot(start: string): string[] {
  const folders = [start];
  for (let folder = start; !isRepositoryRoot(folder); folder = dirname(folder)) {
    if (dirname(folder) === folder) return [start];
    folders.push(dirname(folder));
  }
  return folders;
}

function isRepositoryRoot(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

function subfolders(folder: string, depth: number): string[] {
  const children = entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .slice(0, MAX_SUBFOLDERS)
    .map(({ name }) => join(folder, name));
  return depth > 1 ? children.flatMap((child) => [child, ...subfolders(child, depth - 1)]) : children;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

// A file's text, or '' if it cannot be read. `.env` may be a Python environment, a password manager's pipe, a broken
// link, or another user's file.
function textOf(file: string): string {
  try {
    const stat = statSync(file);
    return stat.isFile() && stat.size <= MAX_FILE_BYTES ? readText(file) : '';
  } catch {
    return '';
  }
}
