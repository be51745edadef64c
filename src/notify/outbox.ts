import { messageOf } from '../system/errors.ts';
import { within } from '../system/waiting.ts';
import type { Message } from './message.ts';
import { type Milestone, URGENCY } from './milestones.ts';

/** Mail or a webhook. `send` rejects if nothing was delivered, and returns a warning if some recipients missed it. */
export interface Channel {
  name: string;
  send(message: Message, signal: AbortSignal): Promise<string | undefined>;
}

export class DeliveryError extends Error {
  constructor(
    message: string,
    /** Retrying would not help. */
    readonly isPermanent: boolean,
  ) {
    super(message);
  }
}

interface Delays {
  /** After a message is sent, non-urgent milestones are queued for this many ms, and then sent together. */
  quiet: number;
  /** The wait in ms before each retry. After the last retry, delivery stops until another milestone is added. */
  retries: number[];
}

export interface OutboxParts {
  channel: Channel;
  compose(milestones: [Milestone, ...Milestone[]]): Message;
  note(level: 'detail' | 'warning', text: string): void;
  pace?: Delays;
}

const DELAYS: Delays = { quiet: 60_000, retries: [1000, 5000, 30_000, 120_000, 600_000] };
/** The waits between retries once the run is ending. */
const LAST_RETRIES = [500, 2000];
const MAX_HELD = 200;

/** Delivers milestones to one channel in the background, so that a slow server never holds up the sweep. */
export class Outbox {
  #held: Milestone[] = [];
  #sentAt = 0;
  #isClosing = false;
  #delivering?: Promise<void>;
  #wake = (): void => {};
  readonly #givenUp = new AbortController();
  readonly #warnings = new Set<string>();

  constructor(private readonly parts: OutboxParts) {}

  add(milestone: Milestone): void {
    this.#held = [...this.#held.slice(-MAX_HELD), milestone];
    if (URGENCY[milestone.kind] > 0) this.#wake();
    this.#delivering ??= this.#deliver().finally(() => (this.#delivering = undefined));
  }

  /** Sends the queued milestones, and gives up after `timeout` ms. */
  async close(timeout: number): Promise<void> {
    this.#isClosing = true;
    this.#wake();
    await within(timeout, this.#delivering ?? Promise.resolve());
    this.#givenUp.abort();
    const { channel, note } = this.parts;
    if (this.#held.length > 0) note('warning', `${channel.name}: the last message could not be delivered.`);
  }

  async #deliver(): Promise<void> {
    const { quiet, retries } = this.parts.pace ?? DELAYS;
    const lastRetries = [...LAST_RETRIES];
    let failures = 0;
    while (this.#held.length > 0) {
      // Even a sleep of 0 ms lets milestones that are added together go out in one message.
      const isRoutine = !this.#isClosing && this.#held.every(({ kind }) => URGENCY[kind] === 0);
      await this.#sleep(isRoutine ? this.#sentAt + quiet - Date.now() : 0);

      const newest = this.#held.at(-1);
      const error = await this.#send();
      if (this.#givenUp.signal.aborted) return;
      failures = error ? failures + 1 : 0;
      if (!error) continue;
      const wait = error.isPermanent ? undefined : this.#isClosing ? lastRetries.shift() : retries[failures - 1];
      if (wait === undefined && this.#held.at(-1) === newest) return;
      await this.#sleep(wait ?? 0);
    }
  }

  async #send(): Promise<DeliveryError | undefined> {
    const { channel, compose, note } = this.parts;
    const batch = this.#held as [Milestone, ...Milestone[]];
    try {
      const message = compose(batch);
      const warning = await channel.send(message, this.#givenUp.signal);
      if (warning) this.#warn(`${channel.name} was only partly delivered. ${warning}`);
      this.#held = this.#held.filter((milestone) => !batch.includes(milestone));
      this.#sentAt = Date.now();
      return void note('detail', `${channel.name} was sent: ${message.headline}`);
    } catch (thrown) {
      const error = thrown instanceof DeliveryError ? thrown : new DeliveryError(messageOf(thrown), false);
      if (!this.#givenUp.signal.aborted) this.#warn(`${channel.name} failed. ${error.message}`);
      return error;
    }
  }

  /** Shows a warning the first time. Repeats of the same warning go only to the log. */
  #warn(text: string): void {
    this.parts.note(this.#warnings.has(text) ? 'detail' : 'warning', text);
    this.#warnings.add(text);
  }

  async #sleep(milliseconds: number): Promise<void> {
    await within(Math.max(0, milliseconds), new Promise<void>((resolve) => (this.#wake = resolve)));
  }
}
