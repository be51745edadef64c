import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { readFlowText } from '../config/flow-files.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { readJson, replaceFile, replaceJson } from '../system/files.ts';
import type { StateFolder } from './folder.ts';
import { hashInLetters } from './snapshots.ts';

const repairSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.repair),
  /** The recording's path, relative to the state folder. */
  file: z.string(),
  /** The recording's text before and after the repair. */
  before: z.string(),
  after: z.string(),
});
const leftoversSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.leftovers),
  values: z.array(z.object({ unique: z.string(), appUrl: z.string() })),
});
const MAX_LEFTOVERS = 30;

/** The failure key for a flow repair. It includes a hash of the new YAML, so its id approves only that exact repair. */
export function repairKey(name: string, yaml: string): string {
  return `Repair of ${name}: ${hashInLetters(yaml)}`;
}

/** Reads and writes one flow's files in the state folder, which persist between sweeps. */
export class FlowStore {
  constructor(
    private readonly state: StateFolder,
    private readonly name: string,
  ) {}

  /** The YAML of an unfinished flow recording, which ends at a step that fails in the app. */
  get incomplete(): string | undefined {
    const path = this.#path('incomplete.yaml');
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  set incomplete(yaml: string | undefined) {
    if (yaml) replaceFile(this.#pathToWrite('incomplete.yaml'), yaml);
    else rmSync(this.#path('incomplete.yaml'), { force: true });
  }

  /** For a review criterion: the hash of the git diff at the time claude last recorded or repaired it. */
  get lookedAt(): string | undefined {
    const path = this.#path('looked-at.txt');
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  set lookedAt(code: string | undefined) {
    if (code) replaceFile(this.#pathToWrite('looked-at.txt'), code);
  }

  /** The hash of the recording's steps when this machine last verified that their expectations can fail. */
  get provedHash(): string | undefined {
    const path = this.#path('proved.txt');
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  set provedHash(hash: string) {
    replaceFile(this.#pathToWrite('proved.txt'), hash);
  }

  /** The repaired version of the flow recording `yaml`, if a verified repair is waiting for approval. */
  repairOf(yaml: string): string | undefined {
    const repair = readJson(this.#path('repair.json'), repairSchema);
    return repair?.before === yaml ? repair.after : undefined;
  }

  keepRepair(file: string, before: string, after: string): void {
    const repair = { version: FORMAT_VERSIONS.repair, file: relative(this.state.root, file), before, after };
    replaceJson(this.#pathToWrite('repair.json'), repair);
  }

  /** Applies the pending repair, unless the recording has changed since. With `key`, the repair must have that key. */
  approveRepair(key?: string): boolean {
    const repair = readJson(this.#path('repair.json'), repairSchema);
    const file = repair && resolve(this.state.root, repair.file);
    if (!file || !existsSync(file) || (key && repairKey(this.name, repair.after) !== key)) return false;
    const current = readFlowText(file);
    if (current === repair.before) replaceFile(file, repair.after);
    return current === repair.before || current === repair.after;
  }

  /** The `{unique}` values of test data that this flow may have left behind in the app, oldest first. */
  leftoversIn(appUrl: string): string[] {
    return this.#leftovers.filter((value) => value.appUrl === appUrl).map(({ unique }) => unique);
  }

  addLeftover(unique: string, appUrl: string): void {
    this.#leftovers = [...this.#leftovers, { unique, appUrl }].slice(-MAX_LEFTOVERS);
  }

  removeLeftover(unique: string): void {
    this.#leftovers = this.#leftovers.filter((value) => value.unique !== unique);
  }

  get #leftovers(): z.infer<typeof leftoversSchema>['values'] {
    return readJson(this.#path('leftovers.json'), leftoversSchema)?.values ?? [];
  }

  set #leftovers(values: z.infer<typeof leftoversSchema>['values']) {
    if (values.length === 0) rmSync(this.#path('leftovers.json'), { force: true });
    else replaceJson(this.#pathToWrite('leftovers.json'), { version: FORMAT_VERSIONS.leftovers, values });
  }

  #path(ending: string): string {
    return join(this.state.flows, `${this.name}.${ending}`);
  }

  #pathToWrite(ending: string): string {
    mkdirSync(this.state.flows, { recursive: true });
    return this.#path(ending);
  }
}
