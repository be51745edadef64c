import { existsSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { holdsSecrets } from '../config/secret-files.ts';
import { commitNamed } from '../git/commits.ts';
import { entriesOf, git } from '../git/run-git.ts';
import { knowledgePath } from '../state/knowledge.ts';
import { knownPath } from '../state/known.ts';
import { SetupError } from '../system/errors.ts';
import { isWithin } from '../system/paths.ts';

/** The project's git repository, and which of its files claude may read. Paths are root-relative, with `/`. */
export class Repository {
  /** The tracked files that claude may read. Untracked files are left out, since one could be a stray key. */
  files = new Set<string>();
  readonly #hidden: string[];
  readonly #runnersOwn: string[];

  private constructor(
    { configDir, configFile = '', stateDir, snapshotDir, flows, auth }: Config,
    readonly root: string,
    readonly head: string,
    worktree?: string,
  ) {
    const pathsOf = (files: string[]): string[] => files.filter(Boolean).map((file) => this.pathOf(file));
    this.#hidden = pathsOf([stateDir, ...Object.values(auth.storageState)]);
    this.#runnersOwn = pathsOf([configFile, knownPath(configDir), knowledgePath(configDir), flows.dir, snapshotDir]);
    if (worktree) this.root = worktree;
  }

  /** Opens the repository. `command` is the CLI command to name in errors. `worktree` is another checkout to read. */
  static async open(config: Config, command: string, worktree?: string): Promise<Repository> {
    const { projectDir } = config;
    const [root, head] = await Promise.all([
      git(projectDir, 'rev-parse', '--show-toplevel'),
      commitNamed('HEAD', projectDir),
    ]);
    if (!root || !head) throw new SetupError(`${command} needs git, and a repository with a commit, at ${projectDir}.`);
    const repository = new Repository(config, realpathSync(root), head, worktree);
    await repository.refresh();
    return repository;
  }

  /** Reads the list of files again. Call it after a file was added or removed. */
  async refresh(): Promise<void> {
    this.files = new Set(entriesOf(await git(this.root, 'ls-files', '-z')).filter((path) => !this.isHidden(path)));
  }

  /**
   * Whether claude must not see a path: a secrets file such as `.env` or `id_rsa`, the state folder, or a saved
   * session.
   */
  isHidden(path: string): boolean {
    return holdsSecrets(path) || isWithinAny(path, this.#hidden);
  }

  /** Whether a path is the config, a flow, a snapshot, the dismissals or the knowledge file. */
  isRunnersOwn(path: string): boolean {
    return isWithinAny(path, this.#runnersOwn);
  }

  /** Whether a path is a file that claude may read, or a folder that contains one. */
  has(path: string): boolean {
    return [...this.files].some((file) => isWithin(file, path) && existsSync(join(this.root, file)));
  }

  /**
   * The absolute path of a file, if claude may read it. For a symbolic link, claude must also be allowed to read the
   * target.
   */
  locate(path: string): string | undefined {
    const file = join(this.root, path);
    return this.files.has(path) && existsSync(file) && this.files.has(this.pathOf(file)) ? file : undefined;
  }

  pathOf(file: string): string {
    return relative(this.root, existsSync(file) ? realpathSync(file) : file).replaceAll(sep, '/');
  }
}

// Ignores case, as the file systems of macOS and Windows do.
function isWithinAny(path: string, places: string[]): boolean {
  return places.some((place) => isWithin(path.toLowerCase(), place.toLowerCase()));
}
