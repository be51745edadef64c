import type { Redact } from '../config/secrets.ts';
import { messageOf } from '../config/setup-error.ts';
import type { NewEvent, SweepEvent } from '../results/events.ts';
import { applyEvent, type Listener, type Sweep } from '../results/sweep.ts';
import type { Journal } from '../state/journal.ts';
import { within } from '../system/waiting.ts';

const LISTENER_PATIENCE = 5000;

/** The one way into a sweep: an event is stored, then folded, then announced. */
export class Recorder {
  /** Aborts, with a message, once results can no longer be stored. */
  readonly broken: AbortSignal;

  readonly #failed = new AbortController();
  readonly #listeners: Listener[] = [];
  readonly #hasThrown = new Set<Listener>();
  readonly #unsettled = new Set<Promise<unknown>>();

  constructor(
    readonly sweep: Sweep,
    private readonly journal: Journal,
    private readonly redact: Redact,
    private readonly lockLost: AbortSignal,
  ) {
    this.broken = this.#failed.signal;
    lockLost.addEventListener('abort', () => this.#failed.abort('The lock on the state folder was taken away.'));
  }

  listen(...listeners: Listener[]): void {
    this.#listeners.push(...listeners);
  }

  readonly record = (event: NewEvent): void => {
    const stamped: SweepEvent = { ...withoutSecrets(event, this.redact), sweep: this.sweep.id, at: Date.now() };
    const isStored = event.type === 'agent-step' || this.#store(stamped);
    // The news of a halt has to get out even so. A result that a resume would not find must not.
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
        this.#blame(listener, error);
      }
    }
  }

  /** Gives listeners that are still at work a moment to finish. */
  async drain(): Promise<void> {
    await within(LISTENER_PATIENCE, Promise.all(this.#unsettled));
  }

  #store(event: SweepEvent): boolean {
    if (this.lockLost.aborted) return false;
    try {
      this.journal.append(event);
      return true;
    } catch (error) {
      const cause = /ENOSPC|EDQUOT/.test(messageOf(error)) ? 'the disk is full. Free some space' : messageOf(error);
      this.#failed.abort(`The journal cannot be written: ${cause}.`);
      return false;
    }
  }

  #follow(answer: Promise<unknown>, listener: Listener): void {
    const settled: Promise<unknown> = answer
      .catch((error) => this.#blame(listener, error))
      .then(() => this.#unsettled.delete(settled));
    this.#unsettled.add(settled);
  }

  #blame(listener: Listener, error: unknown): void {
    if (this.#hasThrown.has(listener)) return;
    this.#hasThrown.add(listener);
    const text = `A reporter threw, and the sweep goes on: ${messageOf(error)}`;
    // After the event at hand has reached everyone, so that all hear the same order.
    queueMicrotask(() => this.record({ type: 'note', level: 'warning', text }));
  }
}

function withoutSecrets(event: NewEvent, redact: Redact): NewEvent {
  if ('result' in event) {
    const { errors, note, firstError } = event.result;
    const texts = {
      errors: errors.map(redact),
      note: note && redact(note),
      firstError: firstError && redact(firstError),
    };
    return { ...event, result: { ...event.result, ...texts } };
  }
  if ('step' in event) return { ...event, step: { ...event.step, text: redact(event.step.text) } };
  if ('text' in event) return { ...event, text: redact(event.text) };
  if ('why' in event) return { ...event, why: redact(event.why) };
  return 'detail' in event && event.detail ? { ...event, detail: redact(event.detail) } : event;
}
