import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { entriesOf, type GitOwner, runGit } from './run-git.ts';
import { checkOutSubmodules } from './submodules.ts';

/** A checkout of the runner's own, with an index of its own. It is on no branch. A state of its files is a git tree. */
export class Worktree {
  /** What the set-up has added or changed. It stays as it is, and is in no commit. A folder ends in a slash. */
  #ofSetup: string[] = [];
  /** The same for what git ignores, such as installed packages. */
  #ignoredOfSetup: string[] = [];

  /** Undefined until their files are checked out. */
  #submodules?: string[];

  private constructor(
    /** The root of the user's checkout. */
    private readonly root: string,
    readonly dir: string,
    private readonly gitDir: string,
    private readonly owner: GitOwner,
  ) {}

  /** `dir` must not exist yet. `removeWorktree` takes it away again. */
  static async create(root: string, dir: string, commit: string, owner: GitOwner = {}): Promise<Worktree> {
    await runGit(root, ['worktree', 'add', '--force', '--force', '--detach', '--no-checkout', dir, commit], owner);
    const worktree = new Worktree(root, dir, await runGit(dir, ['rev-parse', '--absolute-git-dir']), owner);
    await worktree.restore(commit);
    return worktree;
  }

  /** The files and folders that the set-up has added or changed, from the root. */
  get madeBySetup(): string[] {
    const all = [...this.#ofSetup, ...this.#ignoredOfSetup].map((path) => path.replace(/\/$/, ''));
    return [...new Set(all)].filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
  }

  /** Enough of the repository for `git rev-parse HEAD`. Its config may hold a token, and its history an old secret. */
  get headFiles(): string[] {
    const common = join(this.gitDir, '../..');
    return [this.gitDir, join(common, 'objects/info'), join(common, 'refs/heads')];
  }

  /** Takes all that differs from the commit by now for the work of the set-up. Gives the tracked files among that. */
  async keepSetup(): Promise<string[]> {
    const changed = await this.changedSinceSnapshot();
    const untracked = async (...flags: string[]): Promise<string[]> =>
      entriesOf(await this.#git(['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags]));
    this.#ofSetup = [...changed, ...(await untracked())];
    this.#ignoredOfSetup = await untracked('--ignored');
    await this.#git(['update-index', '--skip-worktree', '-z', '--stdin'], changed.map((path) => `${path}\0`).join(''));
    return changed;
  }

  /** Empties it. The next `restore` brings back the tracked files, and nothing of the set-up. */
  async forgetSetup(): Promise<void> {
    for (const name of readdirSync(this.dir)) if (name !== '.git') await removeFolder(join(this.dir, name));
    await this.#git(['read-tree', '--empty']);
    [this.#ofSetup, this.#ignoredOfSetup, this.#submodules] = [[], [], undefined];
  }

  /** Why a file could never be part of a commit, if that is so. */
  async whyNotCommittable(path: string): Promise<string | undefined> {
    if (this.#ofSetup.some((own) => isWithin(path, own))) return 'the set-up writes it';
    const answer = await this.#git(
      ['check-ignore', '-z', '--stdin', '--verbose', '--non-matching'],
      `./${path}\0`,
    ).catch((error: Error) => (/submodule/.test(error.message) ? undefined : ''));
    if (answer === undefined) return 'it is in a submodule';
    const [, , pattern] = answer.split('\0');
    return pattern && !pattern.startsWith('!') ? 'git ignores it' : undefined;
  }

  /** The tree of the files as they are now. */
  async snapshot(): Promise<string> {
    const pathspecs = [
      '.',
      ...[...this.#ofSetup, ...(this.#submodules ?? [])].map((path) => `:(exclude,literal)${path}`),
    ];
    await this.#git(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], pathspecs.join('\0'));
    return this.#git(['write-tree']);
  }

  treeOf(treeOrCommit: string): Promise<string> {
    return this.#git(['rev-parse', `${treeOrCommit}^{tree}`]);
  }

  /** The files of the latest snapshot that have been changed or removed since. */
  async changedSinceSnapshot(): Promise<string[]> {
    return entriesOf(await this.#git(['diff', '--name-only', '--no-renames', '--ignore-submodules=all', '-z']));
  }

  /** Makes the files those of a tree or commit. Files that git ignores stay, such as a build, unless it `isAfresh`. */
  async restore(tree: string, { isAfresh = false } = {}): Promise<void> {
    await this.#git(['read-tree', '--reset', '-u', tree]);
    const kept = [...this.#ofSetup, ...(isAfresh ? this.#ignoredOfSetup : [])];
    const excludes = kept.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
    await this.#git(['clean', '-d', '--force', '--force', '--quiet', ...(isAfresh ? ['-x'] : []), ...excludes]);
    this.#submodules ??= await checkOutSubmodules(this.root, tree, this.dir, this.owner);
  }

  /** Empty if there is no difference. */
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

  // With both paths named, git cannot fall back on the user's checkout, whatever becomes of the worktree's .git file.
  #git(args: string[], input?: string): Promise<string> {
    return runGit(this.dir, [`--git-dir=${this.gitDir}`, `--work-tree=${this.dir}`, ...args], {
      ...this.owner,
      input,
    });
  }
}

/** `git worktree prune` is not used, as it would also drop a worktree of the user's on a disk that is not mounted. */
export async function removeWorktree(root: string, dir: string): Promise<void> {
  await removeFolder(dir);
  // It fails if there was none.
  await runGit(root, ['worktree', 'remove', '--force', '--force', dir]).catch(() => {});
}
