import type { Job, SkipReason } from '../results/job.ts';
import type { Circumstances, Verdict } from './decide-next.ts';

/** Jobs in a row whose skips may yet turn out to come from an incident or the set-up. */
export type Streak = 'crashes' | 'set-up' | 'signed-out';

export const SETUP_REMEDIES: Partial<Record<SkipReason, string>> = {
  'no-panel': "Check that the audit extension is on, that its manifest matches appUrl, and auditPanel's ids.",
  unverified: 'runner.log has each step.',
};

/** Follows the run's results for signs that the trouble is not with single routes. */
export class FailureStreaks {
  readonly #jobs: Record<Streak, Job[]> = { crashes: [], 'set-up': [], 'signed-out': [] };
  #isSetupProven = false;
  #hasRecovered = false;

  /** The streaks as they stand before `job`. */
  before({ role }: Job): Pick<Circumstances, 'streaks' | 'isSetupProven' | 'hasRecovered'> {
    const streaks = {
      crashes: this.#jobs.crashes.length,
      'set-up': this.#jobs['set-up'].length,
      'signed-out': this.#jobs['signed-out'].filter((job) => job.role === role).length,
    };
    return { streaks, isSetupProven: this.#isSetupProven, hasRecovered: this.#hasRecovered };
  }

  add(job: Job, verdict: Verdict): void {
    const reason = verdict.kind === 'skipped' ? verdict.reason : undefined;
    // This verdict may have been reached with no browser at all, and then proves nothing about the next.
    if (reason === 'no-checks' || reason === 'not-recorded') return;
    if (verdict.kind === 'checked' && !verdict.lacksPanel) this.noteWorkingSetup();
    this.#hasRecovered &&= reason === 'crashed';
    if (reason && reason in SETUP_REMEDIES && !this.#isSetupProven) this.#jobs['set-up'].push(job);
    this.#jobs.crashes = reason === 'crashed' ? [...this.#jobs.crashes, job] : [];
    this.#jobs['signed-out'] = reason === 'signed-out' ? [...this.#jobs['signed-out'], job] : [];
  }

  noteWorkingSetup(): void {
    this.#isSetupProven = true;
  }

  noteFullRecovery(): void {
    this.#hasRecovered = true;
  }

  /** Ends a streak, and gives its jobs. */
  take(streak: Streak): Job[] {
    return this.#jobs[streak].splice(0);
  }
}
