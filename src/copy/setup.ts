// Runs the set-up commands in a copy of the app, and reruns them when a patch makes that necessary.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { installCommand, isLockfile } from '../config/dev-command.ts';
import { entriesOf, runGit } from '../git/run-git.ts';
import type { Worktree } from '../git/worktree.ts';
import { SetupError } from '../system/errors.ts';
import { readJson } from '../system/files.ts';
import { hashOf } from '../system/hash.ts';
import type { Command } from '../system/run-command.ts';
import { breakHardLinks, checkedLinkTargets, type Files, filesIn } from './installed-files.ts';
import { describeInstall, type Install, keepInstall, resetInstall, reuseInstall } from './kept-packages.ts';
import type { Recipe } from './recipe.ts';
import type { CommandPurpose, CopyShell } from './shell.ts';
import type { Slot } from './slot.ts';

interface Parts {
  recipe: Recipe;
  /** The root of the user's checkout. */
  root: string;
  slot: Slot;
  worktree: Worktree;
  /** The git tree hash of the user's unpatched commit, and the paths of its tracked files. */
  base: { tree: string; tracked: string[] };
  /** The folders of the copy that need packages installed. Set-up commands from the config run in the first. */
  folders: [string, ...string[]];
  shell: Pick<CopyShell, 'confine' | 'clearTemporaryFiles'>;
  /** Runs commands until one fails, and returns that command's error message. */
  run(commands: Command[], purpose: CommandPurpose): Promise<string | undefined>;
  /** Returns the first of `paths` that is protected from changes by the set-up of the git tree `tree`. */
  firstProtected?(paths: string[], tree: string): Promise<string | undefined>;
}

/** The files that affect a package install, apart from the lockfile. */
const INSTALL_INPUTS =
  /^(package\.json|\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|bunfig\.toml|.+\.(patch|prisma))$/;

/**
 * Sets up a copy of the app. Commands that build or migrate run again for each git tree (each patch). A plain package
 * install is shared by all trees with the same lockfile and manifests.
 */
export class Setup {
  readonly #commands: Command[];
  #runsForEachTree: boolean;
  /** The git tree hash that the copy is set up for. Cleared as soon as code from another tree runs. */
  #readyFor?: string;
  /** The package install that the copy currently has, if the set-up does nothing else. */
  #install?: Install;
  /** The tracked files that the set-up changed for the user's own commit. It may change these for a patch too. */
  #changedAtFirst?: string[];

  constructor(private readonly parts: Parts) {
    const { recipe, worktree, folders } = parts;
    const installs = new Map(
      folders.flatMap((folder) => installCommand(folder, worktree.dir) ?? []).map((one) => [one.cwd, one]),
    );
    this.#commands = recipe.setup?.map((command) => ({ command, cwd: folders[0] })) ?? [...installs.values()];
    this.#runsForEachTree = recipe.setup !== undefined && recipe.setup.length > 0;
  }

