import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Attachment } from '../results/job.ts';
import { sum } from '../results/statistics.ts';
import type { StateFolder } from './folder.ts';
import { OWN_FILES, ownFiles, removeOwnFiles } from './folder.ts';

/** The content type for each file extension. */
const CONTENT_TYPES = {
  jpg: 'image/jpeg',
  png: 'image/png',
  txt: 'text/plain',
  patch: 'text/x-diff',
  jsonl: 'application/x-ndjson',
  zip: 'application/zip',
} as const;
type Extension = keyof typeof CONTENT_TYPES;

const MAX_BYTES = 200 * 1024 * 1024;

/**
 * A random id for an attempt and its attachments. It is short because claude retypes it, and because Claude in Chrome
 * hides text that looks like a secret.
 */
export function newToken(): string {
  return `k${randomBytes(5).readUIntBE(0, 5).toString(36).padStart(8, '0')}`;
}

/** Stores the attachments of the current sweep, up to a size limit. Past the limit, results have no attachments. */
export class ArtifactStore {
  #bytes: number | undefined;

  constructor(private readonly state: StateFolder) {}

  get isFull(): boolean {
    return this.#size() > MAX_BYTES;
  }

  /** Whether there is room for optional files, such as thumbnails. Half of the space is reserved for the evidence of failures. */
  get hasRoomToSpare(): boolean {
    return this.#size() < MAX_BYTES / 2;
  }

  /** Saves a file. Returns a list with its attachment, or an empty list if the file could not be stored. */
  attach(attempt: string, name: string, extension: Extension, content: string | Uint8Array | undefined): Attachment[] {
    if (!content?.length || this.isFull) return [];
    const path = `artifacts/${attempt}-${name}.${extension}`;
    try {
      if (!existsSync(this.state.artifacts)) mkdirSync(this.state.artifacts);
      writeFileSync(join(this.state.dir, path), content);
    } catch {
      return [];
    }
    this.#bytes = this.#size() + Buffer.byteLength(content);
    return [{ name, contentType: CONTENT_TYPES[extension], path }];
  }

  #size(): number {
    const { artifacts } = this.state;
    this.#bytes ??= sum(ownFiles(artifacts, OWN_FILES.artifacts), (name) => statSync(join(artifacts, name)).size);
    return this.#bytes;
  }
}

/** Reads an attachment. Only regular files in `artifacts/` are allowed, since `path` may be untrusted input. */
export function readArtifact(state: StateFolder, path: string): Buffer | undefined {
  if (!/^artifacts\/[\w-]{1,100}\.\w+$/.test(path) || !contentTypeOf(path)) return undefined;
  const file = join(state.dir, path);
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
}

export function clearArtifacts(state: StateFolder): void {
  removeOwnFiles(state.artifacts, OWN_FILES.artifacts);
}

export function contentTypeOf(path: string): string | undefined {
  return Object.entries(CONTENT_TYPES).find(([extension]) => path.endsWith(`.${extension}`))?.[1];
}
