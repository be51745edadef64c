import type { CriterionStatus, Opinion, PlannedCriterion, ReviewError, ReviewedChange } from './review-plan.ts';

export type ReviewVerdict = 'pass' | 'block' | 'incomplete';

/** `review.json`. Lists of routes also hold the names of the team's flows. */
export interface Review {
  version: number;
  verdict: ReviewVerdict;
  /** Why, each in a few words, such as `1 criterion not met`. */
  reasons: string[];
  change: ReviewedChange;
  /** Those that are not met come first. */
  criteria: Criterion[];
  /** The command that replays the criteria. */
  command: string;
  /** Which sweep the routes and flows are compared with. */
  baseline?: string;
  /** The baseline does not have these. They block. */
  newErrors: ReviewError[];
  /** There is no baseline result to tell whether the change has caused these. */
  unattributedErrors: ReviewError[];
  /** The baseline has these too. */
  oldErrors: ReviewError[];
  /** The routes and flows that have no verdict, though the baseline has one or there is no baseline. */
  notChecked: { why: string; routes: string[] }[];
  /** The routes and flows that the diff seems to touch. They were swept first. */
  touched: string[];
  /** What became of all that blocked the last review of this change. Missing in a first review. */
  sinceLastReview?: { fixed: string[]; stillOpen: string[] };
  opinion?: Opinion;
  notes: string[];
}

export interface Criterion extends PlannedCriterion {
  status: CriterionStatus;
  /** Which expectations passed, which step failed, or why the criterion was not checked. */
  evidence: string;
  /** The id of the finding, if it is not met. */
  finding?: string;
  /** Caveats, such as that the criterion passed only after a repair. */
  remarks: string[];
}
