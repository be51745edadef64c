import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT, until } from '../../../rig/project.ts';

/** Installs a package from conda-forge on first use, and gives the folder of its programs. */
export async function install(name: string, version: string): Promise<string> {
  const prefix = join(ROOT, 'node_modules/.cache/detection', `${name}-${version}`);
  const marker = join(prefix, 'installed');
  if (!existsSync(marker)) {
    if (!Bun.which('micromamba')) {
      throw new Error(`${name} is installed from conda-forge with micromamba, which is not on PATH. Install it first.`);
    }
    rmSync(prefix, { recursive: true, force: true });
    await execa`micromamba create -y -q -p ${prefix} --override-channels -c conda-forge ${name}=${version}`;
    writeFileSync(marker, '');
  }
  return join(prefix, 'bin');
}

/** An app's port, data folder and process. Disposing of it ends the process and deletes the data. */
export class Server {
  readonly dir = mkdtempSync(join(tmpdir(), 'detection-'));
  readonly url: string;
  #child;

  constructor(readonly port = freePort()) {
    this.url = `http://127.0.0.1:${port}`;
  }

  write(file: string, content: string): void {
    writeFileSync(join(this.dir, file), content);
  }

  /** Runs a set-up command to its end, and gives its output. */
  async run([program, ...args]: string[], env = {}): Promise<string> {
    return (await execa(program, args, { cwd: this.dir, env, extendEnv: false })).stdout;
  }

  /** Starts the app, and waits until `readyPath` answers. */
  async start(command: string[], readyPath: string, env = {}): Promise<void> {
    const log = Bun.file(join(this.dir, 'errors.log'));
    this.#child = Bun.spawn(command, { cwd: this.dir, env, stdout: 'ignore', stderr: log });
    await until(async () => {
      if (this.#child.exitCode !== null) throw new Error(`The app ended at its start: ${await log.text()}`);
      return (await fetch(this.url + readyPath).catch(() => undefined))?.ok;
    }, `an answer from ${readyPath}`);
  }

  async [Symbol.asyncDispose]() {
    this.#child?.kill('SIGKILL');
    await this.#child?.exited;
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function freePort(): number {
  using listener = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return listener.port;
}
