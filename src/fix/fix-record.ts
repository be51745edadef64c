import type { Fix, FixItem } from '../results/fix.ts';
import { addUsage, NO_USAGE, type Usage } from '../results/job.ts';
import type { Delay } from '../run/run-control.ts';
import { writeFix } from '../state/fix-file.ts';

interface Parts {
  stateDir: string;
  /** Aborts if the state folder is no longer this run's to write. */
  lockLost: AbortSignal;
  onChange(fix: Fix): void;
  say(text: string): void;
}

/** Every change to a fix goes through this: it is stored, and then announced. */
export class FixRecord {
  readonly say: (text: string) => void;

  constructor(
    readonly fix: Fix,
    private readonly parts: Parts,
  ) {
    this.say = parts.say;
  }

  get pending(): FixItem[] {
    return this.fix.items.filter(({ status }) => status === 'pending');
  }

  /** The fields of the fix and those of its items change in one write. */
  update(fields: Partial<Fix>, ofItems: [FixItem, Partial<FixItem>][] = []): void {
    Object.assign(this.fix, fields, { updatedAt: new Date().toISOString() });
    for (const [item, own] of ofItems) Object.assign(item, own);
    if (!this.parts.lockLost.aborted) writeFix(this.parts.stateDir, this.fix);
    this.parts.onChange(this.fix);
  }

  updateItem(item: FixItem, fields: Partial<FixItem>): void {
    this.update({}, [[item, fields]]);
  }

  /** Says what the runner does next. */
  begin(activity: string): void {
    this.say(activity);
    this.update({ activity });
  }

  /** For the reader of the report. It is said only once. */
  note(text: string): void {
    if (this.fix.notes.includes(text)) return;
    this.say(text);
    this.update({ notes: [...this.fix.notes, text] });
  }

  addCost(item: FixItem, usage: Usage = NO_USAGE): void {
    this.updateItem(item, { usage: addUsage(item.usage, usage) });
  }

  readonly onDelay = (delay: Delay): void => {
    const wait = delay.type === 'waiting' ? delay : undefined;
    const waitingUntil = wait?.cause === 'usage-limit' ? new Date(wait.until).toISOString() : undefined;
    this.update({ state: delay.type === 'continued' ? 'running' : delay.type, detail: wait?.detail, waitingUntil });
  };
}
