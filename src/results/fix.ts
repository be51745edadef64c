// The schema of `fix/fix.json`, the state of a `claude-runner fix` run. Resuming and all fix reports read this file.
import { z } from 'zod';
import { baseSchema } from './events.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import { addUsage, attachmentSchema, NO_USAGE, type Usage, usageSchema } from './job.ts';
import { progressSchema } from './progress.ts';

/** One patch that claude wrote to fix a finding, flow or issue. */
const patchSchema = z.object({
  /** The first line of the commit message. */
  subject: z.string(),
  /** claude's own account of the cause and the fix. The runner has not verified it. */
  explanation: z.string().optional(),
  /** A unified diff, with secrets masked. A very long diff is cut off. Empty if no file was changed. */
  diff: z.string(),
  /** Why the runner refused the patch. Empty for the patch that was committed. */
  refusals: z.array(z.string()),
  /** A refused patch as a file for `git apply`, with secrets masked. */
  file: attachmentSchema.optional(),
  transcript: attachmentSchema.optional(),
});

/** One work item of a fix run: a finding to fix, a flow to make pass, or a GitHub issue to implement. */
const itemSchema = z.object({
  kind: z.enum(['finding', 'flow', 'issue']),
  /** The finding's id, the flow's name or the number. */
  id: z.string(),
  /** The finding's message, or the title of the flow or the issue. */
  title: z.string(),
  /** The routes and flows with the fault: first from the sweep, then as reproduced in the fix's copy of the project. */
  routes: z.array(z.string()),
  /** The finding is a difference from the fix's `comparedWith`, which no sweep can see. */
  isDifference: z.boolean().optional(),
  status: z.enum(['pending', 'fixed', 'not-fixed', 'not-reproduced']),
  /** Why the item was not fixed, or not reproduced. */
  reason: z.string().optional(),
  /** claude's patches, oldest first. If fixed, the last was committed. Empty if another item's patch fixed this one. */
  tries: z.array(patchSchema),
  /** A patch that claude has finished, but that the runner has not finished verifying. */
  unjudged: patchSchema
    .omit({ refusals: true, file: true })
    .extend({
      /** The git tree hash of the patched code. */
      tree: z.string(),
      /** The finding id of an error that the flow has even without the patch. Verification waits until it is fixed. */
      waitsFor: z.string().optional(),
    })
    .optional(),
  /** The commit that fixed the item. */
  commit: z.string().optional(),
  /** Warnings for whoever reviews the commit, such as that it may only hide the error. */
  flags: z.array(z.string()),
  /** Screenshots of `routes[0]` before and after the patch. Paths are relative to the fix's folder. */
  before: attachmentSchema.optional(),
  after: attachmentSchema.optional(),
  usage: usageSchema,
});

/** Times are ISO strings. */
export const fixSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.fix),
  /** A hash of the work that the user requested. A later run resumes this fix only if its hash is the same. */
  request: z.string(),
  /** The id of the sweep that the findings come from. */
  sweep: z.string().optional(),
  /** The base of the comparison that has found the differences among the items. */
  comparedWith: baseSchema.optional(),
  /** The unique id (`mark`) of the lock that the latest run held, used to check whether that run is still alive. */
  owner: z.string(),
  appName: z.string(),
  state: progressSchema.shape.state,
  /** Why the fix is waiting, or why it ended early. */
  detail: z.string().optional(),
  /** Set only while the fix waits for a usage limit to reset. */
  waitingUntil: z.string().optional(),
  /** What the fix is doing now, as a sentence. */
  activity: z.string().optional(),
  startedAt: z.string(),
  updatedAt: z.string(),
  /** The commit and branch that the user had checked out. */
  base: z.object({ commit: z.string(), branch: z.string().optional() }),
  /** The name of the fix's branch, which is created with the first commit. */
  branch: z.string(),
  /** The fix's latest commit, or `base.commit` if it has none yet. */
  head: z.string(),
  /** Set between saving a new `head` here and moving the git branch to that commit. */
  isBranchBehind: z.boolean().optional(),
  /** The commands of `fix.verify`, once they have passed on `head`. */
  verified: z.array(z.string()).optional(),
  /** The URL of the draft pull request. */
  pullRequest: z.string().optional(),
  /** Notes for the report, such as that uncommitted changes were left out. */
  notes: z.array(z.string()),
  items: z.array(itemSchema),
});

export type Fix = z.infer<typeof fixSchema>;
export type FixItem = z.infer<typeof itemSchema>;
export type Patch = z.infer<typeof patchSchema>;

export function usageOfFix({ items }: Fix): Usage {
  return items.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}
