import { appendFileSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Artifacts } from '../results/events.ts';
import type { StateFolder } from './folder.ts';

const EXTENSIONS = { screenshot: 'jpg', evidence: 'txt', transcript: 'jsonl' } as const;
const MAX_BYTES = 200 * 1024 * 1024;

/** Where an attempt's file is, relative to the state folder. */
function artifactPath(attempt: string, kind: keyof Artifacts): string {
  return `artifacts/${attempt}.${EXTENSIONS[kind]}`;
}

/** The evidence of the current sweep, up to a bound. Past it, results go without. */
export class ArtifactStore {
  #bytes: number | undefined;

  constructor(private readonly state: StateFolder) {}

  get isFull(): boolean {
    this.#bytes ??= sizeOf(this.state.artifacts);
    return this.#bytes > MAX_BYTES;
  }

  /** Adds to the attempt's file, and returns its `artifactPath` if there was room. */
  append(attempt: string, kind: keyof Artifacts, content: string | Uint8Array): string | undefined {
    if (this.isFull) return undefined;
    const path = artifactPath(attempt, kind);
    try {
      mkdirSync(this.state.artifacts, { recursive: true });
      appendFileSync(join(this.state.dir, path), content);
    } catch {
      return undefined;
    }
    this.#bytes = (this.#bytes ?? 0) + Buffer.byteLength(content);
    return path;
  }
}

/** Only a plain file in `artifacts/`: the path may come from a request, or from another machine's journal. */
export function readArtifact(state: StateFolder, path: string): Buffer | undefined {
  if (!/^artifacts\/\w{1,64}\.(jpg|txt|jsonl)$/.test(path)) return undefined;
  const file = join(state.dir, path);
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
}

export function clearArtifacts(state: StateFolder): void {
  rmSync(state.artifacts, { recursive: true, force: true });
}

function sizeOf(folder: string): number {
  return existsSync(folder) ? readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) : 0;
}
