import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandOnAnyPort, Ports } from '../config/ports.ts';
import { type Config, withDirectDriver } from '../config/resolve.ts';
import { READY_TIMEOUT } from '../config/schema.ts';
import { addDotenvSecrets } from '../config/secrets.ts';
import { entriesOf, runGit } from '../git/run-git.ts';
import { Worktree } from '../git/worktree.ts';
import type { App } from '../recovery/app.ts';
import { createRecovery, type Recovery } from '../recovery/recovery.ts';
import type { ResetShell } from '../recovery/reset-data.ts';
import { type StateFolder, stateFolder } from '../state/folder.ts';
import type { Children } from '../system/children.ts';
import { SetupError } from '../system/errors.ts';
import { guardAgainstOrphans } from '../system/orphan-guard.ts';
import { isWithin } from '../system/paths.ts';
import type { Redactor } from '../system/redactor.ts';
import { type Command, describeFailure, waitForCommand } from '../system/run-command.ts';
import { WRONG_PORT_HINT } from './explain.ts';
import { moverToCopy } from './named-paths.ts';
import { folderInCopy, type Recipe, reachablePortsOf, urlOfCopy } from './recipe.ts';
import { Setup } from './setup.ts';
import { type CommandPurpose, CopyShell } from './shell.ts';
import { type Slot, takeSlot } from './slot.ts';

export interface CopyOptions {
  /** The user's config. */
  config: Config;
  recipe: Recipe;
  /** The root of the user's checkout. */
  root: string;
  /** The commit to check out. Its set-up runs unsandboxed, so it must be trusted. Load other code with `switchTo`. */
  commit: string;
  redactor: Redactor;
  signal: AbortSignal;
  say(text: string): void;
  /** The run's child process tracker. Pass it if the caller holds the state folder's lock. */
  children?: Children;
  logFile?: string;
  firstProtected?(paths: string[], tree: string): Promise<string | undefined>;
}

/** Why one of a list of commands failed. It is empty if they all passed. */
export interface CommandsResult {
  failure?: string;
  /** The command does not exist, or lacks access to something, so no change to the app's code would make it pass. */
  isSetupFault?: boolean;
}

/**
 * A copy of the app, run from a git worktree outside the checkout. Whatever its server or checks write is undone when
 * they stop, so between runs the worktree contains only the caller's edits.
 */
export class AppCopy implements AsyncDisposable {
  /** The user's config at the copy's address. Routes, flows and the extension stay the checkout's, out of a patch's reach. */
  readonly config: Config;
  /** The state folder for sweeps of the copy. Stop and pause requests are not read from it. */
  readonly state: StateFolder;
  /** A folder with a copy of the user's snapshots (page outlines and approved screenshots). */
  readonly snapshotDir: string;
  readonly app: App;
  readonly #shell: CopyShell;
  readonly #setup: Setup;
  readonly #folders: [project: string, server: string];
  #resources?: AsyncDisposable;
  #running?: { recovery: Recovery & AsyncDisposable; tree: string };

  /** Creates a copy and runs its set-up. Rejects with a `SetupError` if the set-up fails. */
  static async open(options: CopyOptions): Promise<AppCopy> {
    const { config, root, commit, signal, say } = options;
    await using stack = new AsyncDisposableStack();
    const slot = stack.use(await takeSlot(config.stateDir, root));
    const children = options.children ?? slot.children;
    if (!options.children) stack.use(guardAgainstOrphans(children.mark));
    const worktree = await Worktree.create(root, slot.worktree, commit, { signal, mark: children.mark });
    const tracked = entriesOf(await runGit(root, ['ls-tree', '-r', '-z', '--name-only', commit]));
    const base = { tracked, tree: await worktree.treeOf(commit) };
    const copy = new AppCopy({ ...options, children, slot, base }, worktree);
    await copy.#setup.first(say);
    copy.#resources = stack.move();
    return copy;
  }

  private constructor(
    private readonly options: CopyOptions & {
      children: Children;
      slot: Slot;
      base: { tree: string; tracked: string[] };
    },
    readonly worktree: Worktree,
  ) {
    const { config, recipe, root, slot, base, redactor, logFile = join(slot.scratch, 'dev-server.log') } = options;
    this.#folders = [
      folderInCopy(config.projectDir, root, worktree.dir),
      folderInCopy(recipe.start.cwd, root, worktree.dir),
    ];
    if (!existsSync(this.#folders[0]))
      throw new SetupError(
        `git tracks no file in ${config.projectDir}, so the runner cannot make a copy of the app. Commit the project.`,
      );

    const ports = new Ports();
    const command = ports.fill(recipe.start.command);
    const toCopy = moverToCopy({ root, projectDir: config.projectDir }, base.tracked, worktree.dir);
    this.#shell = new CopyShell({ ...options, worktree, ports, toCopy });
    this.#setup = new Setup({
      ...options,
      shell: this.#shell,
      worktree,
      folders: this.#folders,
      run: async (commands, purpose) => (await this.#run(commands, purpose)).failure,
    });
    this.state = { ...stateFolder(join(slot.scratch, 'sweeps')), guidance: stateFolder(config.stateDir).guidance };
    this.snapshotDir = join(this.state.dir, 'snapshots');
    mkdirSync(this.state.dir, { recursive: true });
    if (existsSync(config.snapshotDir)) cpSync(config.snapshotDir, this.snapshotDir, { recursive: true });
    this.config = withDirectDriver(config, urlOfCopy(config.appUrl, ports.main));
    this.app = {
      url: this.config.appUrl,
      otherUrls: [config.appUrl, config.writtenUrl],
      reachablePorts: reachablePortsOf(config, recipe, ports.all),
      logFile,
      resetShell: this.#resetShell(),
      server: {
        command,
        readyTimeout: config.devServer?.readyTimeout ?? READY_TIMEOUT,
        redact: redactor.redact,
        spawn: () => this.#shell.spawn(command, this.#folders[1], 'server'),
        explain: (output, hasTimedOut) => {
          // Suggest a wrong port only for unpatched code. With a patch applied, the patch more likely caused the
          // timeout.
          const mayIgnorePort = hasTimedOut && this.#running?.tree === base.tree;
          return this.#shell.explain(output) ?? (mayIgnorePort ? WRONG_PORT_HINT : undefined);
        },
      },
    };
  }

