import { mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Child, Children } from '../system/children.ts';
import { shellEnvironment } from '../system/environment.ts';
import { removeFolder } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { isOnLoopback, type Policy } from './policy.ts';
import { proxyVariables, startProxy } from './proxy.ts';
import { explainRefusals } from './refusals.ts';
import { confine, SYSTEM_FOLDERS } from './system-sandbox.ts';

export interface SandboxedCommand extends Partial<Pick<Policy, 'read' | 'connect' | 'listen'>> {
  cwd: string;
  /** The command's whole environment. Nothing else is inherited. */
  env: Record<string, string | undefined>;
  input?: string;
}

/** Runs untrusted shell commands. They share a private home folder, which is kept inside `folder`. */
export class Sandbox {
  readonly #home: string;
  readonly #temporary: string;
  readonly #policy: Policy;

  /** `homeFiles` maps file names to contents, to be written into the sandbox's home folder. */
  constructor(
    private readonly folder: string,
    policy: Policy,
    private readonly children: Children,
    homeFiles: Record<string, string> = {},
  ) {
    [this.#home, this.#temporary] = [join(folder, 'home'), join(folder, 'tmp')];
    this.#policy = {
      ...policy,
      write: [...policy.write, this.#home, this.#temporary],
      hide: [homedir(), ...policy.hide],
    };
    for (const path of [this.#home, this.#temporary]) mkdirSync(path, { recursive: true });

    // Programs look for their files under $HOME, so link the allowed parts of the user's home folder into the
    // sandbox's.
    const linked = outermost([...policy.read, ...policy.write]).filter((path) => isWithin(dirname(path), homedir()));
    for (const [name, content] of Object.entries(homeFiles))
      if (!linked.includes(join(homedir(), name))) writeFileSync(join(this.#home, name), content);
    for (const path of linked) {
      const link = join(this.#home, relative(homedir(), path));
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(path, link);
    }
  }

  /** Starts a command with the sandbox's policy, plus any extra `read`, `connect` and `listen` given here. */
  async spawn(command: string, { cwd, env, input, ...given }: SandboxedCommand): Promise<Child> {
    await using stack = new AsyncDisposableStack();
    const connect = [...this.#policy.connect, ...(given.connect ?? [])];
    const remote = connect.filter((address) => !isOnLoopback(address));
    const proxy = remote.length > 0 ? stack.use(await startProxy(remote, shellEnvironment())) : undefined;
    const policy: Policy = {
      ...this.#policy,
      read: outermost([...this.#policy.read, ...(given.read ?? [])]).filter((path) => !this.#isShown(path)),
      connect: [...connect, ...(proxy ? [{ host: '127.0.0.1', port: proxy.port }] : [])],
      listen: given.listen ?? [],
    };
    const own = stack.use(mkdtempDisposableSync(join(this.folder, 'run-')));
    const { file, args } = stack.use(await confine(command, cwd, policy, own.path));
    const variables = { ...env, HOME: this.#home, TMPDIR: this.#temporary, ...(proxy && proxyVariables(proxy)) };
    const child = stack.use(await this.children.spawn(file, args, { cwd: '/', env: variables, input }));

    const resources = stack.move();
    // Close the forwarded ports when the command exits, as its own ports would close.
    const closed = child.exited.then(() => resources.disposeAsync());
    return {
      ...child,
      async [Symbol.asyncDispose]() {
        await child[Symbol.asyncDispose]();
        await closed;
      },
    };
  }

  /** Empties the sandbox's TMPDIR. Call it only while no command is running. */
  async clearTemporaryFiles(): Promise<void> {
    await removeFolder(this.#temporary);
    mkdirSync(this.#temporary);
  }

  /** One hint for each kind of denied access in a command's output, naming the config key that would allow it. */
  explain(output: string): string[] {
    return explainRefusals(output, (path) => {
      const real = isWithin(path, this.#home) ? join(homedir(), relative(this.#home, path)) : path;
      const isAllowed = this.#isShown(real) || this.#policy.read.some((place) => isWithin(real, place));
      return isAllowed || /^\/(proc|dev)\//.test(real) ? undefined : real;
    });
  }

  /** Whether a path is visible in the sandbox without a `read` entry: it is writable, or a visible system path. */
  #isShown(path: string): boolean {
    const isIn = (places: string[]): boolean => places.some((place) => isWithin(path, place));
    return isIn(this.#policy.write) || (isIn(SYSTEM_FOLDERS) && !isIn(this.#policy.hide));
  }
}

function outermost(paths: string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.filter((path) => !distinct.some((other) => other !== path && isWithin(path, other)));
}
