import type { Fix, FixItem } from '../results/fix.ts';
import { addUsage, NO_USAGE, type Usage } from '../results/job.ts';
import type { Run } from '../run/run.ts';
import type { Delay } from '../run/run-control.ts';
import { writeFix } from '../state/fix-file.ts';

/** The stored state of a fix. Every change to `fix.json` is saved by this class, which then calls `onChange`. */
export class FixRecord {
  constructor(
    readonly fix: Fix,
    private readonly run: Run,
    private readonly onChange: (fix: Fix) => void,
  ) {}

  get pending(): FixItem[] {
    return this.fix.items.filter(({ status }) => status === 'pending');
  }

  /** Whether this route or flow belongs to one of the items (findings, flows or issues) being fixed. */
  isItemRoute(name: string): boolean {
    return this.fix.items.some(({ routes }) => routes.includes(name));
  }

  /** Updates fields of the fix and of its items with a single write of `fix.json`. */
  update(fields: Partial<Fix>, itemChanges: [FixItem, Partial<FixItem>][] = []): void {
    Object.assign(this.fix, fields, { updatedAt: new Date().toISOString() });
    for (const [item, itemFields] of itemChanges) Object.assign(item, itemFields);
    if (!this.run.lockLost.aborted) writeFix(this.run.config.stateDir, this.fix);
    this.onChange(this.fix);
  }

  updateItem(item: FixItem, fields: Partial<FixItem>): void {
    this.update({}, [[item, fields]]);
  }

  /** Prints the step that is about to start, and stores it as the fix's current activity. */
  begin(activity: string): void {
    this.run.say(activity);
    this.update({ activity });
  }

  /** Adds a note to the report and prints it, unless the report has it already. */
  note(text: string): void {
    if (this.fix.notes.includes(text)) return;
    this.run.say(text);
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
