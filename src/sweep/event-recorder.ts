import type { NewEvent, SweepEvent } from '../results/events.ts';
import { applyEvent, type Listener, type Sweep } from '../results/sweep.ts';
import type { Journal } from '../state/journal.ts';
import { messageOf } from '../system/errors.ts';
import { type Redact, withoutSecrets } from '../system/redactor.ts';
import { within } from '../system/waiting.ts';

const LISTENER_TIMEOUT = 5000;

/** Records each event of a sweep: writes it to the journal, applies it to the sweep, and passes it to listeners. */
export class EventRecorder {
  /** Aborts, with a message, once results can no longer be stored. */
  readonly broken: AbortSignal;

  readonly #failed = new AbortController();
  readonly #listeners: Listener[] = [];
  readonly #hasThrown = new Set<Listener>();
  readonly #unsettled = new Set<Promise<unknown>>();

  constructor(
    readonly sweep: Sweep,
    private readonly parts: { journal?: Journal; redact: Redact; lockLost: AbortSignal },
  ) {
    this.broken = this.#failed.signal;
  }

  listen(...listeners: Listener[]): void {
    this.#listeners.push(...listeners);
  }

  readonly record = (event: NewEvent): void => {
    const stamped: SweepEvent = {
      ...withoutSecrets(event, this.parts.redact, IDENTIFIERS),
      sweep: this.sweep.id,
      at: Date.now(),
    };
    const isStored = event.type === 'agent-step' || this.#store(stamped);
    // If the journal cannot be written, results are dropped, as a resume would lose them. Other events are passed on.
    if (!isStored && event.type === 'job-finished') return;
    applyEvent(this.sweep, stamped);
    this.announce(stamped);
  };

  announce(event: SweepEvent): void {
    for (const listener of this.#listeners) {
      try {
        const answer = listener(event, this.sweep);
        if (answer instanceof Promise) this.#follow(answer, listener);
      } catch (error) {
        this.#warnOnce(listener, error);
      }
    }
  }

  /** Waits a few seconds at most for asynchronous listeners to finish. */
  async drain(): Promise<void> {
    await within(LISTENER_TIMEOUT, Promise.all(this.#unsettled));
  }

  #store(event: SweepEvent): boolean {
    if (this.parts.lockLost.aborted) return false;
    try {
      this.parts.journal?.append(event);
      return true;
    } catch (error) {
      const cause = /ENOSPC|EDQUOT/.test(messageOf(error)) ? 'the disk is full. Free some space' : messageOf(error);
      this.#failed.abort(`The journal cannot be written: ${cause}.`);
      return false;
    }
  }

  #follow(answer: Promise<unknown>, listener: Listener): void {
    const settled: Promise<unknown> = answer
      .catch((error) => this.#warnOnce(listener, error))
      .then(() => this.#unsettled.delete(settled));
    this.#unsettled.add(settled);
  }

  #warnOnce(listener: Listener, error: unknown): void {
    if (this.#hasThrown.has(listener)) return;
    this.#hasThrown.add(listener);
    const text = `A reporter threw an error, and the sweep goes on: ${messageOf(error)}`;
    // Delayed until the current event has reached every listener, so that all of them see events in the same order.
    queueMicrotask(() => this.record({ type: 'note', level: 'warning', text }));
  }
}

// The event fields that are not redacted, because they hold the runner's own ids and codes, which must match exactly.
// Any other string is redacted, including new fields. Routes were already masked when they were planned.
const IDENTIFIERS = new Set([
  ...['type', 'job', 'jobs', 'route', 'role', 'attempt', 'appUrl', 'driver', 'commit', 'shard', 'browser', 'device'],
  ...['status', 'reason', 'outcome', 'cause', 'level', 'ending', 'kind', 'check', 'severity', 'change', 'id'],
  ...['ids', 'attachments', 'seen', 'screenshot', 'checkout', 'codeHash', 'before'],
]);
