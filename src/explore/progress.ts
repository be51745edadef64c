// What an exploration has done and has still to do. It is stored after each task, so that the next `explore` goes on.
import { z } from 'zod';
import type { Step } from '../flows/files/steps.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { exploredFormSchema } from '../results/reach.ts';
import type { StateFolder } from '../state/folder.ts';
import { readJson, replaceJson } from '../system/files.ts';
import type { FoundForm } from './reading/screen.ts';

const taskSchema = z.object({
  section: z.string(),
  route: z.string(),
  way: z.array(z.custom<Step>()),
  /** The route that led here. */
  from: z.string().optional(),
  /** Set to learn this form, and missing to look at the page. */
  form: z.custom<FoundForm>().optional(),
});

const explorationSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.exploration),
  /** The app's address and the flags. Only an exploration of the same is continued. */
  scope: z.string(),
  /** Whether screens beyond the chosen routes are looked at. */
  goesFurther: z.boolean(),
  queue: z.array(taskSchema),
  /** The keys of the screens and forms that have been met. */
  seen: z.array(z.string()),
  forms: z.array(exploredFormSchema),
  /** The flows that have been written, and not yet swept. */
  unswept: z.array(z.string()),
});

export type Task = z.infer<typeof taskSchema>;
export type Exploration = z.infer<typeof explorationSchema>;

export function readExploration(state: StateFolder): Exploration | undefined {
  return readJson(state.exploration, explorationSchema);
}

export function storeExploration(state: StateFolder, exploration: Exploration): void {
  replaceJson(state.exploration, exploration);
}
