// Import values from .js paths here: users compile this file for its public types, and their tsc may reject .ts paths.
import { z } from 'zod';

const stepResultSchema = z.object({
  /** What the step does, such as `click the button "Save"`. */
  text: z.string(),
  /** The list item in the flow's Markdown that this step belongs to, such as `2. Expect: the list shows the order.` */
  item: z.string().optional(),
  /** `skipped`: an optional or clean-up step found no element. `not-run`: an earlier step failed. */
  status: z.enum(['passed', 'failed', 'skipped', 'not-run']),
  isCleanUp: z.boolean().optional(),
  isExpectation: z.boolean().optional(),
  /** What `item` expects, in its author's words, such as `the list shows the order`. Only for an "Expect" item. */
  expected: z.string().optional(),
  /** The error message, if the step failed. */
  error: z.string().optional(),
  /** The name of the attachment that shows the page after this step. */
  screenshot: z.string().optional(),
});

/** The fields that only a flow's result has. */
export const flowFactsSchema = z.object({
  title: z.string().optional(),
  steps: z.array(stepResultSchema).optional(),
  /** claude recorded the flow in this run, and the runner verified that the recording's expectations can fail. */
  recorded: z.boolean().optional(),
  /** The flow passed only with a repaired recording that the user has not approved yet. */
  repaired: z.boolean().optional(),
  /** claude's explanation of why the flow does not check that the data it submits was saved. */
  answerOnly: z.string().optional(),
});

export type StepResult = z.infer<typeof stepResultSchema>;
export type FlowFacts = z.infer<typeof flowFactsSchema>;
