import { existsSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { knowledgePath } from '../state/knowledge.ts';
import { knownPath } from '../state/known.ts';
import { SetupError } from '../system/errors.ts';
import { commitNamed, entriesOf, git } from '../system/git.ts';

/** The project's git repository, and what claude may see of it. Paths are from its root, with forward slashes. */
export class Repository {
  readonly root: string;
  readonly head: string;
  readonly #hidden: string[];
  readonly #runnersOwn: string[];
  #files?: Set<string>;

  /** `command` names what needs it, for the error. With `worktree`, the files are those of that checkout. */
  constructor(config: Config, command: string, worktree?: string) {
    const { projectDir, configDir, configFile = '', stateDir, snapshotDir, flows, auth } = config;
    const [root, head] = [git(projectDir, 'rev-parse', '--show-toplevel')?.trim(), commitNamed('HEAD', projectDir)];
    if (!root || !head) throw new SetupError(`${command} needs git, and a repository with a commit, at ${projectDir}.`);
    [this.root, this.head] = [realpathSync(root), head];
    const pathsOf = (files: string[]): string[] => files.filter(Boolean).map((file) => this.pathOf(file));
    this.#hidden = pathsOf([stateDir, ...Object.values(auth.storageState)]);
    this.#runnersOwn = pathsOf([configFile, knownPath(configDir), knowledgePath(configDir), flows.dir, snapshotDir]);
    if (worktree) this.root = worktree;
  }

  /** After a file was added or removed. */
  refresh(): void {
    this.#files = undefined;
  }

  /** Only what git tracks: an untracked file may be a key that someone has left lying there. */
  get files(): Set<string> {
    this.#files ??= new Set(entriesOf(git(this.root, 'ls-files', '-z')).filter((path) => !this.isHidden(path)));
    return this.#files;
  }

  /** Whether it is a `.env*`, in the state folder, or a saved session. */
  isHidden(path: string): boolean {
    return /(^|\/)\.env/i.test(path) || isWithinAny(path, this.#hidden);
  }

  /** Whether it is the config, a flow, a snapshot, the dismissals or the knowledge file. */
  isRunnersOwn(path: string): boolean {
    return isWithinAny(path, this.#runnersOwn);
  }

  /** Whether it is a file that claude may read, or a folder of such files. */
  has(path: string): boolean {
    return [...this.files].some((file) => isWithin(file, path) && existsSync(join(this.root, file)));
  }

  /** Where a file that claude may read really is. A link has to lead to such a file too. */
  locate(path: string): string | undefined {
    const file = join(this.root, path);
    return this.files.has(path) && existsSync(file) && this.files.has(this.pathOf(file)) ? file : undefined;
  }

  pathOf(file: string): string {
    return relative(this.root, existsSync(file) ? realpathSync(file) : file).replaceAll(sep, '/');
  }
}

/** Whether `path` is that file, or in that folder. */
export function isWithin(path: string, place: string): boolean {
  return `${path}/`.startsWith(place.replace(/\/?$/, '/'));
}

// On macOS and Windows, a name in another case is the same file.
function isWithinAny(path: string, places: string[]): boolean {
  return places.some((place) => isWithin(path.toLowerCase(), place.toLowerCase()));
}
