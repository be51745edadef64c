// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';

const stepResultSchema = z.object({
  /** What the step does, such as `click the button "Save"`. */
  text: z.string(),
  /** The item of the flow's text that it serves, such as `2. Expect: the list shows the order.` */
  item: z.string().optional(),
  /** `skipped`: it is optional, or of a clean-up, and had nothing to act on. `not-run`: an earlier step failed. */
  status: z.enum(['passed', 'failed', 'skipped', 'not-run']),
  isCleanUp: z.boolean().optional(),
  /** Why it failed. */
  error: z.string().optional(),
  /** The name of the attachment that shows the page after it. */
  screenshot: z.string().optional(),
});

/** What the result of a flow has beyond that of a route. */
export const flowFactsSchema = z.object({
  title: z.string().optional(),
  steps: z.array(stepResultSchema).optional(),
  /** claude recorded it in this run, and the runner proved it. */
  recorded: z.boolean().optional(),
  /** It passed with a repair that has not been approved yet. */
  repaired: z.boolean().optional(),
  /** Why the flow writes, and yet reads nothing back. */
  answerOnly: z.string().optional(),
});

export type StepResult = z.infer<typeof stepResultSchema>;
export type FlowFacts = z.infer<typeof flowFactsSchema>;
