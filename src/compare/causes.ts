import { isError } from '../results/failure.ts';
import type { Difference } from './difference.ts';
import type { Trial } from './trial.ts';

/** What a trial has found, without its captures and screenshots. */
export type TrialResult = Pick<Trial, 'suspects' | 'verdict' | 'ruledOut'>;

/** What looking again has shown about each cause, so that a difference on every page is confirmed only once. */
export class Causes {
  readonly #confirmed = new Set<string>();
  /** Causes that need no further look, on any page. */
  readonly #dismissed = new Set<string>();
  /** Causes that did not hold on some page, but may on another. */
  readonly #unsteady = new Set<string>();

  /** Learns from the trials that have been looked at again, and has the fewest others looked at that cover the rest. */
  chooseAmong(trials: Trial[]): void {
    for (const trial of trials) this.#learnFrom(trial);
    const covered = new Set(
      trials.flatMap((trial) => (trial.isLookingAgain ? (trial.suspects ?? []).map(causeOf) : [])),
    );
    for (const trial of trials.filter(({ verdict, isLookingAgain }) => !verdict && !isLookingAgain)) {
      const open = (trial.suspects ?? [])
        .map(causeOf)
        .filter((cause) => !this.#confirmed.has(cause) && !this.#dismissed.has(cause));
      if (!open.some((cause) => !covered.has(cause) || this.#unsteady.has(cause))) continue;
      trial.lookAgain();
      for (const cause of open) covered.add(cause);
    }
  }

  /** The trial's differences that count. */
  differencesIn({ suspects = [], verdict, ruledOut }: TrialResult): Difference[] {
    const confirmed = verdict?.confirmed ?? suspects.filter((one) => this.#confirmed.has(causeOf(one)));
    return confirmed.filter((one) => !ruledOut.has(one));
  }

  /** Stops counting these differences of the trial. */
  ruleOut(trial: Trial, matches: (difference: Difference) => boolean): void {
    for (const difference of this.differencesIn(trial).filter(matches)) trial.ruledOut.add(difference);
  }

  #learnFrom({ suspects = [], verdict }: Trial): void {
    if (!verdict) return;
    for (const difference of verdict.confirmed) this.#confirmed.add(causeOf(difference));
    for (const suspect of suspects.filter((one) => !this.#confirmed.has(causeOf(one)))) {
      const isNoiseEverywhere = suspect.isInLayout && verdict.noise.includes(suspect);
      (isNoiseEverywhere || !isError(suspect) ? this.#dismissed : this.#unsteady).add(causeOf(suspect));
    }
  }
}

function causeOf({ severity, key }: Difference): string {
  return `${severity} ${key}`;
}
