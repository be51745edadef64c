// Stores page outlines and approved screenshots. Users may commit this folder, so files that change on every sweep go
// in its `.latest` subfolder, which git ignores.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { describeReadError } from '../config/problems.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import type { Job } from '../results/job.ts';
import type { Part } from '../results/outline.ts';
import { learn, partSchema } from '../results/outline.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { readJson, readText, replaceFile } from '../system/files.ts';

const LATEST = '.latest';
const parts = z.array(partSchema);
const outlineFile = z.object({ version: z.literal(FORMAT_VERSIONS.outline), parts });

export class SnapshotStore {
  readonly #taught = new Set<string>();

  constructor(private readonly dir: string) {}

  of(job: Job): Snapshots {
    return new Snapshots(this.dir, job, this.#taught);
  }
}

/** The stored outline and screenshot of one route, for one role, browser and device. */
export class Snapshots {
  readonly #name: string;

  constructor(
    private readonly dir: string,
    private readonly job: Job,
    /** The snapshot names whose outline `teach` has already updated in this run. */
    private readonly taught: Set<string>,
  ) {
    const { role, browser, device = 'desktop' } = job;
    const route = job.subject.name;
    const target = [browser?.replace(/.*[/\\]/, ''), device.toLowerCase()].filter(Boolean).join('-');
    this.#name = join(fileName(role || 'no-role'), fileName(target), fileName(route.slice(1) || 'home', route));
  }

  /** A short id that is unique to this route, role, browser and device. */
  get id(): string {
    return hashInLetters(this.#name);
  }

  get knownParts(): Part[] {
    const path = this.#path('.json');
    if (!existsSync(path)) return [];
    try {
      return outlineFile.parse(JSON.parse(readText(path))).parts;
    } catch (error) {
      const cause = describeReadError(error);
      throw new SetupError(
        `${path} cannot be read (${cause}). Fix the file, or delete it so that the page is learned again.`,
      );
    }
  }

  set knownParts(known: Part[]) {
    if (Bun.deepEquals(known, this.knownParts)) return;
    // One part on each line, for a diff that is easy to read.
    const lines = known.map((part) => `    ${JSON.stringify(part)}`).join(',\n');
    const head = `"version": ${FORMAT_VERSIONS.outline},\n  "route": ${JSON.stringify(this.job.subject.name)}`;
    this.#write(this.#path('.json'), `{\n  ${head},\n  "parts": [\n${lines}\n  ]\n}\n`);
  }

  /** Updates the known outline from a job that passed. Only the first call for a job in one run counts. */
  teach(current: Part[]): void {
    if (this.taught.has(this.#name)) return;
    this.taught.add(this.#name);
    const path = this.#path('.passed.json', LATEST);
    const previous = readJson(path, parts) ?? [];
    this.knownParts = learn(this.knownParts, previous, current);
    if (!Bun.deepEquals(previous, current)) this.#write(path, JSON.stringify(current));
  }

  /** The outline parts that were missing from the page in the latest sweep, saved for `approve`. */
  get goneParts(): Part[] {
    return readJson(this.#path('.gone.json', LATEST), parts) ?? [];
  }

  set goneParts(gone: Part[]) {
    this.#write(this.#path('.gone.json', LATEST), JSON.stringify(gone));
  }

  get approvedImage(): Buffer | undefined {
    return readIfThere(this.imagePath);
  }

  /** The approved screenshot's path. Each operating system has its own file, since fonts render differently. */
  get imagePath(): string {
    return this.#path(`.${process.platform}.png`);
  }

  keepLatestImage(image: Uint8Array): void {
    this.#write(this.#path('.png', LATEST), image);
  }

  /** Approves the latest screenshot. Returns false if it is missing, or no longer has the hash `shown`. */
  approveLatestImage(shown: string | undefined): boolean {
    const image = readIfThere(this.#path('.png', LATEST));
    if (!image || (shown && pictureHash(image) !== shown)) return false;
    this.#write(this.imagePath, image);
    return true;
  }

  #path(ending: string, folder = ''): string {
    return join(this.dir, folder, this.#name + ending);
  }

  #write(path: string, content: string | Uint8Array): void {
    try {
      const isNewFolder = mkdirSync(dirname(path), { recursive: true }) !== undefined;
      const latest = join(this.dir, LATEST);
      if (isNewFolder && path.startsWith(latest)) writeFileSync(join(latest, '.gitignore'), '*\n');
      replaceFile(path, content);
    } catch (error) {
      throw new SetupError(
        `snapshotDir (${this.dir}) cannot be written: ${messageOf(error)}. Check the folder's permissions and the free disk space.`,
      );
    }
  }
}

/** The hash of a screenshot, stored as `seen` in a visual failure. */
export function pictureHash(image: Uint8Array): string {
  return createHash('sha256').update(image).digest('hex').slice(0, 12);
}

/** Makes a readable file name that is valid on any system. Adds a hash if that changed the text, to keep it unique. */
export function fileName(text: string, whole = text): string {
  const readable =
    text
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 60) ?? '';
  return readable === whole ? readable : `${readable}_${hashInLetters(whole)}`;
}

/** A short hash made of letters only, because digits in a failure's key are masked when its id is computed. */
export function hashInLetters(text: string): string {
  const hex = createHash('sha256').update(text).digest('hex').slice(0, 10);
  return hex.replace(/\d/g, (digit) => 'ghijkmnpqr'.charAt(Number(digit)));
}

function readIfThere(path: string): Buffer | undefined {
  return existsSync(path) ? readFileSync(path) : undefined;
}
