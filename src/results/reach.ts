import { z } from 'zod';

/** A form that `explore` has met. */
export const exploredFormSchema = z.object({
  name: z.string(),
  route: z.string(),
  section: z.string(),
  outcome: z.enum(['through', 'stuck', 'kept-off']),
  /** Where it is stuck, why it is left alone, or why it has no flow. */
  detail: z.string().optional(),
  /** The proved flows that guard it. */
  flows: z.array(z.string()),
});

export type ExploredForm = z.infer<typeof exploredFormSchema>;

/** How far `explore` has got. */
export interface Reach {
  screens: number;
  forms: ExploredForm[];
  /** How many pages and forms are still to do. */
  pending: number;
}
