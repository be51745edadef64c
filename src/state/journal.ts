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

/** The append-only log of a sweep's events. All results are computed from it, so an event is stored before it is announced. */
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
    // Writing to a deleted file gives no error.
    if (!existsSync(this.path)) throw new Error(`${this.path} has been deleted`);
    const line = lineOf(event);
    try {
      appendFileSync(this.#descriptor, line);
      this.#size += Buffer.byteLength(line);
    } catch (error) {
      // On a full disk only part of the line is written, which would damage the next one too.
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

/** Skips damaged lines. At worst, a route whose result was on such a line is swept again. */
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

/** Rebuilds a lost `sweep-started` from summary.json. Without that file the app is unknown, and the sweep cannot be resumed. */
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

/** Where the sweep stands. progress.json is used unless it is damaged, or its writer was killed. */
export function readProgress(state: StateFolder): Progress | undefined {
  const progress = readJson(state.progress, progressSchema);
  if (progress && (!isUnderWay(progress.state) || isBeingSwept(progress.sweep, state))) return progress;
  const sweep = readSweep(state.journal);
  return sweep && progressOf(withActualState(sweep, state));
}

/** A journal that says `running` with no process behind it belongs to an interrupted sweep. */
export function withActualState(sweep: Sweep, state: StateFolder): Sweep {
  return isUnderWay(sweep.phase) && !isBeingSwept(sweep.id, state) ? asInterrupted(sweep) : sweep;
}

function isBeingSwept(id: string, { root }: StateFolder): boolean {
  return currentRun(root)?.sweep === id;
}
