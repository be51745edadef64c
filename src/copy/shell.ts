// Runs shell commands in a copy of the app. They run in the sandbox, unless `fix.sandbox` is false.
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Ports } from '../config/ports.ts';
import type { Config } from '../config/resolve.ts';
import type { Worktree } from '../git/worktree.ts';
import type { ResetOptions } from '../recovery/reset-data.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { neededBy, toolchainsOn } from '../sandbox/toolchains.ts';
import type { Child, Children } from '../system/children.ts';
import { isWithin } from '../system/paths.ts';
import { CERTIFICATE_VARIABLES, inheritedVariables, installVariables } from './environment.ts';
import { explainFailure } from './explain.ts';
import { pathsNamedBy } from './named-paths.ts';
import { inboxOf, type Recipe, reachableServers, urlOfCopy } from './recipe.ts';
import { findRegistries, type Registries } from './registries.ts';

/**
 * What a command is for, which decides its access. A set-up may reach the package registries, and a server may accept
 * connections, which a reset may make. A trusted set-up is the user's own code, and runs outside the sandbox.
 */
export type CommandPurpose = 'trusted setup' | 'setup' | 'server' | 'check' | 'reset';

interface Parts {
  config: Config;
  recipe: Recipe;
  root: string;
  worktree: Worktree;
  ports: Ports;
  children: Children;
  /** Rewrites paths of the checkout's tracked files, in a command or a variable, to their paths in the copy. */
  toCopy(text: string): string;
}

/**
 * Environment variables that keep test runners out of watch mode, and keep installs from adding git hooks, which a
 * worktree shares with the user's checkout.
 */
const UNATTENDED = { CI: 'true', HUSKY: '0', SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1' };

export class CopyShell {
  readonly #env: Record<string, string | undefined>;
  #confinement?: { sandbox: Sandbox; registries: Registries };

  constructor(private readonly parts: Parts) {
    const { config, recipe, root, worktree, ports, toCopy } = parts;
    const given = Object.entries(recipe.env).map(([name, value]) => [name, value && ports.fill(toCopy(value))]);
    this.#env = {
      // Some dev servers open a browser window at every start.
      BROWSER: 'none',
      ...inheritedVariables(root, worktree.dir),
      ...Object.fromEntries(given),
      PORT: `${ports.main}`,
      CLAUDE_RUNNER_PROJECT: config.projectDir,
    };
  }

  /**
   * Turns the sandbox on for all later commands. Call it before any untrusted code has run, because the readable paths
   * are taken from the copy's current state. `linked` lists the files outside the copy that the set-up linked to.
   */
  confine(linked: string[], folder: string): void {
    const { config, recipe, root, worktree, children } = this.parts;
    if (!recipe.sandbox) return;
    const { read, write } = recipe.sandbox;
    const user = { home: homedir(), checkout: root };
    const programFolders = (this.#env.PATH ?? '')
      .split(delimiter)
      .filter((path) => isAbsolute(path) && !isWithin(path, worktree.dir));
    const certificates = Object.entries(this.#env).flatMap(
      ([name, path]) => (CERTIFICATE_VARIABLES.test(name) && path) || [],
    );
    const programs = [...toolchainsOn(programFolders, user), ...linked.flatMap((path) => neededBy(path, user))];
    const registries = findRegistries(installVariables(), [root, config.projectDir]);
    const policy = {
      read: [
        ...read,
        ...programs.filter((path) => !isWithin(config.projectDir, path)),
        ...certificates,
        ...worktree.headFiles,
      ],
      write: [...write, worktree.dir],
      readOnly: [join(worktree.dir, '.git')],
      hide: [root, config.stateDir],
      connect: [...reachableServers(config, recipe.sandbox), ...inboxOf(config)],
      listen: [],
    };
    this.#confinement = { registries, sandbox: new Sandbox(folder, policy, children, { '.npmrc': registries.npmrc }) };
  }

  /** Starts a shell command in `cwd`, a folder of the copy. `purpose` decides what the command may access. */
  spawn(
    typed: string,
    cwd: string,
    purpose: CommandPurpose,
    { env: more, input = '', read = [] }: ResetOptions = {},
  ): Promise<Child> {
    const { config, root, ports, children, toCopy } = this.parts;
    // Do not redirect a set-up command's paths to the copy, since set-up copies files from the checkout on purpose.
    const command = ports.fill(purpose.endsWith('setup') ? typed : toCopy(typed));
    const own = purpose === 'reset' ? { ...this.#env, APP_URL: urlOfCopy(config.appUrl, ports.main) } : this.#env;
    const usual = purpose === 'server' ? { cwd, env: own } : { cwd, env: { ...more, ...UNATTENDED, ...own }, input };
    if (!this.#confinement || purpose === 'trusted setup') {
      const env = { ...(purpose.endsWith('setup') && installVariables()), ...usual.env };
      return children.spawn(command, [], { ...usual, env, shell: true });
    }
    const { sandbox, registries } = this.#confinement;
    const named = pathsNamedBy(command, { root, projectDir: config.projectDir });
    return sandbox.spawn(command, {
      ...usual,
      read: [...read, ...named.flatMap((path) => neededBy(path, { home: homedir(), checkout: root }))],
      ...(purpose === 'server' && { listen: ports.all }),
      ...(purpose === 'reset' && { connect: ports.all.map((port) => ({ host: 'localhost', port })) }),
      ...(purpose === 'setup' && { connect: registries.addresses, env: { ...registries.env, ...usual.env } }),
    });
  }

  async clearTemporaryFiles(): Promise<void> {
    await this.#confinement?.sandbox.clearTemporaryFiles();
  }

  /**
   * If a command's output shows that it lacked a file, a connection or a variable, names the config key that would
   * provide it.
   */
  explain(output: string): string | undefined {
    return explainFailure(output, this.#confinement?.sandbox.explain(output) ?? [], this.#env);
  }
}
