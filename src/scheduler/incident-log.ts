import type { IncidentCause, NewEvent } from '../results/events.ts';

/** Records the start and end of each incident, such as a server outage. Only one incident is open at a time. */
export class IncidentLog {
  /** How many incidents have begun in this run. */
  count = 0;
  #open?: { cause: IncidentCause; resolution?: string };

  constructor(private readonly record: (event: NewEvent) => void) {}

  begin(cause: IncidentCause, detail: string, role?: string): void {
    if (this.#open?.cause === cause) return;
    this.end(true);
    this.count++;
    this.#open = { cause };
    this.record({ type: 'incident-started', cause, detail, role });
  }

  /** Sets the text that says how the open incident was resolved. It is recorded when the incident ends. */
  resolve(resolution: string): void {
    if (this.#open) this.#open.resolution = resolution;
  }

  end(repaired: boolean, detail: string = this.#open?.resolution ?? 'The problem went away by itself.'): void {
    if (this.#open) this.record({ type: 'incident-ended', repaired, detail });
    this.#open = undefined;
  }
}
