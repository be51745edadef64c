// `fix/fix.json`: all that is known about one run of `fix`. It resumes from this, and every report of it is made from this.
import { z } from 'zod';
import { FORMAT_VERSIONS } from './formats.ts';
import { addUsage, attachmentSchema, NO_USAGE, type Usage, usageSchema } from './job.ts';
import { progressSchema } from './progress.ts';

/** What claude made in one try. */
const changeSchema = z.object({
  /** One line: the commit's subject. */
  subject: z.string(),
  /** claude's own words on the cause and the remedy. Nothing proves them. */
  explanation: z.string().optional(),
  /** A unified diff, with secrets masked. A very long one is cut. Empty if nothing was changed. */
  diff: z.string(),
});

const trySchema = changeSchema.extend({
  /** Why the runner undid it. Empty for the try that was committed. */
  refusals: z.array(z.string()),
  transcript: attachmentSchema.optional(),
});

/** One thing to fix or to build. */
const itemSchema = z.object({
  kind: z.enum(['finding', 'flow', 'issue']),
  /** The finding's id, the flow's name or the number. */
  id: z.string(),
  /** The finding's message, or the title of the flow or the issue. */
  title: z.string(),
  /** The routes and flows on which it was seen in the worktree, or until then those on which the sweep saw it. */
  routes: z.array(z.string()),
  status: z.enum(['pending', 'fixed', 'not-fixed', 'not-reproduced']),
  /** Why it was not fixed, or not reproduced. */
  reason: z.string().optional(),
  /** The oldest first. If it is fixed, the last one is its commit. There is none if another item's commit fixed it. */
  tries: z.array(trySchema),
  /** A try that claude has ended, and that is still to be judged. */
  unjudged: trySchema
    .omit({ refusals: true })
    .extend({
      /** git's id for its files. */
      tree: z.string(),
      /** The id of an error that its flow has met without the try too. It is judged once that is gone. */
      waitsFor: z.string().optional(),
    })
    .optional(),
  /** The commit that fixed it. */
  commit: z.string().optional(),
  /** What the reader should look at in the commit, such as that it may only silence the error. */
  flags: z.array(z.string()),
  /** Screenshots of the first of `routes`. Their paths are from the folder of the fix. */
  before: attachmentSchema.optional(),
  after: attachmentSchema.optional(),
  usage: usageSchema,
});

/** Times are ISO strings. */
export const fixSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.fix),
  /** A hash of what was asked for. Only a start that asks for the same goes on with this fix. */
  request: z.string(),
  /** The sweep whose findings these are. */
  sweep: z.string().optional(),
  /** The mark of the lock under which it last ran. */
  owner: z.string(),
  appName: z.string(),
  state: progressSchema.shape.state,
  /** Why it waits, or why it ended early. */
  detail: z.string().optional(),
  /** Only while it waits for a usage limit to reset. */
  waitingUntil: z.string().optional(),
  /** What it is doing now, as a sentence. */
  activity: z.string().optional(),
  startedAt: z.string(),
  updatedAt: z.string(),
  /** What the user had checked out. */
  base: z.object({ commit: z.string(), branch: z.string().optional() }),
  /** It exists once there is a commit. */
  branch: z.string(),
  /** The latest commit. Until there is one, the base's. */
  head: z.string(),
  /** `head` is stored, and the branch is still to be moved to it. */
  isBranchBehind: z.boolean().optional(),
  /** The commands of `fix.verify`, once they have passed on `head`. */
  verified: z.array(z.string()).optional(),
  /** The address of the draft pull request. */
  pullRequest: z.string().optional(),
  /** For the reader, such as that uncommitted changes were left out. */
  notes: z.array(z.string()),
  items: z.array(itemSchema),
});

export type Fix = z.infer<typeof fixSchema>;
export type FixItem = z.infer<typeof itemSchema>;
export type FixTry = z.infer<typeof trySchema>;

export function usageOfFix({ items }: Fix): Usage {
  return items.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}
