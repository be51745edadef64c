import { cpSync, rmSync } from 'node:fs';
import { Project } from '../../rig/project.ts';

export type Result = { status: string; findings: { id: string; severity: string; message: string }[] };

const SNAPSHOTS = '.runner/snapshots';
const LEARNED = 'learned-snapshots';

/** Sweeps one app with the real CLI. */
export class Sweeper {
  readonly #project = new Project();

  constructor(
    readonly app,
    readonly appUrl: string,
  ) {}

  /** Gives each route's result, with only the findings that this sweep saw. */
  async sweep(routes: { path: string; pageChecks?: object }[], controls = false): Promise<Map<string, Result>> {
    this.#project.configure({
      appUrl: this.appUrl,
      driver: 'direct',
      devServer: false,
      settle: 200,
      ...this.app.config,
      routes: { main: routes },
      pageChecks: { outline: true, controls, ignore: this.app.ignore },
    });
    // With no CHROME_PATH, the runner picks the headless shell.
    const { code, output } = await this.#project.start(['--fresh'], { env: { CHROME_PATH: '' } }).done;
    if (code !== 0 && code !== 1) throw new Error(`The sweep of ${this.app.name} ended with ${code}:\n${output}`);

    const { results } = this.#project.summary;
    return new Map(routes.map(({ path }) => [path, resultOf(results[path])]));
  }

  saveSnapshots(): void {
    this.#copy(SNAPSHOTS, LEARNED);
  }

  restoreSnapshots(): void {
    this.#copy(LEARNED, SNAPSHOTS);
  }

  #copy(from: string, to: string): void {
    rmSync(this.#project.path(to), { recursive: true, force: true });
    if (this.#project.has(from)) cpSync(this.#project.path(from), this.#project.path(to), { recursive: true });
  }

  [Symbol.asyncDispose]() {
    return this.#project[Symbol.asyncDispose]();
  }
}

function resultOf({ status, reason, findings = [] }): Result {
  return {
    status: reason ?? status,
    findings: findings.filter(({ change }) => change !== 'fixed' && change !== 'not-checked'),
  };
}
