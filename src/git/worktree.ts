import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { entriesOf, type GitOwner, runGit } from './run-git.ts';
import { checkOutSubmodules } from './submodules.ts';

/** A detached git worktree that belongs to the runner. The state of its files is saved and restored as git trees. */
export class Worktree {
  /**
   * The paths that the set-up commands added or changed. They are never restored or committed. A folder ends in a
   * slash.
   */
  #setupPaths: string[] = [];
  /** The git-ignored paths that the set-up commands added, such as installed packages. */
  #ignoredSetupPaths: string[] = [];

  /** The paths of the submodules. Undefined until they are checked out. */
  #submodules?: string[];

  private constructor(
    /** The root of the user's checkout. */
    private readonly root: string,
    readonly dir: string,
    private readonly gitDir: string,
    private readonly owner: GitOwner,
  ) {}

  /** `dir` must not exist yet. Call `removeWorktree` to remove it. */
  static async create(root: string, dir: string, commit: string, owner: GitOwner = {}): Promise<Worktree> {
    await runGit(root, ['worktree', 'add', '--force', '--force', '--detach', '--no-checkout', dir, commit], owner);
    const worktree = new Worktree(root, dir, await runGit(dir, ['rev-parse', '--absolute-git-dir']), owner);
    await worktree.restore(commit);
    return worktree;
  }

  /** The files and folders that the set-up commands added or changed, relative to the worktree's root. */
  get madeBySetup(): string[] {
    const all = [...this.#setupPaths, ...this.#ignoredSetupPaths].map((path) => path.replace(/\/$/, ''));
    return [...new Set(all)].filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
  }

  /**
   * The parts of the repository that `git rev-parse HEAD` needs. The rest stays hidden from the sandbox: git's config
   * may contain a token, and its history an old secret.
   */
  get headFiles(): string[] {
    const common = join(this.gitDir, '../..');
    return [this.gitDir, join(common, 'objects/info'), join(common, 'refs/heads')];
  }

  /** Records every current change as made by the set-up commands. Returns the tracked files that they changed. */
  async keepSetup(): Promise<string[]> {
    const changed = await this.changedSinceSnapshot();
    const untracked = async (...flags: string[]): Promise<string[]> =>
      entriesOf(await this.#git(['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags]));
    this.#setupPaths = [...changed, ...(await untracked())];
    this.#ignoredSetupPaths = await untracked('--ignored');
    await this.#git(['update-index', '--skip-worktree', '-z', '--stdin'], changed.map((path) => `${path}\0`).join(''));
    return changed;
  }

  /** Empties the worktree. The next `restore` brings back the tracked files, but not what the set-up commands made. */
  async forgetSetup(): Promise<void> {
    for (const name of readdirSync(this.dir)) if (name !== '.git') await removeFolder(join(this.dir, name));
    await this.#git(['read-tree', '--empty']);
    [this.#setupPaths, this.#ignoredSetupPaths, this.#submodules] = [[], [], undefined];
  }

  /** The reason why a file cannot be committed, or undefined if it can. */
  async whyNotCommittable(path: string): Promise<string | undefined> {
    if (this.#setupPaths.some((own) => isWithin(path, own))) return 'the set-up writes it';
    const answer = await this.#git(
      ['check-ignore', '-z', '--stdin', '--verbose', '--non-matching'],
      `./${path}\0`,
    ).catch((error: Error) => (/submodule/.test(error.message) ? undefined : ''));
    if (answer === undefined) return 'it is in a submodule';
    const [, , pattern] = answer.split('\0');
    return pattern && !pattern.startsWith('!') ? 'git ignores it' : undefined;
  }

  /** Saves the current files as a git tree, and returns its hash. */
  async snapshot(): Promise<string> {
    const pathspecs = [
      '.',
      ...[...this.#setupPaths, ...(this.#submodules ?? [])].map((path) => `:(exclude,literal)${path}`),
    ];
    await this.#git(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], pathspecs.join('\0'));
    return this.#git(['write-tree']);
  }

  treeOf(treeOrCommit: string): Promise<string> {
    return this.#git(['rev-parse', `${treeOrCommit}^{tree}`]);
  }

  /** The tracked files that were changed or removed since the latest `snapshot`. */
  async changedSinceSnapshot(): Promise<string[]> {
    return entriesOf(await this.#git(['diff', '--name-only', '--no-renames', '--ignore-submodules=all', '-z']));
  }

  /**
   * Resets the files to a tree or commit. Ignored files, such as build output, are kept unless `removeIgnored` is set.
   */
  async restore(tree: string, { removeIgnored = false } = {}): Promise<void> {
    await this.#git(['read-tree', '--reset', '-u', tree]);
    const kept = [...this.#setupPaths, ...(removeIgnored ? this.#ignoredSetupPaths : [])];
    const excludes = kept.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
    await this.#git(['clean', '-d', '--force', '--force', '--quiet', ...(removeIgnored ? ['-x'] : []), ...excludes]);
    this.#submodules ??= await checkOutSubmodules(this.root, tree, this.dir, this.owner);
  }

  /** The patch between two trees. Empty if they are the same. */
  diff(from: string, to: string, without: string[] = []): Promise<string> {
    const pathspecs = without.map((path) => `:(exclude,literal)${path}`);
    return this.#git([
      '-c',
      'core.quotePath=false',
      'diff-tree',
      '--patch',
      '--find-renames',
      from,
      to,
      '--',
      ...pathspecs,
    ]);
  }

  // Runs git in the worktree. The explicit paths keep git from falling back on the user's checkout if the worktree's
  // .git file is changed or removed.
  #git(args: string[], input?: string): Promise<string> {
    return runGit(this.dir, [`--git-dir=${this.gitDir}`, `--work-tree=${this.dir}`, ...args], {
      ...this.owner,
      input,
    });
  }
}

/** Deletes one worktree. `git worktree prune` is avoided, as it also drops a user's worktree on an unmounted disk. */
export async function removeWorktree(root: string, dir: string): Promise<void> {
  await removeFolder(dir);
  // This fails if git has no such worktree, which is harmless.
  await runGit(root, ['worktree', 'remove', '--force', '--force', dir]).catch(() => {});
}
