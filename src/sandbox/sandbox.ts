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
  /** The whole environment. */
  env: Record<string, string | undefined>;
  input?: string;
}

/** Runs shell commands that nobody has read. They share a home folder of their own, which lasts as long as `folder`. */
export class Sandbox {
  readonly #home: string;
  readonly #temporary: string;
  readonly #policy: Policy;

  /** `homeFiles` are put into that home folder, by name. */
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

    // Programs look for their own files under $HOME, so what is allowed in the user's is linked from this one.
    const linked = outermost([...policy.read, ...policy.write]).filter((path) => isWithin(dirname(path), homedir()));
    for (const [name, content] of Object.entries(homeFiles))
      if (!linked.includes(join(homedir(), name))) writeFileSync(join(this.#home, name), content);
    for (const path of linked) {
      const link = join(this.#home, relative(homedir(), path));
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(path, link);
    }
  }

  /** The command may reach what the sandbox's policy allows, and what it is given here. */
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
    // Its ports close with it, as those of any server do.
    const closed = child.exited.then(() => resources.disposeAsync());
    return {
      ...child,
      async [Symbol.asyncDispose]() {
        await child[Symbol.asyncDispose]();
        await closed;
      },
    };
  }

  /** While no command runs. */
  async clearTemporaryFiles(): Promise<void> {
    await removeFolder(this.#temporary);
    mkdirSync(this.#temporary);
  }

  /** A sentence for each kind of refusal that this output shows, with the key of the config that would allow the access. */
  explain(output: string): string[] {
    return explainRefusals(output, (path) => {
      const real = isWithin(path, this.#home) ? join(homedir(), relative(this.#home, path)) : path;
      const isAllowed = this.#isShown(real) || this.#policy.read.some((place) => isWithin(real, place));
      return isAllowed || /^\/(proc|dev)\//.test(real) ? undefined : real;
    });
  }

  /** Whether a command sees the path without `read` naming it. */
  #isShown(path: string): boolean {
    const isIn = (places: string[]): boolean => places.some((place) => isWithin(path, place));
    return isIn(this.#policy.write) || (isIn(SYSTEM_FOLDERS) && !isIn(this.#policy.hide));
  }
}

function outermost(paths: string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.filter((path) => !distinct.some((other) => other !== path && isWithin(path, other)));
}
