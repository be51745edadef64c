import type { Job, SkipReason } from '../results/job.ts';
import type { Verdict } from './task.ts';

/** A kind of streak: jobs skipped one after another for the same reason, which may turn out to have a common cause. */
export type Streak = 'crashes' | 'set-up' | 'signed-out';

export interface StreakState {
  /** How many jobs in a row were skipped for each reason, not counting the current job. */
  streaks: Record<Streak, number>;
  /** At least one route of this run has been checked completely, so the set-up is known to work. */
  isSetupProven: boolean;
  /** The dev server and the browser have both been restarted, and every route since then has crashed. */
  hasRecovered: boolean;
}

/** The skip reasons that suggest a wrong set-up if the first routes all get them, each with advice for the user. */
export const SETUP_REMEDIES: Partial<Record<SkipReason, string>> = {
  'no-panel':
    'Check that the audit extension is on, that its manifest matches appUrl, and that the element ids under auditPanel are right.',
  unverified: 'See runner.log for each step that claude took.',
};

/** Counts consecutive skipped jobs, to tell a broken set-up from a few broken routes. */
export class FailureStreaks {
  readonly #jobs: Record<Streak, Job[]> = { crashes: [], 'set-up': [], 'signed-out': [] };
  #isSetupProven = false;
  #hasRecovered = false;

  /** The state of the streaks before this job's result is added. */
  before({ role }: Job): StreakState {
    const streaks = {
      crashes: this.#jobs.crashes.length,
      'set-up': this.#jobs['set-up'].length,
      'signed-out': this.#jobs['signed-out'].filter((job) => job.role === role).length,
    };
    return { streaks, isSetupProven: this.#isSetupProven, hasRecovered: this.#hasRecovered };
  }

  add(job: Job, verdict: Verdict): void {
    const reason = verdict.kind === 'skipped' ? verdict.reason : undefined;
    // These skips can happen without a browser, so they say nothing about whether the browser works.
    if (reason === 'no-checks' || reason === 'not-recorded' || reason === 'out-of-date') return;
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

  /** Ends a streak, and returns its jobs. */
  take(streak: Streak): Job[] {
    return this.#jobs[streak].splice(0);
  }
}
