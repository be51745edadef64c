// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';
import { attachmentSchema, usageSchema } from './job.js';

export const criterionStatusSchema = z.enum(['met', 'not-met', 'unchecked']);

const changeSchema = z.object({
  /** Such as `pull request 12`, or the branch. */
  name: z.string(),
  title: z.string(),
  number: z.number().optional(),
  url: z.string().optional(),
  /** What it is compared with, such as `main`. */
  base: z.string(),
  commit: z.string(),
  /** How many files it changes. */
  files: z.number(),
});

const plannedCriterionSchema = z.object({
  name: z.string(),
  title: z.string(),
  /** The name of its jobs, and its key in the summary's `flows`. An open question has none. */
  route: z.string().optional(),
  /** What the ticket leaves open. */
  question: z.string().optional(),
  /** The question's file. */
  file: z.string().optional(),
  /** Its status in the last review of this change. */
  before: criterionStatusSchema.optional(),
});

/** An error, with only those of its routes and flows that belong in this list. */
export const reviewErrorSchema = z.object({ id: z.string(), message: z.string(), routes: z.array(z.string()) });

/** All that a review knows before its sweep. */
export const reviewPlanSchema = z.object({
  /** Equal for the same code and criteria. Only then is an unfinished review resumed. */
  id: z.string(),
  change: changeSchema,
  /** `name` says which sweep it is. `pending` are the routes and flows that it did not get to. */
  baseline: z.object({ name: z.string(), pending: z.array(z.string()) }).optional(),
  criteria: z.array(plannedCriterionSchema),
  /** The command that replays the criteria. */
  command: z.string(),
  /** The routes and flows that the diff seems to touch. */
  touched: z.array(z.string()),
  /** The new errors of the last review of this change. Missing in a first review. */
  earlierErrors: z.array(reviewErrorSchema).optional(),
  /** Why criteria may be missing. */
  gap: z.string().optional(),
  notes: z.array(z.string()),
  /** What claude's work on deriving the criteria has cost. */
  usage: usageSchema.optional(),
});

const screenSchema = z.object({
  route: z.string(),
  role: z.string().optional(),
  device: z.string().optional(),
  screenshot: attachmentSchema.optional(),
  remarks: z.array(z.string()),
});

/** What claude thinks of the changed screens. It never counts towards the verdict. */
export const opinionSchema = z.object({
  screens: z.array(screenSchema),
  /** Which screens claude did not see, and why. */
  note: z.string().optional(),
});

export type CriterionStatus = z.infer<typeof criterionStatusSchema>;
export type ReviewedChange = z.infer<typeof changeSchema>;
export type PlannedCriterion = z.infer<typeof plannedCriterionSchema>;
export type ReviewError = z.infer<typeof reviewErrorSchema>;
export type ReviewPlan = z.infer<typeof reviewPlanSchema>;
export type SeenScreen = z.infer<typeof screenSchema>;
export type Opinion = z.infer<typeof opinionSchema>;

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
