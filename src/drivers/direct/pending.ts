import type { Request, WebSocket } from 'playwright-core';
import { within } from '../../system/waiting.ts';

export type Call = Request | WebSocket;

/** A page that polls is never done: what it starts later than this is not waited for. */
const LAST_CALL = 10_000;
/** For an address that has once gone unanswered: a long poll, or a socket with nothing to say. */
const BRIEF = 200;

/** What one page is still waiting for from its server. */
export class Pending {
  /** When something that was waited for last ended. */
  lastActive = 0;
  /** Each with the time at which waiting for it ends. */
  readonly #deadlines = new Map<Call, number>();
  readonly #unanswered = new Set<Call>();
  #lastCall = Number.POSITIVE_INFINITY;
  #onChange?: () => void;

  /** `silent` holds the addresses that went unanswered, and outlasts the page. */
  constructor(private readonly silent: Set<string>) {}

  has(call: Call): boolean {
    return this.#deadlines.has(call);
  }

  /** With a patience of 0 it is only known, and not waited for. */
  start(call: Call, patience: number): void {
    const isAwaited = patience > 0 && Date.now() < this.#lastCall;
    this.#deadlines.set(call, isAwaited ? Date.now() + (this.silent.has(addressOf(call)) ? BRIEF : patience) : 0);
    if (isAwaited) this.#unanswered.add(call);
  }

  /** The server has begun to answer, and gets this long for the rest. */
  answer(call: Call, patience: number): void {
    this.silent.delete(addressOf(call));
    if (this.#unanswered.delete(call)) this.#deadlines.set(call, Date.now() + patience);
    this.#onChange?.();
  }

  end(call: Call): void {
    if (this.#deadlines.get(call)) this.lastActive = Date.now();
    this.#deadlines.delete(call);
    this.#unanswered.delete(call);
    this.#onChange?.();
  }

  /** A document that is left never reports on its requests. */
  abandon(): void {
    for (const call of this.#deadlines.keys()) this.#deadlines.set(call, 0);
    this.#unanswered.clear();
    this.#onChange?.();
  }

  get isBusy(): boolean {
    return Math.max(0, ...this.#deadlines.values()) > Date.now();
  }

  /** Waits until nothing has been out for `quiet`, and until `earliest`. Gives the calls that were given up on. */
  async drain(earliest: number, quiet: number, signal: AbortSignal): Promise<Call[]> {
    this.#lastCall = earliest + LAST_CALL;
    const left = (): number => Math.max(earliest, this.lastActive + quiet, ...this.#deadlines.values()) - Date.now();
    while (left() > 0) {
      await within(left(), new Promise<void>((resolve) => (this.#onChange = resolve)));
      signal.throwIfAborted();
    }
    const givenUp = [...this.#unanswered];
    this.#unanswered.clear();
    return givenUp;
  }

  rememberAsSilent(call: Call): void {
    this.silent.add(addressOf(call));
  }
}

function addressOf(call: Call): string {
  return call.url().replace(/\?.*/, '');
}