  /** Sets up the user's own code outside the sandbox, and then turns the sandbox on. Rejects with a `SetupError`. */
  async first(say: (text: string) => void): Promise<void> {
    const { recipe, root, slot, worktree, base, shell } = this.parts;
    const { setupKey } = recipe;
    this.#install = this.#runsForEachTree ? undefined : await reuseInstall(slot, await this.#keyOf(base.tree));
    if (this.#install) this.#changedAtFirst = await worktree.keepSetup();
    else {
      if (this.#commands.length > 0)
        say(`Setting up the copy: ${this.#commands.map(({ command }) => command).join('; ')}`);
      const failure = await this.#run(base.tree, 'trusted setup');
      if (failure) throw new SetupError(`The copy of the app could not be set up. Check ${setupKey}. ${failure}`);
    }

    const files = await this.#madeFiles();
    shell.confine(
      await checkedLinkTargets(files, { copy: worktree.dir, root, tracked: base.tracked, setupKey }),
      slot.scratch,
    );
    this.#runsForEachTree ||= this.#holdsOwnCode(files);
    if (this.#runsForEachTree && recipe.sandbox) {
      // Each patch's set-up will run in the sandbox. Test that now, so that no patch is blamed for a denied access.
      say('Trying the set-up in the sandbox.');
      const failure = await this.#run(base.tree, 'setup');
      if (failure) throw new SetupError(`${setupKey} does not work in the sandbox. ${failure}`);
    }
    this.#readyFor = base.tree;
  }

  /**
   * Switches the copy to a git tree, and discards what earlier code built or migrated. Returns an error message if the
   * set-up fails.
   */
  async switchTo(tree: string): Promise<string | undefined> {
    const { worktree, shell } = this.parts;
    if (tree === this.#readyFor) return void (await worktree.restore(tree));
    this.#readyFor = undefined;
    await shell.clearTemporaryFiles();
    const failure = this.#runsForEachTree ? await this.#run(tree, 'setup') : await this.#switchInstall(tree);
    if (!failure) this.#readyFor = tree;
    return failure;
  }

  /** Records that the code of this git tree is about to run. If the set-up was for another tree, it must run again. */
  noteRun(tree: string): void {
    if (tree !== this.#readyFor) this.#readyFor = undefined;
  }

  /**
   * Saves the installed packages for the next copy, if they match the user's own commit. Call it last, when nothing is
   * running.
   */
  async keepPackages(): Promise<void> {
    const { slot, base } = this.parts;
    if (this.#runsForEachTree || !this.#install || this.#changedAtFirst?.length) return;
    if (this.#install.key === (await this.#keyOf(base.tree))) await keepInstall(slot, this.#install);
  }

  async #switchInstall(tree: string): Promise<string | undefined> {
    const { slot, worktree, base } = this.parts;
    const key = await this.#keyOf(tree);
    if (this.#install?.key !== key || !(await resetInstall(slot, this.#install))) {
      const isAsBase = key === (await this.#keyOf(base.tree));
      const failure = await (isAsBase ? this.#run(base.tree, 'trusted setup') : this.#run(tree, 'setup'));
      if (failure) return failure;
    }
    await worktree.restore(tree, { removeIgnored: true });
    return undefined;
  }

  /**
   * Resets the copy to a git tree and runs the set-up commands. Ignored files are removed first, because a trusted
   * set-up runs outside the sandbox and must not execute anything that a patch left behind.
   */
  async #run(tree: string, purpose: CommandPurpose): Promise<string | undefined> {
    const { slot, worktree, run, firstProtected } = this.parts;
    this.#install = undefined;
    await worktree.forgetSetup();
    await worktree.restore(tree, { removeIgnored: true });
    const failure = await run(this.#commands, purpose);
    const changed = await worktree.keepSetup();
    this.#changedAtFirst ??= changed;
    const rewritten = await firstProtected?.(
      changed.filter((path) => !this.#changedAtFirst?.includes(path)),
      tree,
    );
    if (failure || rewritten) return failure ?? `The set-up changed ${rewritten}, which is protected.`;
    if (this.#runsForEachTree) return undefined;
    await breakHardLinks(await this.#madeFiles());
    this.#install = await describeInstall(slot, await this.#keyOf(tree), worktree.madeBySetup);
    return undefined;
  }

  #madeFiles(): Promise<Files> {
    const { worktree } = this.parts;
    return filesIn(worktree.madeBySetup.map((path) => join(worktree.dir, path)));
  }

  /** A hash of the inputs of a package install for this git tree: commands, lockfiles, manifests and Node version. */
  async #keyOf(tree: string): Promise<string> {
    if (this.#commands.length === 0) return '';
    const entries = entriesOf(await runGit(this.parts.root, ['ls-tree', '-r', '-z', tree]));
    const inputs = entries.filter((entry) => isLockfile(nameIn(entry)) || INSTALL_INPUTS.test(nameIn(entry)));
    // Native packages are compiled for one version of Node, so the hash includes it.
    const node = Bun.which('node');
    return hashOf([this.#commands, inputs, node && statSync(node).mtimeMs]);
  }

  /** Whether the install has built a package of the repository, or has copied one into `node_modules`. */
  #holdsOwnCode(files: Files): boolean {
    const { base, worktree } = this.parts;
    // Files created outside node_modules are build output. Dot folders do not count: frameworks refresh those caches.
    if (worktree.madeBySetup.some((path) => !/(^|\/)(node_modules|\.[^/]+)(\/|$)/.test(path))) return true;
    const manifests = base.tracked.filter((path) => path.endsWith('/package.json'));
    const names = new Set(
      manifests.map((path) => readJson(join(worktree.dir, path), z.object({ name: z.string() }))?.name),
    );
    return [...files].some(
      ([path, stat]) => stat.isDirectory() && names.has(path.replaceAll('\\', '/').split('/node_modules/').at(-1)),
    );
  }
}

/** The file's name in a line of `git ls-tree`. */
function nameIn(entry: string): string {
  return basename(entry.slice(entry.indexOf('\t') + 1));
}
