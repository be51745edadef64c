// What an exploration has done and has still to do. It is stored after each task, so that the next `explore` goes on.
import { z } from 'zod';
import type { Step } from '../flows/files/steps.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { exploredFormSchema, type Reach } from '../results/reach.ts';
import type { StateFolder } from '../state/folder.ts';
import { readJson, replaceJson } from '../system/files.ts';
import type { Task } from './tasks.ts';

const metFormSchema = z.object({
  name: z.string(),
  noun: z.string(),
  path: z.string(),
  action: z.string().default(''),
  keys: z.array(z.string()),
  isEdit: z.boolean(),
  sections: z.array(z.string()),
});

const explorationSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.exploration),
  /** The app's address and the flags. Only an exploration of the same is continued. */
  scope: z.string(),
  /** Whether screens beyond the chosen routes are looked at. */
  goesFurther: z.boolean(),
  queue: z.array(z.custom<Task>()),
  /** The keys of the screens, buttons and actions that have been met. */
  seen: z.array(z.string()),
  met: z.array(metFormSchema),
  /** How to make each kind of record, for a form that needs one. */
  makers: z.array(z.object({ noun: z.string(), section: z.string(), steps: z.array(z.custom<Step>()) })),
  /** Whether `resetData` has been seen to undo a change. */
  doesReset: z.boolean(),
  forms: z.array(exploredFormSchema),
  /** The flows for the sweep that the run ends with. */
  unswept: z.array(z.string()),
});

export type MetForm = z.infer<typeof metFormSchema>;
export type Exploration = z.infer<typeof explorationSchema>;

export function newExploration(queue: Task[], { scope = '', goesFurther = true } = {}): Exploration {
  const nothing = { seen: [], met: [], makers: [], doesReset: false, forms: [], unswept: [] };
  return { version: FORMAT_VERSIONS.exploration, scope, goesFurther, queue, ...nothing };
}

export function reachOf({ seen, forms, queue }: Exploration): Reach {
  return { screens: seen.filter((key) => key.startsWith('screen ')).length, forms, pending: queue.length };
}

export function readExploration(state: StateFolder): Exploration | undefined {
  return readJson(state.exploration, explorationSchema);
}

export function storeExploration(state: StateFolder, exploration: Exploration): void {
  replaceJson(state.exploration, exploration);
}
