// Import values from .js paths here: users compile this file for its public types, and their tsc may reject .ts paths.
import { z } from 'zod';
import { attachmentSchema, usageSchema } from './job.js';

export const criterionStatusSchema = z.enum(['met', 'not-met', 'unchecked']);

const changeSchema = z.object({
  /** A label for the reviewed change: `pull request 12`, or the branch name. */
  name: z.string(),
  title: z.string(),
  number: z.number().optional(),
  url: z.string().optional(),
  /** The git ref that the change is compared with, such as `main`. */
  base: z.string(),
  commit: z.string(),
  /** The number of changed files. */
  files: z.number(),
});

const plannedCriterionSchema = z.object({
  name: z.string(),
  title: z.string(),
  /** The criterion's job name, and its key in the summary's `flows`. Missing if it is only an open question. */
  route: z.string().optional(),
  /** A question that the ticket does not answer, and that keeps this criterion from being tested. */
  question: z.string().optional(),
  /** The path of the Markdown file that holds `question`. */
  file: z.string().optional(),
  /** The criterion's status in the previous review of this change. */
  before: criterionStatusSchema.optional(),
});

/** An error in one of a review's lists (new, old or unattributed), with only the routes that belong in that list. */
export const reviewErrorSchema = z.object({
  id: z.string(),
  message: z.string(),
  routes: z.array(z.string()),
  /** It is a difference in behaviour, which only a comparison with the base can find. */
  isDifference: z.boolean().optional(),
});

/** A finding of the comparison that, in claude's opinion, the ticket asks for. */
export const intentSchema = z.object({
  id: z.string(),
  /** The whole sentence in which the runner found claude's quote. */
  sentence: z.string(),
  /** The part of the ticket that has the sentence, such as `commit message 1`. */
  source: z.string(),
});

/** How a review's comparison with the base ended. Each job's own result is in a `job-compared` event. */
export const comparisonSchema = z.object({
  intended: z.array(intentSchema),
  /** The routes and flows that the comparison had to leave pending. */
  pending: z.array(z.object({ why: z.string(), routes: z.array(z.string()) })),
  notes: z.array(z.string()),
});

/** The inputs of a review, worked out before its sweep starts. */
export const reviewPlanSchema = z.object({
  /** Identifies the code and criteria. An unfinished review is resumed only if this id is unchanged. */
  id: z.string(),
  change: changeSchema,
  /** The sweep to compare with: a description of it, and the routes and flows that it did not finish. */
  baseline: z.object({ name: z.string(), pending: z.array(z.string()) }).optional(),
  /** The runner has started the base, to compare the change with it. */
  runsBase: z.boolean().optional(),
  /** The commit that ran as the base. `fix` compares its patches with it. */
  baseCommit: z.string().optional(),
  /** The change is meant to leave the app's behaviour as it is, so it needs no criteria. */
  promisesNothingNew: z.boolean().optional(),
  criteria: z.array(plannedCriterionSchema),
  /** The flows that claude wrote to show a bug that it suspects in the diff. Each expects the base's behaviour. */
  suspicions: z.array(plannedCriterionSchema).optional(),
  /** The command that replays the criteria. */
  command: z.string(),
  /** The routes and flows that the diff seems to touch. */
  touched: z.array(z.string()),
  /** The new errors of the last review of this change. Missing in a first review. */
  earlierErrors: z.array(reviewErrorSchema).optional(),
  /** A message that explains why the list of criteria may be incomplete. */
  gap: z.string().optional(),
  notes: z.array(z.string()),
  /** The cost of having claude derive the criteria. */
  usage: usageSchema.optional(),
});

const screenSchema = z.object({
  route: z.string(),
  role: z.string().optional(),
  device: z.string().optional(),
  screenshot: attachmentSchema.optional(),
  remarks: z.array(z.string()),
});

/** claude's remarks on screenshots of the changed pages. They never affect the review's verdict. */
export const opinionSchema = z.object({
  screens: z.array(screenSchema),
  /** A note on which changed pages claude did not see, and why. */
  note: z.string().optional(),
});

export type CriterionStatus = z.infer<typeof criterionStatusSchema>;
export type ReviewedChange = z.infer<typeof changeSchema>;
export type PlannedCriterion = z.infer<typeof plannedCriterionSchema>;
export type ReviewError = z.infer<typeof reviewErrorSchema>;
export type Intent = z.infer<typeof intentSchema>;
export type ReviewComparison = z.infer<typeof comparisonSchema>;
export type ReviewPlan = z.infer<typeof reviewPlanSchema>;
export type SeenScreen = z.infer<typeof screenSchema>;
export type Opinion = z.infer<typeof opinionSchema>;

export type ReviewVerdict = 'pass' | 'block' | 'incomplete';

/** The contents of `review.json`. Each list of routes can also hold flow names. */
export interface Review {
  version: number;
  verdict: ReviewVerdict;
  /** Short reasons for the verdict, such as `1 criterion not met`. */
  reasons: string[];
  change: ReviewedChange;
  /** The acceptance criteria, with the unmet ones first. */
  criteria: Criterion[];
  /** The flows for the bugs that claude suspected. `not-met` means that one fails on the change and not on the base. */
  suspicions: Criterion[];
  /** Differences in behaviour from the base that the ticket does not ask for. They block the change. */
  differences: ReviewError[];
  /** Differences in behaviour that, in claude's opinion, a sentence of the ticket asks for. */
  intendedDifferences: (ReviewError & Intent)[];
  /** The number of routes and flows that were compared with the base. */
  compared: number;
  /** The command that replays the criteria. */
  command: string;
  /** A description of the sweep that the results are compared with. */
  baseline?: string;
  /** Errors that the baseline sweep does not have. They block the change. */
  newErrors: ReviewError[];
  /** Errors with no baseline result to compare with, so it is unknown whether the change caused them. */
  unattributedErrors: ReviewError[];
  /** Errors that the baseline sweep has too. */
  oldErrors: ReviewError[];
  /** Routes and flows that neither passed nor failed, unless that is also true of them in the baseline. */
  notChecked: { why: string; routes: string[] }[];
  /** The routes and flows that the diff seems to touch. They were swept first. */
  touched: string[];
  /** Which blocking problems of the previous review are fixed, and which remain. Missing in a first review. */
  sinceLastReview?: { fixed: string[]; stillOpen: string[] };
  opinion?: Opinion;
  notes: string[];
}

export interface Criterion extends PlannedCriterion {
  status: CriterionStatus;
  /** Which expectations passed, which step failed, or why the criterion was not checked. */
  evidence: string;
  /** The id of the finding, if the criterion is not met. */
  finding?: string;
  /** Whether its steps pass on the base too. Missing if it was not tried there. */
  heldOnBase?: boolean;
  /** Caveats, such as that the criterion passed only after a repair. */
  remarks: string[];
}
