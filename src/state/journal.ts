import { appendFileSync, closeSync, existsSync, openSync, readFileSync, truncateSync } from 'node:fs';
import { SetupError } from '../config/setup-error.ts';
import { eventSchema, FORMAT_VERSION, type SweepEvent } from '../results/events.ts';
import { foldEvents, type Sweep } from '../results/sweep.ts';
import { replaceFile } from './folder.ts';

const NEWLINE = 0x0a;

/** The one source of truth: an event is announced only after it is in here. */
export class Journal implements Disposable {
  readonly #descriptor: number;
  #size: number;

  /** Goes on with the journal at `path`, less a last line that a crash tore. */
  constructor(private readonly path: string) {
    this.#size = readFileSync(path).lastIndexOf(NEWLINE) + 1;
    truncateSync(path, this.#size);
    this.#descriptor = openSync(path, 'a');
  }

  append(event: SweepEvent): void {
    const line = lineOf(event);
    try {
      appendFileSync(this.#descriptor, line);
      this.#size += Buffer.byteLength(line);
    } catch (error) {
      // A full disk takes half a line, which would spoil the next one too.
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

/** A damaged line is passed over, which costs no more than sweeping its route again. */
export function* readEvents(path: string, warn?: (text: string) => void): Generator<SweepEvent> {
  if (!existsSync(path)) return;
  const lines = new TextDecoder().decode(readFileSync(path)).split('\n').slice(0, -1);
  for (const [index, line] of lines.entries()) {
    const event = parseEvent(line);
    if (event?.type === 'sweep-started' && event.version > FORMAT_VERSION) {
      throw new SetupError(`${path} was written by a newer claude-runner. Upgrade, or run claude-runner reset.`);
    }
    if (event) yield event;
    else if (line.trim()) warn?.(`Line ${index + 1} of ${path} is damaged, and was passed over.`);
  }
}

function parseEvent(line: string): SweepEvent | undefined {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function lineOf(event: SweepEvent): string {
  return `${JSON.stringify(event)}\n`;
}
