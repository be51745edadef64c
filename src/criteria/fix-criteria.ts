import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { flowFilesIn, flowNameOf } from '../config/flow-files.ts';
import type { Flow } from '../flows/files/flow.ts';
import { type CriteriaPolicy, criteriaPolicy } from '../flows/policy.ts';
import { CRITERION } from '../results/labels.ts';
import { FlowStore } from '../state/flow-store.ts';
import type { StateFolder } from '../state/folder.ts';
import { readJson, readText, replaceJson } from '../system/files.ts';

/**
 * The flows that claude may have to record during a fix: an issue's criteria, and copies of the user's flows that have
 * no complete recording. They are kept in the state folder, so that nothing is written to the user's `flows.dir`.
 */
export class Criteria {
  readonly policy: CriteriaPolicy;
  readonly #teamFlows = new Map<string, Flow>();

  constructor(private readonly state: StateFolder) {
    const dir = join(state.dir, 'criteria');
    this.policy = criteriaPolicy({ criteriaOf: 'fix', dir, storeDir: join(dir, '.state') });
  }

  clear(): void {
    rmSync(this.policy.dir, { recursive: true, force: true });
  }

  /** Copies a user's flow, with any partial recording, into the criteria folder. The copy then runs in its place. */
  adopt(flow: Flow): void {
    const { name, recordingFile } = flow;
    const { dir, storeDir } = this.policy;
    mkdirSync(dir, { recursive: true });
    copyFileSync(recordingFile.replace(/\.yaml$/, '.md'), join(dir, `${name}.flow.md`));
    const store = new FlowStore({ ...this.state, flows: storeDir }, CRITERION + name);
    store.incomplete ??= new FlowStore(this.state, name).incomplete;
    this.#teamFlows.set(name, flow);
  }

  /** Whether this flow was copied by `adopt`, so that the copy runs in its place. */
  standsFor(name: string): boolean {
    return this.#teamFlows.has(name);
  }

  /** Maps the job name of a flow's copy back to the original flow's name. Any other name is returned unchanged. */
  nameOf(route: string): string {
    const name = route.slice(CRITERION.length);
    return route.startsWith(CRITERION) && this.standsFor(name) ? name : route;
  }

  /** The finished recording of an adopted flow, if there is one, and the path where it belongs in the project. */
  recordingOf(name: string): { file: string; content: Buffer } | undefined {
    const file = this.#teamFlows.get(name)?.recordingFile;
    const copy = flowFilesIn(this.policy.dir).find((one) => one.endsWith('.yaml') && flowNameOf(one) === name);
    return file && copy ? { file, content: readFileSync(copy) } : undefined;
  }

  /** Saves the recordings to disk before a patch is verified, to restore them if it is refused, even after a kill. */
  backUpRecordings(): void {
    replaceJson(
      this.#backupFile,
      this.#recordingFiles().map((file) => [file, readText(join(this.policy.dir, file))]),
    );
  }

  restoreRecordings(): void {
    const { dir } = this.policy;
    const backup = readJson(this.#backupFile, z.array(z.tuple([z.string(), z.string()])));
    if (!backup) return;
    for (const file of this.#recordingFiles()) rmSync(join(dir, file));
    for (const [file, content] of backup) writeFileSync(join(dir, file), content);
    this.keepRecordings();
  }

  keepRecordings(): void {
    rmSync(this.#backupFile, { force: true });
  }

  get #backupFile(): string {
    return join(this.policy.dir, '.before-proof.json');
  }

  #recordingFiles(): string[] {
    const { dir } = this.policy;
    mkdirSync(dir, { recursive: true });
    return [...new Bun.Glob('**/*.yaml').scanSync({ cwd: dir, dot: true })];
  }
}
