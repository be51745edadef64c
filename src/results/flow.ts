// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';

const stepResultSchema = z.object({
  /** What the step does, such as `click the button "Save"`. */
  text: z.string(),
  /** The item of the flow's text that this step belongs to, such as `2. Expect: the list shows the order.` */
  item: z.string().optional(),
  /** `skipped`: an optional or clean-up step found no element. `not-run`: an earlier step failed. */
  status: z.enum(['passed', 'failed', 'skipped', 'not-run']),
  isCleanUp: z.boolean().optional(),
  /** Why it failed. */
  error: z.string().optional(),
  /** The name of the attachment that shows the page after this step. */
  screenshot: z.string().optional(),
});

/** The fields that only a flow's result has. */
export const flowFactsSchema = z.object({
  title: z.string().optional(),
  steps: z.array(stepResultSchema).optional(),
  /** claude recorded it in this run, and the runner proved it. */
  recorded: z.boolean().optional(),
  /** It passed with a repair that has not been approved yet. */
  repaired: z.boolean().optional(),
  /** claude's reason why the flow saves data without checking that it was saved. */
  answerOnly: z.string().optional(),
});

export type StepResult = z.infer<typeof stepResultSchema>;
export type FlowFacts = z.infer<typeof flowFactsSchema>;
