// `fix/fix.json` holds the whole state of a fix. An interrupted fix resumes from it, and every report is made from it.
import { z } from 'zod';
import { FORMAT_VERSIONS } from './formats.ts';
import { addUsage, attachmentSchema, NO_USAGE, type Usage, usageSchema } from './job.ts';
import { progressSchema } from './progress.ts';

/** One patch that claude wrote for an item. */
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

/** One thing to fix or to build. */
const itemSchema = z.object({
  kind: z.enum(['finding', 'flow', 'issue']),
  /** The finding's id, the flow's name or the number. */
  id: z.string(),
  /** The finding's message, or the title of the flow or the issue. */
  title: z.string(),
  /** The routes and flows that show the fault: at first as the sweep saw it, and then as it was reproduced in the copy. */
  routes: z.array(z.string()),
  status: z.enum(['pending', 'fixed', 'not-fixed', 'not-reproduced']),
  /** Why the item was not fixed, or not reproduced. */
  reason: z.string().optional(),
  /** claude's patches, oldest first. The last patch of a fixed item is its commit. Empty if another item's patch fixed it. */
  tries: z.array(patchSchema),
  /** A patch that claude has finished, and whose proof has not ended yet. */
  unjudged: patchSchema
    .omit({ refusals: true, file: true })
    .extend({
      /** git's id for the patched files. */
      tree: z.string(),
      /** The id of an error that the flow also met without the patch. The proof waits until that error is gone. */
      waitsFor: z.string().optional(),
    })
    .optional(),
  /** The commit that fixed the item. */
  commit: z.string().optional(),
  /** Warnings for whoever reviews the commit, such as that it may only hide the error. */
  flags: z.array(z.string()),
  /** Screenshots of the first of `routes`. Their paths start at the fix's folder. */
  before: attachmentSchema.optional(),
  after: attachmentSchema.optional(),
  usage: usageSchema,
});

/** Times are ISO strings. */
export const fixSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.fix),
  /** A hash of what was asked for. Only a start that asks for the same work resumes this fix. */
  request: z.string(),
  /** The id of the sweep that the findings come from. */
  sweep: z.string().optional(),
  /** The mark of the lock that the latest run held. It tells whether that run is still alive. */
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
  /** `head` is stored, but the branch has not been moved to it yet. */
  isBranchBehind: z.boolean().optional(),
  /** The commands of `fix.verify`, once they have passed on `head`. */
  verified: z.array(z.string()).optional(),
  /** The address of the draft pull request. */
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