  /** Stops the server, and switches the copy to a tree or commit. Returns an error message if the set-up fails. */
  async switchTo(treeOrCommit: string): Promise<string | undefined> {
    await this.stop();
    const failure = await this.#setup.switchTo(await this.worktree.treeOf(treeOrCommit));
    return failure && `${this.options.recipe.setupKey} fails: ${failure}`;
  }

  /** Starts the dev server unless it is running. `failure` says why it did not start. */
  async start(): Promise<{ recovery: Recovery; failure?: string }> {
    if (!this.#running) writeFileSync(this.app.logFile, '');
    this.#running ??= { tree: await this.#treeToRun(), recovery: createRecovery(this.config, this.app) };
    const { recovery } = this.#running;
    const { isUp, detail } = await recovery.restoreApp({ force: false }, this.options.signal);
    return { recovery, failure: isUp ? undefined : this.options.redactor.redact(detail) };
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** What the dev server has printed since it was last started, followed by any `accessHint`. */
  get output(): string {
    return [this.options.redactor.redact(this.#readLog()), this.accessHint].filter(Boolean).join('\n');
  }

  /** The remedy, if the dev server's output shows that it lacks a file, a connection or a variable. */
  get accessHint(): string | undefined {
    const hint = this.#shell.explain(this.#readLog());
    return hint && this.options.redactor.redact(hint);
  }

  /** Stops the dev server and undoes its writes. Call it before editing files, since some servers miss edits. */
  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await running?.recovery[Symbol.asyncDispose]();
    if (running) await this.worktree.restore(running.tree);
  }

  /** Runs commands such as the project's tests. `changed` lists the tracked files that they modified. */
  async check(commands: string[]): Promise<CommandsResult & { changed: string[] }> {
    if (commands.length === 0) return { changed: [] };
    await this.stop();
    const tree = await this.#treeToRun();
    const result = await this.#run(
      commands.map((command) => ({ command, cwd: this.#folders[0] })),
      'check',
    );
    const changed = await this.worktree.changedSinceSnapshot();
    await this.worktree.restore(tree);
    return { ...result, changed };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _resources = this.#resources;
    await this.#running?.recovery[Symbol.asyncDispose]();
    await this.#setup.keepPackages();
  }

  #resetShell(): ResetShell {
    const { config, recipe, root, redactor } = this.options;
    const [dir] = this.#folders;
    const isInCheckout = isWithin(realpathSync(config.configDir), root);
    const configDir = isInCheckout ? folderInCopy(config.configDir, root, this.worktree.dir) : dir;
    return {
      dir,
      sandboxedConfigDir: recipe.sandbox ? configDir : undefined,
      spawn: (command, options) => this.#shell.spawn(commandOnAnyPort(command, config.appUrl), dir, 'reset', options),
      redact: redactor.redact,
      explain: (output) => this.#shell.explain(output),
    };
  }

  #readLog(): string {
    return existsSync(this.app.logFile) ? readFileSync(this.app.logFile, 'utf8').trim() : '';
  }

  async #treeToRun(): Promise<string> {
    const tree = await this.worktree.snapshot();
    this.#setup.noteRun(tree);
    return tree;
  }

  /** Runs commands until one fails. */
  async #run(commands: Command[], purpose: CommandPurpose): Promise<CommandsResult> {
    const { config, redactor, signal } = this.options;
    for (const { command, cwd } of commands) {
      await using child = await this.#shell.spawn(command, cwd, purpose);
      const deadline = { timeout: config.fix.commandTimeout, key: 'fix.commandTimeout' };
      const { failure } = await waitForCommand(child, deadline, signal);
      if (purpose.endsWith('setup')) addDotenvSecrets(redactor, [this.worktree.dir, ...this.#folders], config);
      if (!failure) continue;
      const text = describeFailure(command, failure, redactor.redact);
      const hint = this.#shell.explain(text);
      return hint
        ? { failure: `${text}\n${hint}`, isSetupFault: true }
        : { failure: text, isSetupFault: failure.isUnknown };
    }
    return {};
  }
}
