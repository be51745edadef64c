import { appendFileSync, closeSync, existsSync, openSync, readFileSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { eventSchema, type SweepEvent, shardSchema } from '../results/events.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { asInterrupted, isUnderWay, type Progress, progressOf, progressSchema } from '../results/progress.ts';
import type { Sweep } from '../results/sweep.ts';
import { foldEvents } from '../results/sweep.ts';
import { SetupError } from '../system/errors.ts';
import { readJson, readText, replaceFile } from '../system/files.ts';
import type { StateFolder } from './folder.ts';
import { stateFolder } from './folder.ts';
import { currentRun } from './lock.ts';
import { upgradeEvent } from './migrations.ts';

const NEWLINE = 0x0a;

/** The append-only log of a sweep's events. All results derive from it, so store an event before reporting it. */
export class Journal implements Disposable {
  readonly #descriptor: number;
  #size: number;

  /** Opens the journal at `path` for appending, after removing a last line that a crash left incomplete. */
  constructor(private readonly path: string) {
    this.#size = readFileSync(path).lastIndexOf(NEWLINE) + 1;
    truncateSync(path, this.#size);
    this.#descriptor = openSync(path, 'a');
  }

  append(event: SweepEvent): void {
    // Appending to an open file that was deleted would succeed silently, so check that the file exists.
    if (!existsSync(this.path)) throw new Error(`${this.path} has been deleted`);
    const line = lineOf(event);
    try {
      appendFileSync(this.#descriptor, line);
      this.#size += Buffer.byteLength(line);
    } catch (error) {
      // A full disk can leave half a line, which would corrupt the next line too, so remove it.
      truncateSync(this.path, this.#size);
      throw error;
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

export function replaceJournal(path: string, events: SweepEvent[]): void {
  replaceFile(path, events.map(lineOf).join(''));
}

export function readSweep(path: string, warn?: (text: string) => void): Sweep | undefined {
  return foldEvents(readEvents(path, warn));
}

/** Reads the journal's events, skipping damaged lines. At worst, a route whose result was lost is tested again. */
export function* readEvents(path: string, warn?: (text: string) => void): Generator<SweepEvent> {
  if (!existsSync(path)) return;
  const lines = readText(path).split('\n').slice(0, -1);
  let hasStarted = false;
  for (const [index, line] of lines.entries()) {
    const event = parseEvent(line);
    if (!event) {
      if (line.trim()) warn?.(`Line ${index + 1} of ${path} is damaged, and was ignored.`);
      continue;
    }
    if (event.type === 'sweep-started' && event.version > FORMAT_VERSIONS.journal) {
      throw new SetupError(`${path} was written by a newer claude-runner. Upgrade, or run claude-runner reset.`);
    }
    if (!hasStarted && event.type !== 'sweep-started') yield rebuiltFirstLine(path, event);
    hasStarted = true;
    yield event;
  }
}

/** Rebuilds a lost `sweep-started` event from summary.json. Without that file, the sweep cannot be resumed. */
function rebuiltFirstLine(journal: string, { sweep, at }: SweepEvent): SweepEvent {
  const identity = z.object({
    sweep: z.literal(sweep),
    appUrl: z.string(),
    appName: z.string(),
    driver: z.enum(['claude', 'direct']),
    commit: z.string().optional(),
    shard: shardSchema.optional(),
  });
  const unknown = { appUrl: 'an unknown address', appName: 'Unknown app', driver: 'direct' as const };
  const stored = readJson(stateFolder(dirname(journal)).summary, identity) ?? unknown;
  return { type: 'sweep-started', version: FORMAT_VERSIONS.journal, sweep, at, ...stored };
}

function parseEvent(line: string): SweepEvent | undefined {
  try {
    return eventSchema.parse(upgradeEvent(JSON.parse(line)));
  } catch {
    return undefined;
  }
}

function lineOf(event: SweepEvent): string {
  return `${JSON.stringify(event)}\n`;
}

/** Reads progress.json. Falls back to the journal if that file is damaged, or the process that wrote it was killed. */
export function readProgress(state: StateFolder): Progress | undefined {
  const progress = readJson(state.progress, progressSchema);
  if (progress && (!isUnderWay(progress.state) || isBeingSwept(progress.sweep, state))) return progress;
  const sweep = readSweep(state.journal);
  return sweep && progressOf(withActualState(sweep, state));
}

/** Marks the sweep as interrupted if its journal says that it is running but no process is running it. */
export function withActualState(sweep: Sweep, state: StateFolder): Sweep {
  return isUnderWay(sweep.phase) && !isBeingSwept(sweep.id, state) ? asInterrupted(sweep) : sweep;
}

function isBeingSwept(id: string, { root }: StateFolder): boolean {
  return currentRun(root)?.sweep === id;
}
