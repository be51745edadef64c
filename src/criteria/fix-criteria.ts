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
 * The flows that claude may have to record during a fix: an issue's criteria, and copies of the team's flows that have no
 * complete recording. They run like a review's criteria, so that nothing is written to the user's `flows.dir`.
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

  /** Makes a criterion stand in for one of the team's flows: copies its text, and any partial recording from a sweep. */
  adopt(flow: Flow): void {
    const { name, recordingFile } = flow;
    const { dir, storeDir } = this.policy;
    mkdirSync(dir, { recursive: true });
    copyFileSync(recordingFile.replace(/\.yaml$/, '.md'), join(dir, `${name}.flow.md`));
    const store = new FlowStore({ ...this.state, flows: storeDir }, CRITERION + name);
    store.incomplete ??= new FlowStore(this.state, name).incomplete;
    this.#teamFlows.set(name, flow);
  }

  /** Whether a criterion stands in for this flow. */
  standsFor(name: string): boolean {
    return this.#teamFlows.has(name);
  }

  /** A job's name as the items use it. A criterion that stands in for a flow goes by the flow's name. */
  nameOf(route: string): string {
    const name = route.slice(CRITERION.length);
    return route.startsWith(CRITERION) && this.standsFor(name) ? name : route;
  }

  /** The completed recording of one of the team's flows, if there is one, and the file where it belongs. */
  recordingOf(name: string): { file: string; content: Buffer } | undefined {
    const file = this.#teamFlows.get(name)?.recordingFile;
    const copy = flowFilesIn(this.policy.dir).find((one) => one.endsWith('.yaml') && flowNameOf(one) === name);
    return file && copy ? { file, content: readFileSync(copy) } : undefined;
  }

  /** Call before a proof. A recording made with a refused patch is worthless, and must be undone even after a kill. */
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
