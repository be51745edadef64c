import { describeStep } from '../files/describe.ts';
import type { Step } from '../files/steps.ts';

export interface StepError {
  /**
   * `missing`, `ambiguous`: an action found no element, or several. Only these two can be repaired.
   * `refused`: the runner did not play the step, as when it could have changed data that the flow did not create.
   */
  kind: 'missing' | 'ambiguous' | 'action' | 'expectation' | 'refused';
  /** The error message, which says what the step expected and what it found. */
  message: string;
  /** The actual value that a failed expectation found (see `Difference.found`). */
  found?: string;
}

export type StepOutcome = 'passed' | 'skipped' | StepError;

export function cannot(step: Step, reason: string): StepError {
  return { kind: 'action', message: `Could not ${describeStep(step)}: ${reason}.` };
}
