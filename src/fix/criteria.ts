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
 * complete recording. They run as a review's criteria do, so that nothing is written to the user's `flows.dir`.
 */
export class Criteria {
  readonly policy: CriteriaPolicy;
  readonly #ofTeam = new Map<string, Flow>();

  constructor(private readonly state: StateFolder) {
    const dir = join(state.dir, 'criteria');
    this.policy = criteriaPolicy({ criteriaOf: 'fix', dir, storeDir: join(dir, '.state') });
  }

  clear(): void {
    rmSync(this.policy.dir, { recursive: true, force: true });
  }

  /** Copies a flow's text, and as much of a recording as a sweep has made of it. */
  adopt(flow: Flow): void {
    const { name, recordingFile } = flow;
    const { dir, storeDir } = this.policy;
    mkdirSync(dir, { recursive: true });
    copyFileSync(recordingFile.replace(/\.yaml$/, '.md'), join(dir, `${name}.flow.md`));
    const store = new FlowStore({ ...this.state, flows: storeDir }, CRITERION + name);
    store.incomplete ??= new FlowStore(this.state, name).incomplete;
    this.#ofTeam.set(name, flow);
  }

  /** Whether a criterion runs in the place of this flow. */
  standsFor(name: string): boolean {
    return this.#ofTeam.has(name);
  }

  /** What a job is called in the items: a copy of a flow has the flow's own name. */
  nameOf(route: string): string {
    const name = route.slice(CRITERION.length);
    return route.startsWith(CRITERION) && this.standsFor(name) ? name : route;
  }

  /** If the runner has completed the recording of a team's flow: that, and the file in which the team keeps it. */
  recordingOf(name: string): { file: string; content: Buffer } | undefined {
    const file = this.#ofTeam.get(name)?.recordingFile;
    const own = flowFilesIn(this.policy.dir).find((one) => one.endsWith('.yaml') && flowNameOf(one) === name);
    return file && own ? { file, content: readFileSync(own) } : undefined;
  }

  /** Before a proof. What is then recorded holds only for that try, so the recordings can be put back, also after a kill. */
  remember(): void {
    replaceJson(
      this.#remembered,
      this.#recordingFiles().map((file) => [file, readText(join(this.policy.dir, file))]),
    );
  }

  undoRecordings(): void {
    const { dir } = this.policy;
    const remembered = readJson(this.#remembered, z.array(z.tuple([z.string(), z.string()])));
    if (!remembered) return;
    for (const file of this.#recordingFiles()) rmSync(join(dir, file));
    for (const [file, content] of remembered) writeFileSync(join(dir, file), content);
    this.keepRecordings();
  }

  keepRecordings(): void {
    rmSync(this.#remembered, { force: true });
  }

  get #remembered(): string {
    return join(this.policy.dir, '.before-proof.json');
  }

  #recordingFiles(): string[] {
    const { dir } = this.policy;
    mkdirSync(dir, { recursive: true });
    return [...new Bun.Glob('**/*.yaml').scanSync({ cwd: dir, dot: true })];
  }
}
